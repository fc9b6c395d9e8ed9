//! The steps that make actors, find them again and remove them.

use super::declaration::keywords;
use super::keys::{ON, WHEN};
use super::place::{PLACE, Place};
use super::{Declaration, Keyword, Parts, VerbFacts, Writes, Written, verbs};
use crate::lang::scope::Allowed;
use crate::source::shape::FORMULAS_BY_NAME;
use crate::source::shape::{Kind, key, required};
use crate::source::table::Field;
use crate::vm::Formula;
use crate::{ArchetypeId, AttributeId};

verbs! {
    enum SummonAction {
        Spawn(Spawn),
        Summons(Summons),
        Despawn(Despawn),
    }
}

#[derive(Debug)]
pub(crate) struct Spawn {
    pub archetype: ArchetypeId,
    pub at: Place,
    pub count: Option<Formula>,
    pub duration: Option<Formula>,
    pub limit: Option<Formula>,
    pub bound: bool,
    pub attributes: Vec<(AttributeId, Formula)>,
}

impl Declaration for Spawn {
    keywords! {
        CHANGES_WORLD: [
            required("spawn", Kind::Text, "Summons actors of this archetype, on the source's team. They become the targets."),
            key("at", PLACE, "Where, for each `index`. Default: self."),
            key("count", Kind::Formula, "How many. Default: 1."),
            key("duration", Kind::Formula, "How long each stays. Default: for good."),
            key("limit", Kind::Formula, "Past this many of the archetype, the summoner's oldest goes."),
            key("bound", Kind::Bool, "They go when their summoner does."),
            key("attributes", FORMULAS_BY_NAME, "Starting values, read as in this step, for each `index`."),
            WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (table, loader) = (step.table, step.scope.loader);
        let (count, duration, limit) = (
            step.count("count"),
            step.optional("duration"),
            step.count("limit"),
        );
        step.allowed |= Allowed::INDEX;
        let at = step.place_at(table, "at");
        let value = |entry: Field| {
            let value = step
                .scope
                .inside(".attributes", |scope| scope.formula(entry, step.allowed));
            Some((loader.stored_attribute(entry.key)?, value))
        };
        let attributes = table
            .sorted_entries("attributes")
            .filter_map(value)
            .collect();
        step.scope.slips.note_targets_replaced();
        Some(Self {
            archetype: loader.archetype(step.name()?)?,
            at: at?,
            count,
            duration,
            limit,
            bound: table.bool("bound").unwrap_or(false),
            attributes,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            writes: Writes::TARGETS,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Summons(pub ArchetypeId);

impl Declaration for Summons {
    keywords! {
        NONE: [required("summons", Kind::Text, "Makes the holder's summons of this archetype the targets, oldest first."), WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        step.scope.slips.note_targets_replaced();
        step.scope.loader.archetype(step.name()?).map(Self)
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            writes: Writes::TARGETS,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Despawn;

impl Declaration for Despawn {
    keywords! {
        CHANGES_WORLD: [required("despawn", Kind::True, "Removes the actor from the world."), ON, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        if step.verb.is_true() {
            Some(Self)
        } else {
            step.verb.expected("`true`, with `on` for whom")
        }
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            reaches: true,
            ..Parts::default()
        }
    }
}
