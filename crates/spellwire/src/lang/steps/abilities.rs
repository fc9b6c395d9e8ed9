//! The steps that start, stop and pay for abilities.

use super::declaration::keywords;
use super::keys::{ON, OPERATIONS, WHEN};
use super::{Declaration, Keyword, Parts, VerbFacts, Written, verbs};
use crate::lang::loader::TagUse;
use crate::source::shape::{Kind, required};
use crate::vm::Formula;
use crate::{AbilityId, Operation, TagId};

verbs! {
    enum AbilityAction {
        Activate(Activate),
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
pub(crate) struct Interrupt(pub TagId);

impl Declaration for Interrupt {
    keywords! {
        CHANGES_WORLD: [required("interrupt", Kind::Text, "Cancels running abilities that have this tag."), ON, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        step.tag(TagUse::MatchesAbilities).map(Self)
    }
}

#[derive(Debug)]
pub(crate) struct ModifyCooldown {
    /// Positions in `cooldown_groups`, sorted, each once.
    pub groups: Vec<u32>,
    pub operation: Operation,
    value: Formula,
}

impl Declaration for ModifyCooldown {
    keywords! {
        CHANGES_WORLD:
            [required("modify_cooldown", Kind::Text, "Changes the cooldown that remains of this ability, or of all with this tag.")],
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
            let hint = "give it a `cooldown`; this step leaves the global one alone";
            loader.warn(name.span, message, hint);
        }
        let (operation, value) = change?;
        Some(Self {
            groups,
            operation,
            value,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            operand: Some(&self.value),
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
