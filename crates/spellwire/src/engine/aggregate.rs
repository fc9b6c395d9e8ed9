//! The formula that turns a base and modifiers into a value.

use super::{Engine, runs};
use crate::formula::{Slot, truth};
use crate::rules::{AttributePlan, Term, TermId, TermValue};
use crate::state::Age;
use crate::store::{InstanceRef, Reader, Store, TermEntry};
use crate::{ActorId, Operation};

/// The sums and the product of one channel.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    add: f64,
    increase: f64,
    divide: f64,
    multiply: f64,
    add_final: f64,
    replacement: Option<(Rank, f64)>,
}

/// Of two overrides in a channel the greater wins: by priority, application and written order.
type Rank = (i32, Age, u32);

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
            Operation::Override => self.replacement = Some((Rank::default(), value)),
        }
    }

    #[inline]
    fn replace(&mut self, replacement: Option<(Rank, f64)>) {
        if replacement.map(|it| it.0) > self.replacement.map(|it| it.0) {
            self.replacement = replacement;
        }
    }

    #[inline]
    pub(super) fn merge(&mut self, other: &Self) {
        self.add += other.add;
        self.increase += other.increase;
        self.divide += other.divide;
        self.multiply *= other.multiply;
        self.add_final += other.add_final;
        self.replace(other.replacement);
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
            .map_or(divided * self.multiply + self.add_final, |(_, value)| value)
    }
}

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

impl Reader<'_> {
    /// Applies some entries, which are all of one attribute's, to a base.
    pub fn fold(self, entries: &[TermEntry], base: f64) -> f64 {
        let channel = |entry: &TermEntry| self.rules.plan().terms[entry.term.0 as usize].channel;
        entries
            .chunk_by(|a, b| channel(a) == channel(b))
            .fold(base, |input, entries| self.sum(entries).result(input))
    }

    /// Sums some entries of one channel.
    pub(super) fn sum(self, entries: &[TermEntry]) -> Channel {
        let (plan, mut sums) = (self.rules.plan(), Channel::EMPTY);
        for entry in entries {
            let term = &plan.terms[entry.term.0 as usize];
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
    /// Applies an attribute's lasting modifiers to a base. The result depends only on which are
    /// present, so a removal restores a value exactly.
    #[inline(always)]
    pub(super) fn aggregate(&mut self, actor: ActorId, plan: &AttributePlan, base: f64) -> f64 {
        if plan.terms.is_empty() {
            return base;
        }
        let holdings = self.store.actors.holdings(actor);
        let span = holdings.span_of(plan.terms.clone());
        match &holdings.terms[span.clone()] {
            [] => base,
            [only]
                if let Term {
                    shared: true,
                    value: TermValue::Fixed(value),
                    operation,
                    ..
                } = self.plan.terms[only.term.0 as usize] =>
            {
                Channel::single(base, operation, value, only.tally)
            }
            entries if entries.len() <= runs::FEW => self.reader().fold(entries, base),
            _ => self.fold_runs(actor, span, base),
        }
    }

    /// Changes how many times an instance's lasting modifiers count.
    pub(super) fn recount_terms(&mut self, place: InstanceRef, before: u32, after: u32) {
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

    #[inline]
    pub(super) fn recount_term(
        &mut self,
        holder: ActorId,
        term: TermId,
        place: InstanceRef,
        before: u32,
        after: u32,
    ) {
        self.spoil_run(holder, term, place);
        let holdings = self.store.actors.holdings_mut(holder);
        let span = holdings.span_of(term..TermId(term.0 + 1));
        let entries = &mut holdings.terms;
        if !self.plan.terms[term.0 as usize].shared {
            let age_of =
                |tally| InstanceRef::from_raw(tally).map(|place| self.store.instances[place].age);
            let at = span.start
                + entries[span].partition_point(|entry| age_of(entry.tally) < age_of(place.raw()));
            match (before, after) {
                (0, _) => entries.insert(
                    at,
                    TermEntry {
                        term,
                        tally: place.raw(),
                    },
                ),
                (_, 0) => drop(entries.remove(at)),
                _ => {}
            }
        } else if span.is_empty() {
            entries.insert(span.start, TermEntry { term, tally: after });
        } else if after == 0 && entries[span.start].tally == before {
            entries.remove(span.start);
        } else {
            entries[span.start].tally = entries[span.start].tally - before + after;
        }
    }

    /// Works out again what an instance's lasting modifiers feed. The caller must settle.
    pub(super) fn touch_terms(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let (holder, active, (_, plan)) = (
            instance.holder,
            instance.active,
            self.effect(instance.effect),
        );
        let has_other_outputs =
            plan.terms.len() > 1 || !self.effect(instance.effect).0.grants.is_empty();
        for &id in &plan.terms {
            let term = &self.plan.terms[id.0 as usize];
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
    pub(super) fn refresh_terms(&mut self, actor: ActorId, plan: &AttributePlan) {
        for at in self
            .store
            .actors
            .holdings(actor)
            .span_of(plan.terms.clone())
        {
            let entry = self.store.actors.holdings(actor).terms[at];
            if let Some(place) = InstanceRef::from_raw(entry.tally) {
                self.refresh_term(entry.term, place);
            }
        }
    }

    /// Evaluates one modifier of an instance again, if it is a live one.
    fn refresh_term(&mut self, id: TermId, place: InstanceRef) {
        let term = &self.plan.terms[id.0 as usize];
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
