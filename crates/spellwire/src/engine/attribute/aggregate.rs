//! An actor's lasting modifiers: counting them, and applying them to a base.

use std::ops::Range;

use super::partial_sums::FEW;
use crate::engine::Engine;
use crate::formula::Channel;
use crate::formula::{Slot, truth};
use crate::rules::{AttributePlan, Term, TermId, TermValue};
use crate::store::{InstanceRef, Store, StoreView, TermEntry};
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
            if let (true, TermValue::Fixed(value)) = (term.shared, term.value) {
                sums.include(term.operation, value, entry.tally);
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
                        if plan.effects[term.effect.index()].scales {
                            instance.stacks
                        } else {
                            1
                        },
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
        let span = self.span_of(actor, plan);
        if span.is_empty() {
            return base;
        }
        if let [only] = self.store.actors.active_effects(actor).terms[span.clone()]
            && let Term {
                shared: true,
                value: TermValue::Fixed(value),
                operation,
                ..
            } = self.plan.terms[only.term.index()]
        {
            return Channel::single(base, operation, value, only.tally);
        }
        self.aggregate_several(actor, span, base)
    }

    #[inline(never)]
    fn aggregate_several(&mut self, actor: ActorId, span: Range<usize>, base: f64) -> f64 {
        if span.len() > FEW {
            return self.fold_runs(actor, span, base);
        }
        self.view()
            .fold(&self.store.actors.active_effects(actor).terms[span], base)
    }

    /// Changes how many times an instance's lasting modifiers count.
    pub fn recount_terms(&mut self, place: InstanceRef, before: u32, after: u32) {
        let instance = &self.store.instances[place];
        let (holder, (_, plan)) = (instance.holder, self.effect(instance.effect));
        let (before, after) = if plan.scales {
            (before, after)
        } else {
            (before.min(1), after.min(1))
        };
        for &term in &plan.terms {
            self.recount_term(holder, term, place, before, after);
        }
    }

    fn recount_term(
        &mut self,
        holder: ActorId,
        term: TermId,
        place: InstanceRef,
        before: u32,
        after: u32,
    ) {
        self.spoil_run(holder, term, place);
        let active_effects = self.store.actors.active_effects_mut(holder);
        if self.plan.terms[term.index()].shared {
            return active_effects.shift(term, after.wrapping_sub(before) as i32);
        }
        let span = active_effects.span_of(term..TermId(term.0 + 1));
        let age_of =
            |tally| InstanceRef::from_raw(tally).map(|place| self.store.instances[place].age);
        let (entries, tally) = (&mut active_effects.terms, place.raw());
        let at =
            span.start + entries[span].partition_point(|entry| age_of(entry.tally) < age_of(tally));
        match (before, after) {
            (0, _) => entries.insert(at, TermEntry { term, tally }),
            (_, 0) => drop(entries.remove(at)),
            _ => {}
        }
    }

    /// Works out again what an instance's lasting modifiers feed. The caller must settle.
    pub fn touch_terms(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let holder = instance.holder;
        let active = instance.active;
        let (_, plan) = self.effect(instance.effect);
        let has_other_outputs =
            plan.terms.len() > 1 || !self.effect(instance.effect).0.grants.is_empty();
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

    /// Evaluates an attribute's live modifiers again.
    pub fn refresh_terms(&mut self, actor: ActorId, plan: &AttributePlan) {
        for at in self.span_of(actor, plan) {
            let entry = self.store.actors.active_effects(actor).terms[at];
            if let Some(place) = InstanceRef::from_raw(entry.tally) {
                self.refresh_term(entry.term, place);
            }
        }
    }

    /// Evaluates one modifier of an instance again, if it is a live one.
    fn refresh_term(&mut self, id: TermId, place: InstanceRef) {
        let term = &self.plan.terms[id.index()];
        let TermValue::Live { value, when } = term.value else {
            return;
        };
        let modifier = &self.defs.effects[term.effect.index()].modifiers[term.modifier];
        let mut frame = self.instance_frame(place);
        self.spoil_run(frame.holder, id, place);
        if when
            .zip(modifier.when.as_ref())
            .is_none_or(|(slot, when)| truth(self.follow(when, frame.vars, slot, &mut frame)))
        {
            self.follow(&modifier.value, frame.vars, value, &mut frame);
        }
    }
}
