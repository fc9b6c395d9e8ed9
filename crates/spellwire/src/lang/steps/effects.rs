//! The steps that apply and remove effects.

use super::declaration::keywords;
use super::keys::{BY, FROM, ON, OPERATIONS, WHEN, WITH};
use super::{Declaration, Keyword, Parts, VerbFacts, Written, verbs};
use crate::formula::{Slot, Who};
use crate::lang::loader::TagUse;
use crate::lang::scope::{Allowed, Scope};
use crate::source::shape::{Kind, key, required};
use crate::source::table::{Field, Table};
use crate::vm::Formula;
use crate::{EffectId, Operation, TagId};

verbs! {
    enum EffectAction {
        Apply(Apply),
        Remove(Remove),
        Dispel(Dispel),
        ModifyDuration(ModifyDuration),
    }
}

/// The effect that a step makes, and what it gives it.
#[derive(Debug)]
pub(crate) struct EffectUse {
    pub effect: EffectId,
    /// Slots are the made effect's; formulas are in the step's scope.
    pub with: Vec<(Slot, Formula)>,
    pub level: Option<Formula>,
    pub stacks: Option<Formula>,
}

impl EffectUse {
    pub(super) fn read(step: &mut Written, name: Field) -> Option<Self> {
        let (name, loader) = (name.word()?, step.scope.loader);
        let with = step
            .scope
            .with(step.table, loader.effect(name), step.allowed)?;
        Some(Self {
            effect: loader.applied_effect(name, &with)?,
            with,
            level: None,
            stacks: None,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Apply(pub EffectUse);

impl Declaration for Apply {
    keywords! {
        CHANGES_WORLD: [
            required("apply", Kind::Text, "Applies this effect."),
            key("level", Kind::Formula, "Default: the level of the ability or effect that applies it."),
            key("stacks", Kind::Formula, "How many stacks. Default: 1."),
            WITH, ON, BY, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        Some(Self(EffectUse {
            level: step.optional("level"),
            stacks: step.count("stacks"),
            ..EffectUse::read(step, step.verb)?
        }))
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            makes: Some(&self.0),
            reaches: true,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Remove {
    /// Absent for `remove = true`: the instance that runs the step.
    pub effect: Option<EffectId>,
    pub stacks: Option<Formula>,
    pub from: Option<Who>,
}

impl Declaration for Remove {
    keywords! {
        CHANGES_WORLD: [
            required("remove", Kind::Either(&[Kind::Text, Kind::True]), "Removes every instance of this effect; `true` removes this instance."),
            key("stacks", Kind::Formula, "Removes only this many stacks of each."),
            FROM, ON, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (stacks, table, loader) = (step.count("stacks"), step.table, step.scope.loader);
        let from = applier(step);
        if !step.verb.is_true() {
            return Some(Self {
                effect: Some(loader.effect(step.name()?)?),
                stacks,
                from,
            });
        }
        if !step.allowed.contains(Allowed::INSTANCE) {
            let message = "`remove = true` removes the running effect, and there is none here";
            loader.error(
                step.verb.span(),
                message,
                "name the effect, or end the steps with `stop = true`",
            );
        }
        let elsewhere = table
            .get("on")
            .filter(|on| on.node.as_str() != Some("self"));
        if let Some(key) = elsewhere.or(table.get("from")).map(|field| field.key) {
            let message = format!(
                "`remove = true` removes this instance, so it takes no `{}`",
                key.text
            );
            loader.error(
                key.span,
                message,
                "name the effect to remove other instances",
            );
        }
        Some(Self {
            effect: None,
            stacks,
            from,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            looks_up: self.effect,
            reaches: true,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Dispel {
    pub tag: TagId,
    pub limit: Option<Formula>,
}

impl Declaration for Dispel {
    keywords! {
        CHANGES_WORLD: [
            required("dispel", Kind::Text, "Removes effects whose `tags` or `grants` match this tag, oldest first."),
            key("limit", Kind::Formula, "Removes at most this many."),
            ON, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        Some(Self {
            limit: step.count("limit"),
            tag: step.tag(TagUse::MatchesEffects)?,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            reaches: true,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct ModifyDuration {
    pub effects: Effects,
    pub operation: Operation,
    value: Formula,
    pub from: Option<Who>,
}

/// The effects that a step names.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Effects {
    Named(EffectId),
    /// By their `tags` or `grants`.
    Tagged(TagId),
}

impl Declaration for ModifyDuration {
    keywords! {
        CHANGES_WORLD:
            [required("modify_duration", Kind::Text, "Changes the time left of each instance of this effect, or of those with this tag.")],
            OPERATIONS,
            [FROM, ON, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (change, from) = (
            step.scope.operation(step.table, step.allowed),
            applier(step),
        );
        let effects = match step.scope.loader.names.effects.position(step.name()?.text) {
            Some(position) => Effects::Named(EffectId::from_index(position)),
            None => Effects::Tagged(step.tag(TagUse::MatchesEffects)?),
        };
        let (operation, value) = change?;
        Some(Self {
            effects,
            operation,
            value,
            from,
        })
    }

    fn parts(&self) -> Parts<'_> {
        let looks_up = if let Effects::Named(effect) = self.effects {
            Some(effect)
        } else {
            None
        };
        Parts {
            operand: Some(&self.value),
            looks_up,
            reaches: true,
            ..Parts::default()
        }
    }
}

/// A step's `from`.
fn applier(step: &Written) -> Option<Who> {
    let choices = [
        ("self", Who::Holder),
        ("source", Who::Source),
        ("target", Who::Target),
        ("other", Who::Other),
    ];
    let who = step.table.choice("from", &choices)?;
    if who == Who::Other {
        step.scope
            .loader
            .require(step.allowed, Allowed::OTHER, step.table.word("from")?);
    }
    Some(who)
}

impl Scope<'_> {
    /// The values in `with` by the effect's slots, unless one of them has no slot.
    pub fn with(
        &mut self,
        table: Table,
        effect: Option<EffectId>,
        allowed: Allowed,
    ) -> Option<Vec<(Slot, Formula)>> {
        let params = effect.map(|effect| &self.loader.names.effects.facts(effect.index()).params);
        let value = |entry: Field| {
            let value = self.inside(".with", |scope| scope.formula(entry, allowed));
            Some((Slot(params?.find(entry.key, entry.report)? as u32), value))
        };
        // Each is compiled for its errors, even after one has failed.
        let values: Vec<_> = table.sorted_entries("with").map(value).collect();
        values.into_iter().collect()
    }
}
