//! Working out one attribute: its bounds, its base and its current value.

use super::Shift;
use crate::engine::{Engine, Frame};
use crate::formula::Slot;
use crate::formula::tolerance::{WIDEST, highest, lowest};
use crate::rules::{AttributePlan, Bound};
use crate::store::{Block, Row, Store};
use crate::vm::Formula;
use crate::{ActorId, AttributeId, FaultKind, Rules};

/// An attribute's bounds, neither of which is NaN. They are infinite where it has none.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub min: f64,
    pub max: f64,
}

impl Bounds {
    /// A value that counts as a bound becomes it. The lower bound wins where the two cross. NaN
    /// stays NaN.
    #[inline(always)]
    pub fn hold(self, value: f64) -> f64 {
        if self.min + WIDEST < value && value < self.max - WIDEST {
            return value;
        }
        let capped = if value >= lowest(self.max) {
            self.max
        } else {
            value
        };
        if capped <= highest(self.min) {
            self.min
        } else {
            capped
        }
    }
}

/// Most attributes have no bounds, and are spared the work of holding them.
#[derive(Clone, Copy)]
pub(crate) struct AnyBounds(Option<Bounds>);

impl AnyBounds {
    #[inline(always)]
    pub fn hold(self, value: f64) -> f64 {
        self.0.map_or(value, |bounds| bounds.hold(value))
    }
}

impl Store {
    #[inline(always)]
    pub fn bounds_if_any(&self, row: Row, plan: &AttributePlan) -> AnyBounds {
        AnyBounds(plan.bounded.then(|| self.bounds(row, plan)))
    }

    /// An attribute's bounds as last worked out.
    #[inline(always)]
    pub fn bounds(&self, row: Row, plan: &AttributePlan) -> Bounds {
        let bound = |bound, open| match bound {
            Bound::Fixed(value) => value,
            Bound::Live(slot) => Some(self.values[(row, slot)])
                .filter(|value| !value.is_nan())
                .unwrap_or_else(|| self.unknown_bound(row, plan.id, open)),
        };
        Bounds {
            min: bound(plan.min, f64::NEG_INFINITY),
            max: bound(plan.max, f64::INFINITY),
        }
    }

    /// What stands in for a bound that has no value; `open` is its infinity. A client is not told
    /// one that reads a secret, so it goes no further that way than the attribute is now.
    #[cold]
    fn unknown_bound(&self, row: Row, attribute: AttributeId, open: f64) -> f64 {
        let base = self.values[(row, attribute.base_slot())];
        let current = self.values[(row, attribute.current_slot())];
        let furthest = if open > 0.0 {
            base.max(current)
        } else {
            base.min(current)
        };
        if self.predicting && !furthest.is_nan() {
            furthest
        } else {
            open
        }
    }

    /// Sets both the base and the current value of a [direct](AttributePlan::direct) attribute.
    #[inline(always)]
    pub fn set_direct(&mut self, row: Row, attribute: AttributeId, value: f64) {
        self.values[(row, attribute.base_slot())] = value;
        self.values[(row, attribute.current_slot())] = value;
    }

    #[cold]
    pub fn overflowed(&mut self, rules: &Rules, actor: ActorId, attribute: AttributeId) {
        // On a client, a hidden attribute has no value to begin with.
        if !self.predicting {
            let name = rules.name(attribute);
            let message = format!("the modifiers of {name:?} give a value that is not finite");
            self.events.fault(Some(actor), FaultKind::BadValue, message);
        }
    }
}

