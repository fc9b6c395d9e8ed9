//! The values that the client's own actor had on its recent predicted beats.

use std::collections::VecDeque;

use spellwire::ActorId;
use spellwire::internals::Replication;

use super::simulation::Simulation;
use crate::protocol::Beat;
use crate::protocol::field::{self, Field, Viewer};

/// How many changes are kept.
const KEPT: usize = 1024;

type Values = Vec<(Field, f64)>;

#[derive(Debug, Default)]
pub(in crate::client) struct History {
    /// Each beat on which the actor may have changed, oldest first, and its fields from then on.
    changes: VecDeque<(Beat, Values)>,
    spare: Vec<Values>,
    changed: Vec<ActorId>,
}

impl History {
    /// Notes the actor as it is on the simulation's beat, in place of all from that beat on.
    pub fn record(&mut self, simulation: &mut Simulation) {
        self.changed.clear();
        simulation.world.drain_changed(&mut self.changed);
        if self.changed.is_empty() {
            return;
        }
        let beat = simulation.beat;
        while let Some((_, fields)) = self.changes.pop_back_if(|(from, _)| *from >= beat) {
            self.spare.push(fields);
        }
        // A game replays from the server's latest tick, so a second before that is plenty.
        let oldest = simulation.confirmed_at - Beat::from(simulation.timeline.rate.get());
        while self.changes.len() == KEPT || self.changes.get(1).is_some_and(|it| it.0 <= oldest) {
            self.spare
                .extend(self.changes.pop_front().map(|(_, fields)| fields));
        }
        let mut fields = self.spare.pop().unwrap_or_default();
        field::gather(
            &simulation.world,
            simulation.actor,
            Viewer::Owner,
            &mut fields,
        );
        self.changes.push_back((beat, fields));
    }

    /// A field's value on a beat, or on the nearest that is kept.
    pub fn value(&self, beat: Beat, field: Field) -> f64 {
        let later = self.changes.partition_point(|&(from, _)| from <= beat);
        let change = self.changes.get(later.saturating_sub(1));
        change.map_or(0.0, |(_, fields)| field::value_in(fields, field))
    }
}
