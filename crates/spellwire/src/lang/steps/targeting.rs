//! The steps that reach actors by where they are.

use std::sync::Arc;

use super::declaration::keywords;
use super::effects::EffectUse;
use super::keys::{BY, TEAMS, WHEN, WHERE, WITH};
use super::{Declaration, Keyword, Parts, VerbFacts, Writes, Written, verbs};
use crate::source::shape::{Kind, key, required};
use crate::source::table::Table;
use crate::vm::Formula;

verbs! {
    enum TargetingAction {
        Area(Area),
        Emit(Emit),
    }
}

/// Whom a step or an aura takes, as its source sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Enemy,
    Ally,
    Any,
}

impl Side {
    /// The `team` of a table.
    pub fn read(table: Table) -> Option<Self> {
        table.choice(
            "team",
            &[
                ("enemy", Self::Enemy),
                ("ally", Self::Ally),
                ("any", Self::Any),
            ],
        )
    }

    pub fn accepts(self, same_team: bool) -> bool {
        self == Self::Any || same_team == (self == Self::Ally)
    }
}

#[derive(Debug)]
pub(crate) struct Area {
    pub radius: Formula,
    pub around: Around,
    pub team: Side,
    pub filter: Option<Formula>,
    pub order_by: Option<Formula>,
    pub distinct: bool,
    pub limit: Option<Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Around {
    Holder,
    Point,
    Target,
}

impl Declaration for Area {
    keywords! {
        NONE: [
            required("area", Kind::Formula, "Makes the actors within this radius the targets, nearest first."),
            key("around", Kind::Choice(&["self", "point", "target"]), "The centre. Default: self."),
            key("team", TEAMS, "Who counts, judged from the source's team. Default: enemy."),
            key("distinct", Kind::Bool, "Skips actors that this activation has targeted before."),
            key("order_by", Kind::Formula, "Ranks the actors, highest first and then nearest, before `limit`. `target.` is the one being ranked."),
            key("limit", Kind::Formula, "Takes at most this many."),
            WHERE, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let centres = [
            ("self", Around::Holder),
            ("point", Around::Point),
            ("target", Around::Target),
        ];
        let around = step
            .table
            .choice("around", &centres)
            .unwrap_or(Around::Holder);
        if around != Around::Holder {
            step.scope.slips.note_use_of_targets(step.verb.key.span);
        }
        step.scope.slips.note_targets_replaced();
        Some(Self {
            radius: step.formula(),
            around,
            team: Side::read(step.table).unwrap_or(Side::Enemy),
            filter: step.for_each_actor("where"),
            order_by: step.for_each_actor("order_by"),
            distinct: step.table.bool("distinct").unwrap_or(false),
            limit: step.count("limit"),
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            writes: Writes::TARGETS,
            remembers_targets: self.distinct,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Emit {
    pub kind: Arc<str>,
    pub effect: EffectUse,
    pub speed: Option<Formula>,
}

impl Declaration for Emit {
    keywords! {
        CHANGES_WORLD | USES_TARGETS: [
            required("emit", Kind::Text, "Hands the game a made effect to apply later. The name says what carries it."),
            required("effect", Kind::Text, "The effect."),
            key("speed", Kind::Formula, "Where no game takes it, it lands after `distance / speed`. Default: at once."),
            WITH, BY, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        Some(Self {
            speed: step.optional("speed"),
            effect: EffectUse::read(step, step.table.get("effect")?)?,
            kind: step.name()?.text.into(),
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            makes: Some(&self.effect),
            ..Parts::default()
        }
    }
}
