//! The steps that change attributes, effects and cooldowns.

use crate::formula::{Formula, Slot};
use crate::lang::scope::{Allowed, Scope};
use crate::rules::{Emit, Making, On, Verb};
use crate::source::suggest::alternatives;
use crate::source::table::{Field, Table};
use crate::{AbilityId, EffectId, Operation};

const OPERATIONS: [Operation; 6] = [
    Operation::Add,
    Operation::Increase,
    Operation::Divide,
    Operation::Multiply,
    Operation::AddFinal,
    Operation::Override,
];

impl Scope<'_> {
    /// The one operation among a table's keys.
    pub fn operation(&mut self, table: Table, allowed: Allowed) -> Option<(Operation, Formula)> {
        let mut given = OPERATIONS
            .into_iter()
            .filter_map(|operation| Some((operation, table.get(operation.name())?)));
        let Some((operation, value)) = given.next() else {
            if !table.has_unknown_keys() {
                let hint = format!("add {}", alternatives(&OPERATIONS.map(Operation::name)));
                self.loader
                    .error(table.field.span(), "this modifier has no operation", hint);
            }
            return None;
        };
        if let Some((second, field)) = given.next() {
            let message = format!(
                "this modifier has both `{}` and `{}`",
                operation.name(),
                second.name()
            );
            self.loader.error(
                field.key.span,
                message,
                "write one modifier for each operation",
            );
        }
        Some((operation, self.formula(value, allowed)))
    }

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

    fn making(&mut self, table: Table, name: Field, allowed: Allowed) -> Option<Making> {
        let name = name.word()?;
        let with = self.with(table, self.loader.effect(name), allowed)?;
        Some(Making {
            effect: self.loader.applied_effect(name, &with)?,
            with,
            level: None,
            stacks: None,
        })
    }

    pub(super) fn modify(&mut self, table: Table, verb: Field, allowed: Allowed) -> Option<Verb> {
        let attribute = verb
            .word()
            .and_then(|name| self.loader.changed_attribute(name));
        let (operation, value) = self.operation(table, allowed)?;
        Some(Verb::Modify(attribute?, operation, value))
    }

    pub(super) fn apply(&mut self, table: Table, verb: Field, allowed: Allowed) -> Option<Verb> {
        Some(Verb::Apply(Box::new(Making {
            level: self.optional(table, "level", allowed),
            stacks: self.count(table, "stacks", allowed),
            ..self.making(table, verb, allowed)?
        })))
    }

    pub(super) fn emit(&mut self, table: Table, verb: Field, allowed: Allowed) -> Option<Verb> {
        Some(Verb::Emit(Box::new(Emit {
            speed: self.optional(table, "speed", allowed),
            making: self.making(table, table.get("effect")?, allowed)?,
            kind: verb.word()?.text.into(),
        })))
    }

    pub(super) fn remove(&mut self, table: Table, verb: Field, allowed: Allowed) -> Option<Verb> {
        let stacks = self.count(table, "stacks", allowed);
        let from = table.choice(
            "from",
            &[("self", On::Holder), ("source", self.on_source())],
        );
        if !verb.is_true() {
            return Some(Verb::Remove {
                effect: self.loader.effect(verb.word()?)?,
                stacks,
                from,
            });
        }
        if !allowed.contains(Allowed::INSTANCE) {
            let message = "`remove = true` removes the running effect, and there is none here";
            self.loader.error(
                verb.span(),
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
            self.loader.error(
                key.span,
                message,
                "name the effect to remove other instances",
            );
        }
        Some(Verb::RemoveThis { stacks })
    }

    pub(super) fn modify_cooldown(
        &mut self,
        table: Table,
        verb: Field,
        allowed: Allowed,
    ) -> Option<Verb> {
        let (change, name) = (self.operation(table, allowed), verb.word()?);
        let (loader, cooldowns) = (self.loader, self.loader.cooldowns.borrow());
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
        Some(Verb::ModifyCooldown {
            groups,
            operation,
            value,
        })
    }
}
