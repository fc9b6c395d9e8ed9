//! Where an actor's own numbers are kept.
//!
//! The rows of eight actors are interleaved, so that one cache line holds the same slot of all
//! eight. A tick touches few of an actor's attributes, and this keeps the others out of the cache.

use super::{Actor, Block, Store, Weight};
use crate::ActorId;

use crate::rules::Plan;

/// An actor's values in the [`Arena`](super::Arena).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Row(pub Block);

impl Store {
    /// Puts an empty actor, whose values are all NaN, in a free place.
    pub fn admit(&mut self, plan: &Plan, id: ActorId) -> &mut Actor {
        self.memory.add(Weight::of_actor(plan));
        let row = self.values.allocate_row(plan.row_len);
        let snapshots = self.values.allocate(plan.row_snapshots.len(), f64::NAN);
        let actor = self.actors.insert(id, row);
        actor.snapshots = snapshots;
        actor
    }

    /// Frees the place of an actor that holds nothing any more.
    pub fn dismiss(&mut self, plan: &Plan, id: ActorId) {
        self.memory.remove(Weight::of_actor(plan));
        self.memory.remove_flights(&self.actors[id].flights);
        self.values.release_row(self.actors.row_of(id));
        self.values
            .release(self.actors[id].snapshots, plan.row_snapshots.len());
        if let Some(sweep) = &self.actors[id].motion.displacement {
            self.memory.remove(Weight::of_sweep(sweep));
        }
        self.ground.movers.remove(&id);
        self.ground.solids.remove(&id);
        self.actors.remove(id);
    }

    /// Copies a living actor's values, as [`ActorState`](crate::state::ActorState) orders them.
    pub fn read_row(&self, plan: &Plan, id: ActorId, into: &mut Vec<f64>) {
        into.clear();
        into.extend(self.values.row(self.actors.row_of(id), plan.row_len));
        let snapshots = self
            .values
            .slice(self.actors[id].snapshots, plan.row_snapshots.len());
        into[plan.row_snapshots.clone()].copy_from_slice(snapshots);
    }

    pub fn write_row(&mut self, plan: &Plan, id: ActorId, from: &[f64]) {
        let row = self.values.row_mut(self.actors.row_of(id), plan.row_len);
        row.zip(from).for_each(|(value, from)| *value = *from);
        let snapshots = self
            .values
            .slice_mut(self.actors[id].snapshots, plan.row_snapshots.len());
        snapshots.copy_from_slice(&from[plan.row_snapshots.clone()]);
    }
}
