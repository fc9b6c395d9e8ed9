//! Actors that have gone, but that formulas may still read.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::view::read_space;
use super::{Store, count_in};
use crate::state::ActorState;
use crate::{ActorId, Reading, TagId, Time, Vec3};

/// How long a departed actor can be read even if nothing in the world refers to it, since the
/// game may hold an effect that it made.
const REMEMBERED: Time = Time::from_micros(60_000_000);

/// An actor as it was just before it went, for the formulas that still read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Departed {
    pub state: ActorState,
    pub tags: Vec<(TagId, u32)>,
    pub position: Vec3,
    pub at: Time,
}

impl Departed {
    fn read(&self, reading: Reading, source: Option<ActorId>) -> f64 {
        let instances = |effect| {
            self.state.effects.iter().filter(move |it| {
                it.effect == effect && source.is_none_or(|source| it.source == source)
            })
        };
        match reading {
            Reading::Current(attribute) => self.state.values[attribute.current_slot().index()],
            Reading::Base(attribute) => self.state.values[attribute.base_slot().index()],
            Reading::Has(tag) => f64::from(count_in(&self.tags, tag) > 0),
            Reading::Count(tag) => f64::from(count_in(&self.tags, tag)),
            Reading::Stacks(effect) => {
                instances(effect).fold(0.0, |sum, it| sum + f64::from(it.stacks))
            }
            Reading::Remaining(effect) => instances(effect)
                .map(|it| it.expires - self.at)
                .max()
                .unwrap_or_default()
                .seconds(),
            Reading::Param(effect, slot) => instances(effect).fold(0.0, |sum, it| {
                sum + it.vars.get(slot as usize).unwrap_or(&f64::NAN)
            }),
            Reading::Summons(_)
            | Reading::Walking
            | Reading::Facing(_)
            | Reading::Radius
            | Reading::Hidden
            | Reading::Untargetable
            | Reading::Solid => read_space(
                reading,
                &self.state.body,
                &self.state.motion,
                &self.state.summons,
            ),
            Reading::Active(_) | Reading::Cooldown(_) | Reading::Charges(_) => 0.0,
            Reading::Team => f64::from(self.state.team.0),
        }
    }
}

impl Store {
    #[cold]
    pub(super) fn read_departed(
        &self,
        id: ActorId,
        reading: Reading,
        source: Option<ActorId>,
    ) -> f64 {
        self.departed
            .get(&id)
            .map_or(f64::NAN, |gone| gone.read(reading, source))
    }

    /// Forgets the actors that left long ago, and that no formula can read any more.
    pub fn sweep_departed(&mut self) {
        let mut read = BTreeSet::new();
        for (id, actor) in self.actors.ids().map(|id| (id, &self.actors[id])) {
            read.extend(
                self.instances_of(id)
                    .map(|place| self.instances[place].source),
            );
            read.extend(actor.summoned.map(|it| it.owner));
            read.extend(
                actor
                    .motion
                    .displacement
                    .iter()
                    .flat_map(|it| [it.holder, it.source]),
            );
            read.extend(actor.flights.iter().map(|flight| flight.source));
            read.extend(actor.queued.iter().flat_map(|queued| queued.other));
            for state in actor
                .activations
                .iter()
                .map(|&place| &self.activations[place].state)
            {
                read.extend(
                    state
                        .targets
                        .iter()
                        .copied()
                        .chain(state.other)
                        .chain(state.invoked_by),
                );
            }
        }
        read.extend(
            self.ground
                .shots
                .iter()
                .flat_map(|it| [it.sweep.holder, it.sweep.source]),
        );
        self.departed
            .retain(|id, gone| gone.at + REMEMBERED > self.now || read.contains(id));
        self.sweep_at = Self::FIRST_SWEEP.max(2 * self.departed.len());
    }
}
