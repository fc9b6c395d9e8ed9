//! Counting what a world holds against [`limits::MEMORY`].
//!
//! The sizes are round figures for a 64-bit machine, indexes and timers included. They follow
//! from the state alone, so a world meets the limit at the same point on every platform, and
//! after a save.

use crate::rules::{EffectPlan, Plan};
use crate::state::{ActivationState, FlightState, SweepState};
use crate::{Context, limits};

const VALUE: u64 = 8;

/// How many bytes something counts for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weight(u64);

impl Weight {
    pub fn of_actor(plan: &Plan) -> Self {
        Self(640).with_values(plan.row_len + plan.row_snapshots.len() + 4 * plan.trail_len)
    }

    #[inline]
    pub fn of_instance(plan: &EffectPlan) -> Self {
        Self(160).with_values(plan.vars + plan.terms.len())
    }

    pub fn of_extra(context: &Context) -> Self {
        Self(80).with_context(context)
    }

    #[inline]
    pub fn of_activation(state: &ActivationState, vars: usize) -> Self {
        let lists = 4 * state.branches.len() + state.targets.len() + state.targeted.len();
        Self(800)
            .with_values(vars + lists)
            .with_context(&state.context)
    }

    /// It does not change on the way.
    pub fn of_sweep(sweep: &SweepState) -> Self {
        let hits = sweep.hit.len() + sweep.hits_left as usize;
        let effect = sweep.effect.as_ref().map_or(0, |it| Self::of_flight(it).0);
        Self(400 + effect)
            .with_values(sweep.lets.len() + sweep.vars.len() + hits.min(64))
            .with_context(&sweep.context)
    }

    pub fn of_flight(flight: &FlightState) -> Self {
        Self(200)
            .with_values(flight.vars.len())
            .with_context(&flight.context)
    }

    #[inline]
    fn with_values(self, count: usize) -> Self {
        Self(self.0 + VALUE * count as u64)
    }

    #[inline]
    fn with_context(self, context: &Context) -> Self {
        context.rare.as_ref().map_or(self, |rare| {
            Self(self.0 + 200).with_values(5 * rare.fields.len() + rare.actors.len())
        })
    }
}

#[derive(Default)]
pub(crate) struct MemoryUse {
    bytes: u64,
}

impl MemoryUse {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.bytes < limits::MEMORY
    }

    #[inline]
    pub fn add(&mut self, weight: Weight) {
        self.bytes += weight.0;
    }

    #[inline]
    pub fn remove(&mut self, weight: Weight) {
        self.bytes -= weight.0;
    }

    pub fn add_flights(&mut self, flights: &[FlightState]) {
        flights
            .iter()
            .for_each(|it| self.add(Weight::of_flight(it)));
    }

    pub fn remove_flights(&mut self, flights: &[FlightState]) {
        flights
            .iter()
            .for_each(|it| self.remove(Weight::of_flight(it)));
    }
}
