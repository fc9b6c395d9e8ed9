//! An actor's lasting modifiers: counting them, and applying them to a base.

use std::ops::Range;

use super::partial_sums::FEW;
use crate::engine::Engine;
use crate::formula::Channel;
use crate::formula::{Slot, truth};
use crate::rules::{AttributePlan, Term, TermId, TermValue};
use crate::store::{Instance, InstanceRef, Store, StoreView, TermEntry, TermKey};
use crate::{ActorId, Operation};

impl Store {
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
}

impl StoreView<'_> {
    /// Applies some entries, which are all of one attribute's, to a base.
    pub fn fold(self, entries: &[TermEntry], base: f64) -> f64 {
        let channel = |entry: &TermEntry| self.rules.plan().terms[entry.term.index()].channel;
        entries
            .chunk_by(|a, b| channel(a) == channel(b))
            .fold(base, |input, entries| self.sum(entries).result(input))
    }

    /// Sums some entries of one channel.
    pub fn sum(self, entries: &[TermEntry]) -> Channel {
        let (plan, mut sums) = (self.rules.plan(), Channel::EMPTY);
        for entry in entries {
            let term = &plan.terms[entry.term.index()];
            if term.pooled {
                sums.include(term.operation, f64::from_bits(entry.order), entry.tally);
            } else if let Some(place) = InstanceRef::from_raw(entry.tally)
                && let Some(value) = self.store.term_value(term, place)
            {
                let instance = &self.store.instances[place];
                if term.operation == Operation::Override {
                    let priority = self.rules.defs().effects[term.effect.index()].modifiers
                        [term.modifier]
                        .priority;
                    sums.replace(Some((
                        (priority, instance.applied, term.modifier as u32),
                        value,
                    )));
                } else {
                    sums.include(
                        term.operation,
                        value,
                        plan.effects[term.effect.index()].times(instance.stacks),
                    );
                }
            }
        }
        sums
    }
}

impl Engine<'_> {
    /// Where an attribute's entries are among an actor's.
    #[inline]
    pub fn span_of(&self, actor: ActorId, plan: &AttributePlan) -> Range<usize> {
        if plan.terms.is_empty() {
            return 0..0;
        }
        self.store
            .actors
            .active_effects(actor)
            .span_of(plan.terms.clone())
    }

    /// Applies an attribute's entries to a base. The result depends only on which are present,
    /// so a removal restores a value exactly.
    #[inline(always)]
    pub fn aggregate(&mut self, actor: ActorId, plan: &AttributePlan, base: f64) -> f64 {
        if plan.terms.is_empty() {
            return base;
        }
        let entries = self
            .store
            .actors
            .active_effects(actor)
            .terms_from(plan.terms.start);
        let is_own = |entry: &&TermEntry| entry.term < plan.terms.end;
        let Some(first) = entries.first().filter(is_own) else {
            return base;
        };
        let term = &self.plan.terms[first.term.index()];
        if term.pooled && entries.get(1).filter(is_own).is_none() {
            return Channel::single(
                base,
                term.operation,
                f64::from_bits(first.order),
                first.tally,
            );
        }
        self.aggregate_several(actor, self.span_of(actor, plan), base)
    }

    #[inline(never)]
    fn aggregate_several(&mut self, actor: ActorId, span: Range<usize>, base: f64) -> f64 {
        if span.len() > FEW {
            return self.fold_runs(actor, span, base);
        }
        self.view()
            .fold(&self.store.actors.active_effects(actor).terms[span], base)
    }

    /// Changes how many times an instance's lasting modifiers count, from one number of stacks to another.
    #[inline]
    pub fn recount_terms(&mut self, place: InstanceRef, before: u32, after: u32) {
        let Instance {
            holder,
            effect,
            age,
            ..
        } = self.store.instances[place];
        let (_, plan) = self.effect(effect);
        for &id in &plan.terms {
            let term = &self.plan.terms[id.index()];
            if !term.pooled {
                let tally = |stacks: u32| stacks.min(1) * place.raw();
                self.shift_term(
                    holder,
                    (id, age.0.into()),
                    tally(after).wrapping_sub(tally(before)),
                );
            } else if let Some(value) = self.store.term_value(term, place) {
                self.shift_term(
                    holder,
                    (id, value.to_bits()),
                    plan.times(after).wrapping_sub(plan.times(before)),
                );
            }
        }
    }

    #[inline(always)]
    fn shift_term(&mut self, holder: ActorId, key: TermKey, change: u32) {
        self.spoil_run(holder, key);
        if change != 0 {
            self.store
                .actors
                .active_effects_mut(holder)
                .shift(key, change);
        }
    }

    /// Works out again what an instance's lasting modifiers feed. The caller must settle.
    #[inline]
    pub fn touch_terms(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let holder = instance.holder;
        let active = instance.active;
        let (def, plan) = self.effect(instance.effect);
        let has_other_outputs = plan.terms.len() > 1 || !def.grants.is_empty();
        for &id in &plan.terms {
            let term = &self.plan.terms[id.index()];
            // What it reads may be about to change, so it waits for its attribute's turn.
            if active && term.reads_actors && (has_other_outputs || !self.work.stale.is_empty()) {
                self.mark_stale(self.plan.attributes[term.attribute.index()].rank);
                continue;
            }
            if active {
                self.refresh_term(id, place);
            }
            self.touch(holder, term.attribute);
        }
    }

    /// Evaluates again those of an attribute's modifiers that can change while their instance does not.
    pub fn refresh_terms(&mut self, actor: ActorId, plan: &AttributePlan) {
        if !plan.has_unpooled {
            return;
        }
        for at in self.span_of(actor, plan) {
            let entry = self.store.actors.active_effects(actor).terms[at];
            if !self.plan.terms[entry.term.index()].pooled
                && let Some(place) = InstanceRef::from_raw(entry.tally)
            {
                self.refresh_term(entry.term, place);
            }
        }
    }

    /// Evaluates one modifier of an active instance again, if it has a formula.
    #[inline(always)]
    fn refresh_term(&mut self, id: TermId, place: InstanceRef) {
        if let TermValue::Live { value, when } = self.plan.terms[id.index()].value {
            self.evaluate_term(id, place, value, when);
        }
    }

    fn evaluate_term(&mut self, id: TermId, place: InstanceRef, value: Slot, when: Option<Slot>) {
        let term = &self.plan.terms[id.index()];
        let (def, plan) = self.effect(term.effect);
        let modifier = &def.modifiers[term.modifier];
        let before = self.store.term_value(term, place);
        let frame = &mut self.instance_frame(place);
        let condition = when.zip(modifier.when.as_ref());
        if condition.is_none_or(|(slot, when)| truth(self.follow(when, frame.vars, slot, frame))) {
            self.follow(&modifier.value, frame.vars, value, frame);
        }
        let after = self.store.term_value(term, place);
        if !term.pooled {
            self.spoil_run(frame.holder, (id, self.store.instances[place].age.0.into()));
        } else if after != before {
            let times = plan.times(frame.stacks);
            if let Some(before) = before {
                self.shift_term(frame.holder, (id, before.to_bits()), times.wrapping_neg());
            }
            if let Some(after) = after {
                self.shift_term(frame.holder, (id, after.to_bits()), times);
            }
        }
    }
}
