//! The steps that apply and remove effects.

use super::declaration::keywords;
use super::keys::{BY, ON, WHEN, WITH};
use super::{Declaration, Keyword, Parts, VerbFacts, Written, verbs};
use crate::formula::{Slot, Who};
use crate::lang::loader::TagUse;
use crate::lang::scope::{Allowed, Scope};
use crate::source::shape::{Kind, key, required};
use crate::source::table::{Field, Table};
use crate::vm::Formula;
use crate::{EffectId, TagId};

verbs! {
    enum EffectAction {
        Apply(Apply),
        Remove(Remove),
        Dispel(Dispel),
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
            key("from", Kind::Choice(&["self", "source"]), "Removes only what this actor applied."),
            ON, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (stacks, table, loader) = (step.count("stacks"), step.table, step.scope.loader);
        let from = table.choice("from", &[("self", Who::Holder), ("source", Who::Source)]);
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