impl Engine<'_> {
    /// Works out a current value again after its base or its modifiers have changed. Its own
    /// live formulas have not, so their last values stand. The caller must settle.
    pub fn touch(&mut self, actor: ActorId, attribute: AttributeId) {
        let plan = &self.plan.attributes[attribute.index()];
        if plan.scaled_to.is_some() {
            return self.mark_stale(plan.rank);
        }
        let row = self.store.actors.row_of(actor);
        let bounds = self.store.bounds_if_any(row, plan);
        let base = bounds.hold(self.store.values[(row, attribute.base_slot())]);
        let value = bounds.hold(self.aggregate(actor, plan, base));
        self.publish(actor, (row, attribute), plan, value);
    }

    #[inline]
    pub fn mark_stale(&mut self, rank: u32) {
        self.work.stale.insert(rank);
        self.work.unsettled = true;
    }

    /// Works out every stale attribute, each after those that it reads.
    #[inline]
    pub fn refresh_stale(&mut self, actor: ActorId) {
        while let Some(rank) = self.work.stale.pop() {
            self.refresh_attribute(actor, self.defs.live_order[rank as usize]);
        }
    }

    /// The scope of an attribute's own live formulas.
    #[inline]
    pub fn attribute_frame(&self, actor: ActorId) -> Frame {
        // Few rulesets have any, and looking for them is a cache miss.
        let has_snapshots = !self.plan.row_snapshots.is_empty();
        Frame {
            vars: if has_snapshots {
                self.store.actors[actor].snapshots
            } else {
                Block::default()
            },
            ..Frame::of(actor)
        }
    }

    /// Evaluates a live formula into the place that keeps its last finite value.
    #[inline]
    pub fn follow(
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
    pub fn refresh_attribute(&mut self, actor: ActorId, attribute: AttributeId) {
        let def = &self.defs.attributes[attribute.index()];
        let plan = &self.plan.attributes[attribute.index()];
        if plan.hidden && self.store.predicting {
            return;
        }
        let row = self.store.actors.row_of(actor);
        let mut frame = self.attribute_frame(actor);
        for (formula, bound) in [(&def.min, plan.min), (&def.max, plan.max)] {
            if let (Some(formula), Bound::Live(slot)) = (formula, bound) {
                self.follow(formula, row.0, slot.in_row(), &mut frame);
            }
        }
        if plan.meta {
            return;
        }
        let bounds = self.store.bounds_if_any(row, plan);
        let stored = self.store.values[(row, attribute.base_slot())];
        let base = if let Some(derive) = &def.derive {
            let base = bounds.hold(self.value(derive, &mut frame).unwrap_or(stored));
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
        let value = bounds.hold(self.aggregate(actor, plan, base));
        self.publish(actor, (row, attribute), plan, value);
    }

    /// Stores a current value, and tells those who follow it.
    #[inline(always)]
    fn publish(
        &mut self,
        actor: ActorId,
        (row, attribute): (Row, AttributeId),
        plan: &AttributePlan,
        value: f64,
    ) {
        if !value.is_finite() {
            return self.store.overflowed(self.rules, actor, attribute);
        }
        let previous = std::mem::replace(
            &mut self.store.values[(row, attribute.current_slot())],
            value + 0.0,
        );
        if value == previous {
            return;
        }
        if plan.announced.is_some() || self.store.report.changes {
            Shift::note(&mut self.work.moved, attribute, previous, value + 0.0);
            self.work.unsettled = true;
        }
        if !plan.isolated {
            self.notify(&self.plan.wiring.current[attribute.index()]);
        }
    }

    /// The stored base as the present bounds would have it.
    fn bounded_base(&self, row: Row, attribute: AttributeId) -> f64 {
        let plan = &self.plan.attributes[attribute.index()];
        let bounds @ Bounds { max, .. } = self.store.bounds(row, plan);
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
        bounds.hold(if scaled.is_finite() { scaled } else { stored }) + 0.0
    }

    #[inline(never)]
    pub fn store_bounds(&mut self, actor: ActorId) {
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
    pub fn write_base(&mut self, actor: ActorId, attribute: AttributeId, base: f64) {
        let place = (self.store.actors.row_of(actor), attribute.base_slot());
        if std::mem::replace(&mut self.store.values[place], base) != base
            && !self.plan.attributes[attribute.index()].isolated
        {
            self.notify(&self.plan.wiring.base[attribute.index()]);
        }
    }
}
