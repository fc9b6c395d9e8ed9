//! The formula that turns a base and modifiers into a value.

use super::Engine;
use crate::formula::{Slot, truth};
use crate::rules::{Term, TermValue};
use crate::state::Age;
use crate::store::{InstanceRef, Reader, Store, TermEntry};
use crate::{ActorId, AttributeId, Operation, Rules};

/// The sums and the product of one channel.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    add: f64,
    increase: f64,
    divide: f64,
    multiply: f64,
    add_final: f64,
    replacement: Option<f64>,
}

impl Channel {
    pub const EMPTY: Self = Self {
        add: 0.0,
        increase: 0.0,
        divide: 0.0,
        multiply: 1.0,
        add_final: 0.0,
        replacement: None,
    };

    /// What one modifier, counted `count` times, makes of `input`.
    #[inline]
    pub fn single(input: f64, operation: Operation, value: f64, count: u32) -> f64 {
        if operation == Operation::Add {
            return input + value * f64::from(count);
        }
        let mut channel = Self::EMPTY;
        channel.include(operation, value, count);
        channel.result(input)
    }

    #[inline]
    pub fn include(&mut self, operation: Operation, value: f64, count: u32) {
        let times = f64::from(count);
        match operation {
            Operation::Add => self.add += value * times,
            Operation::Increase => self.increase += value * times,
            Operation::Divide => self.divide += (value - 1.0) * times,
            Operation::Multiply if count == 1 => self.multiply *= value,
            Operation::Multiply => self.multiply *= libm::pow(value, times),
            Operation::AddFinal => self.add_final += value * times,
            Operation::Override => self.replacement = Some(value),
        }
    }

    #[inline]
    pub fn result(&self, input: f64) -> f64 {
        let scaled = (input + self.add) * (1.0 + self.increase);
        let divisor = 1.0 + self.divide;
        let divided = if divisor == 0.0 || divisor == 1.0 {
            scaled
        } else {
            scaled / divisor
        };
        self.replacement
            .unwrap_or(divided * self.multiply + self.add_final)
    }
}

impl Store {
    /// The lasting modifiers that count for one attribute of an actor, by channel.
    #[inline]
    pub fn terms_of(
        &self,
        rules: &Rules,
        actor: ActorId,
        attribute: AttributeId,
    ) -> std::ops::Range<usize> {
        let range = &rules.plan().attributes[attribute.index()].terms;
        if range.is_empty() {
            return 0..0;
        }
        let entries = &self.actors[actor].terms;
        entries.partition_point(|entry| entry.term < range.start)
            ..entries.partition_point(|entry| entry.term < range.end)
    }

    /// A term's last value on an instance, unless it has none or its `when` is false.
    #[inline]
    pub fn term_value(&self, term: &Term, instance: InstanceRef) -> Option<f64> {
        match term.value {
            TermValue::Fixed(value) => Some(value),
            TermValue::Live { value, when } => {
                let kept = |slot: Slot| self.values[(self.instances[instance].vars, slot)];
                Some(kept(value))
                    .filter(|value| !value.is_nan() && when.is_none_or(|when| truth(kept(when))))
            }
        }
    }

    /// Of two overrides in a channel, the one with the greater rank wins.
    pub fn override_rank(
        &self,
        rules: &Rules,
        term: &Term,
        instance: InstanceRef,
    ) -> (i32, Age, usize) {
        let priority = rules.defs().effects[term.effect.index()].modifiers[term.modifier].priority;
        (priority, self.instances[instance].applied, term.modifier)
    }
}

impl Reader<'_> {
    /// Applies an attribute's lasting modifiers to a base. The result depends only on which are
    /// present, so a removal restores a value exactly.
    #[inline]
    pub fn aggregate(self, actor: ActorId, attribute: AttributeId, base: f64) -> f64 {
        let range = self.store.terms_of(self.rules, actor, attribute);
        if range.is_empty() {
            base
        } else {
            self.fold(&self.store.actors[actor].terms[range], base)
        }
    }

    fn fold(self, entries: &[TermEntry], base: f64) -> f64 {
        let (mut result, mut channel, mut number, mut winner) = (base, Channel::EMPTY, None, None);
        for entry in entries {
            let term = &self.rules.plan().terms[entry.term.0 as usize];
            let Some(value) = self.store.term_value(term, entry.instance) else {
                continue;
            };
            if number
                .replace(term.channel)
                .is_some_and(|number| number != term.channel)
            {
                (result, channel, winner) = (channel.result(result), Channel::EMPTY, None);
            }
            if term.operation == Operation::Override {
                let rank = Some(self.store.override_rank(self.rules, term, entry.instance));
                if rank < winner {
                    continue;
                }
                winner = rank;
            }
            channel.include(term.operation, value, entry.count);
        }
        channel.result(result)
    }
}

impl Engine<'_> {
    /// Changes how many times an instance's lasting modifiers count.
    #[inline]
    pub(super) fn recount_terms(&mut self, place: InstanceRef, before: u32, after: u32) {
        let instance = &self.store.instances[place];
        let (_, plan) = self.effect(instance.effect);
        let (before, after) = if plan.scales {
            (before, after)
        } else {
            (before.min(1), after.min(1))
        };
        let entries = &mut self.store.actors[instance.holder].terms;
        for &term in &plan.terms {
            let age = if self.plan.terms[term.0 as usize].shared {
                Age(0)
            } else {
                instance.age
            };
            match entries.binary_search_by_key(&(term, age), |entry| (entry.term, entry.age)) {
                Ok(at) if after == 0 && entries[at].count == before => drop(entries.remove(at)),
                Ok(at) => entries[at].count = entries[at].count - before + after,
                Err(at) => entries.insert(
                    at,
                    TermEntry {
                        term,
                        age,
                        count: after,
                        instance: place,
                    },
                ),
            }
        }
    }

    /// Marks the attributes that an instance's lasting modifiers feed.
    #[inline]
    pub(super) fn touch_terms(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let (holder, (_, plan)) = (instance.holder, self.effect(instance.effect));
        for term in &plan.terms {
            self.touch(holder, self.plan.terms[term.0 as usize].attribute);
        }
    }

    /// Evaluates an attribute's live modifiers again.
    pub(super) fn refresh_terms(&mut self, actor: ActorId, attribute: AttributeId) {
        for at in self.store.terms_of(self.rules, actor, attribute) {
            let entry = self.store.actors[actor].terms[at];
            let term = &self.plan.terms[entry.term.0 as usize];
            let TermValue::Live { value, when } = term.value else {
                continue;
            };
            let modifier = &self.defs.effects[term.effect.index()].modifiers[term.modifier];
            let mut frame = self.instance_frame(entry.instance);
            let counts = when
                .zip(modifier.when.as_ref())
                .is_none_or(|(slot, when)| truth(self.follow(when, frame.vars, slot, &mut frame)));
            if counts {
                self.follow(&modifier.value, frame.vars, value, &mut frame);
            }
        }
    }
}
