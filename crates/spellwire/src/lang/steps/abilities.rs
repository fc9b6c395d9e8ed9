//! The steps that start, stop and pay for abilities.

use super::declaration::keywords;
use super::keys::{BY, ON, OPERATIONS, WHEN};
use super::place::{PLACE, Place};
use super::{Declaration, Keyword, Parts, VerbFacts, Written, verbs};
use crate::formula::Facts;
use crate::lang::loader::TagUse;
use crate::lang::scope::Allowed;
use crate::source::shape::{Kind, key, required};
use crate::vm::Formula;
use crate::{AbilityId, Operation, TagId};

verbs! {
    enum AbilityAction {
        Activate(Activate),
        Invoke(Invoke),
        Interrupt(Interrupt),
        ModifyCooldown(ModifyCooldown),
        Commit(Halves),
    }
}

#[derive(Debug)]
pub(crate) struct Activate(pub AbilityId);

impl Declaration for Activate {
    keywords! {
        CHANGES_WORLD: [required("activate", Kind::Text, "Starts this ability of the holder's."), WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        step.scope.loader.ability(step.name()?).map(Self)
    }
}

#[derive(Debug)]
pub(crate) struct Invoke {
    /// Absent for `"context.ability"`.
    pub ability: Option<AbilityId>,
    /// Takes the place of the step's point.
    pub at: Option<Place>,
    pub level: Option<Formula>,
}

impl Declaration for Invoke {
    keywords! {
        CHANGES_WORLD: [
            required("invoke", Kind::Text, "Runs this ability, or `context.ability`, free: with no grant, cost or cooldown. It gets the step's targets and point."),
            key("at", PLACE, "The point that it is aimed at, in place of the step's."),
            key("level", Kind::Formula, "Default: the level of what runs the step."),
            ON, BY, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (level, name, loader) = (step.optional("level"), step.name()?, step.scope.loader);
        let ability = match loader.is_context_ability(name) {
            true => loader
                .require(step.allowed, Allowed::CONTEXT, name)
                .map(|()| None)?,
            false => Some(loader.ability(name)?),
        };
        let at = match step.table.get("at") {
            Some(field) => Some(step.place(field)?),
            None => None,
        };
        step.scope.note_facts(if at.is_none() {
            Facts::POINT
        } else {
            Facts::empty()
        });
        Some(Self { ability, at, level })
    }
}

#[derive(Debug)]
pub(crate) struct Interrupt(pub TagId);

impl Declaration for Interrupt {
    keywords! {
        CHANGES_WORLD: [required("interrupt", Kind::Text, "Cancels running abilities that have this tag."), ON, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        step.tag(TagUse::MatchesAbilities).map(Self)
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            reaches: true,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct ModifyCooldown {
    /// Positions in `cooldown_groups`, sorted, each once. Absent for the global cooldown.
    pub groups: Option<Vec<u32>>,
    pub operation: Operation,
    value: Formula,
}

impl Declaration for ModifyCooldown {
    keywords! {
        CHANGES_WORLD:
            [required("modify_cooldown", Kind::Text, "Changes the cooldown that remains of this ability, of all with this tag, or else the `global` one.")],
            OPERATIONS,
            [ON, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (change, name) = (step.scope.operation(step.table, step.allowed), step.name()?);
        let (loader, cooldowns) = (step.scope.loader, step.scope.loader.cooldowns.borrow());
        let groups = if let Some(ability) = loader.names.abilities.position(name.text) {
            Vec::from_iter(cooldowns.group_of(AbilityId::from_index(ability)))
        } else if let Some(groups) = loader
            .tags()
            .find(name.text)
            .and_then(|tag| cooldowns.groups_under(tag))
        {
            loader
                .afford(2 * size_of::<u32>() * groups.len(), name.span)
                .then(|| groups.iter().copied().collect())?
        } else if name.text == "global" {
            let (operation, value) = change?;
            return Some(Self {
                groups: None,
                operation,
                value,
            });
        } else {
            let tags = loader.tags();
            let known = loader
                .names
                .abilities
                .names()
                .chain(cooldowns.tags().map(|tag| &*tags.names()[tag.index()]));
            return loader
                .report
                .unknown(name.span, "ability or ability's tag", name.text, known);
        };
        if groups.is_empty() {
            let message = format!("`{}` has no cooldown to modify", name.text);
            let hint =
                "give it a `cooldown`; for the global one, write `modify_cooldown = \"global\"`";
            loader.warn(name.span, message, hint);
        }
        let (operation, value) = change?;
        Some(Self {
            groups: Some(groups),
            operation,
            value,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            operand: Some(&self.value),
            reaches: true,
            ..Parts::default()
        }
    }
}

/// Which halves of an ability's price a commit pays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Halves {
    pub cost: bool,
    pub cooldown: bool,
}

impl Declaration for Halves {
    keywords! {
        TASK: [
            required("commit", Kind::Either(&[Kind::True, Kind::Choice(&["cost", "cooldown"])]), "Pays the cost and starts the cooldown, or one of the two."),
            WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        match step.verb.node.as_str() {
            None if step.verb.is_true() => Some(Self {
                cost: true,
                cooldown: true,
            }),
            None => step.verb.expected("`true`, \"cost\" or \"cooldown\""),
            Some(_) => {
                let cost = step.verb.position_in(&["cost", "cooldown"])? == 0;
                Some(Self {
                    cost,
                    cooldown: !cost,
                })
            }
        }
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            pays: *self,
            ..Parts::default()
        }
    }
}
