//! Working out one attribute: its bounds, its base and its current value.

use std::cmp::Reverse;

use super::{Engine, Frame};
use crate::formula::{Formula, Slot, clamp};
use crate::rules::{AttributePlan, Bound};
use crate::store::{Block, Store};
use crate::{ActorId, AttributeId, FaultKind};

impl Store {
    /// An attribute's lower and upper bound as last worked out; infinite where it has none.
    #[inline]
    pub fn bounds(&self, row: Block, plan: &AttributePlan) -> (f64, f64) {
        let bound = |bound, open| match bound {
            Bound::Fixed(value) => value,
            Bound::Live(slot) => Some(self.values[(row, slot)])
                .filter(|value| !value.is_nan())
                .unwrap_or(open),
        };
        (
            bound(plan.min, f64::NEG_INFINITY),
            bound(plan.max, f64::INFINITY),
        )
    }
}

impl Engine<'_> {
    /// Works out a current value again after its base or its modifiers have changed. Its own
    /// live formulas have not, so their last values stand. The caller must settle.
    #[inline(always)]
    pub(super) fn touch(&mut self, actor: ActorId, attribute: AttributeId) {
        let plan = &self.plan.attributes[attribute.index()];
        if plan.scaled_to.is_some() {
            return self.mark_stale(plan.rank);
        }
        let row = self.store.actors.row_of(actor);
        let (min, max) = self.store.bounds(row, plan);
        let base = clamp(self.store.values[(row, attribute.base_slot())], min, max);
        self.publish(actor, attribute, base, (min, max));
    }

    pub(super) fn mark_stale(&mut self, rank: u32) {
        if self.work.is_stale.len() <= rank as usize {
            self.work.is_stale.resize(self.plan.attributes.len(), false);
        }
        if !std::mem::replace(&mut self.work.is_stale[rank as usize], true) {
            self.work.stale.push(Reverse(rank));
            self.work.unsettled = true;
        }
    }

    /// Works out every stale attribute, each after those that it reads.
    pub(super) fn refresh_stale(&mut self, actor: ActorId) {
        while let Some(Reverse(rank)) = self.work.stale.pop() {
            self.work.is_stale[rank as usize] = false;
            self.refresh_attribute(actor, self.defs.live_order[rank as usize]);
        }
    }

    /// The scope of an attribute's own live formulas.
    pub(super) fn attribute_frame(&self, actor: ActorId) -> Frame {
        Frame {
            vars: self
                .store
                .actors
                .row_of(actor)
                .from(self.plan.row_snapshots),
            ..Frame::of(actor)
        }
    }

    /// Evaluates a live formula into the place that keeps its last finite value.
    #[inline]
    pub(super) fn follow(
        &mut self,
        formula: &Formula,
        block: Block,
        slot: Slot,
        frame: &mut Frame,
    ) -> f64 {
        if let Some(value) = self.value(formula, frame) {
            self.store.values[(block, slot)] = value;
        }
        self.store.values[(block, slot)]
    }

    /// Works out the current value. A bound that moves the stored base only does so once the
    /// actor is at rest, so that a passing state costs it nothing.
    pub(super) fn refresh_attribute(&mut self, actor: ActorId, attribute: AttributeId) {
        let (def, plan) = (
            &self.defs.attributes[attribute.index()],
            &self.plan.attributes[attribute.index()],
        );
        if plan.hidden && self.store.predicting {
            return;
        }
        let row = self.store.actors.row_of(actor);
        let mut frame = self.attribute_frame(actor);
        for (formula, bound) in [(&def.min, plan.min), (&def.max, plan.max)] {
            if let (Some(formula), Bound::Live(slot)) = (formula, bound) {
                self.follow(formula, row, slot, &mut frame);
            }
        }
        if plan.meta {
            return;
        }
        let (min, max) = self.store.bounds(row, plan);
        let stored = self.store.values[(row, attribute.base_slot())];
        let base = if let Some(derive) = &def.derive {
            let base = clamp(self.value(derive, &mut frame).unwrap_or(stored), min, max);
            self.write_base(actor, attribute, base);
            base
        } else {
            let base = self.bounded_base(row, attribute);
            if base != stored || plan.scaled_to.is_some() {
                self.work.unstored.push(attribute);
            }
            base
        };
        self.refresh_terms(actor, plan);
        self.publish(actor, attribute, base, (min, max));
    }

    /// Stores the current value that a base gives, and tells those who follow it.
    #[inline(always)]
    fn publish(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        base: f64,
        (min, max): (f64, f64),
    ) {
        let plan = &self.plan.attributes[attribute.index()];
        let value = clamp(self.aggregate(actor, plan, base), min, max) + 0.0;
        if !value.is_finite() {
            return self.overflowed(actor, attribute);
        }
        let current = (self.store.actors.row_of(actor), attribute.current_slot());
        let previous = std::mem::replace(&mut self.store.values[current], value);
        if (!plan.isolated || self.store.report.changes) && value != previous {
            self.note_move(attribute, previous);
        }
    }

    fn note_move(&mut self, attribute: AttributeId, previous: f64) {
        if self.plan.attributes[attribute.index()].announced.is_some() || self.store.report.changes
        {
            self.work.moved.push((attribute, previous));
            self.work.unsettled = true;
        }
        self.notify(&self.plan.wiring.current[attribute.index()]);
    }

    #[cold]
    pub(super) fn overflowed(&mut self, actor: ActorId, attribute: AttributeId) {
        // On a client, a hidden attribute has no value to begin with.
        if !self.store.predicting {
            let name = &self.defs.attributes[attribute.index()].name;
            self.fault(
                actor,
                FaultKind::BadValue,
                format!("the modifiers of {name:?} give a value that is not finite"),
            );
        }
    }

    /// The stored base as the present bounds would have it.
    fn bounded_base(&self, row: Block, attribute: AttributeId) -> f64 {
        let plan = &self.plan.attributes[attribute.index()];
        let (min, max) = self.store.bounds(row, plan);
        let stored = self.store.values[(row, attribute.base_slot())];
        let scaled = match plan.scaled_to.map(|slot| self.store.values[(row, slot)]) {
            Some(old) if old > 0.0 && old != max => {
                if stored == old {
                    max
                } else {
                    stored * max / old
                }
            }
            _ => stored,
        };
        clamp(if scaled.is_finite() { scaled } else { stored }, min, max) + 0.0
    }

    pub(super) fn store_bounds(&mut self, actor: ActorId) {
        let row = self.store.actors.row_of(actor);
        while let Some(attribute) = self.work.unstored.pop() {
            let plan = &self.plan.attributes[attribute.index()];
            self.write_base(actor, attribute, self.bounded_base(row, attribute));
            if let Some((scaled_to, max)) = plan.scaled_to.zip(plan.max.slot()) {
                self.store.values[(row, scaled_to)] = self.store.values[(row, max)];
            }
        }
    }

    #[inline(always)]
    pub(super) fn write_base(&mut self, actor: ActorId, attribute: AttributeId, base: f64) {
        let place = (self.store.actors.row_of(actor), attribute.base_slot());
        if std::mem::replace(&mut self.store.values[place], base) != base
            && !self.plan.attributes[attribute.index()].isolated
        {
            self.notify(&self.plan.wiring.base[attribute.index()]);
        }
    }
}
