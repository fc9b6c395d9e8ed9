//! The hashes by which a replay is verified, tick by tick and actor by actor.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::state::ActorState;
use crate::store::Follower;
use crate::{ActorId, World};

/// A world at the end of a tick.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Check {
    /// Of the tick, the phase and the rolls to come.
    world: Digest,
    /// The actors that differ from the last check, in order. One that has gone has no digest.
    actors: Vec<(ActorId, Option<Digest>)>,
}

/// Short, since there is one for each change. A difference that slips by shows at the next.
type Digest = [u8; 4];

fn digest(value: &impl Serialize) -> Digest {
    let bytes = postcard::to_extend(value, SmallVec::<[u8; 2048]>::new()).unwrap_or_default();
    (xxh3_64(&bytes) as u32).to_le_bytes()
}

impl Check {
    /// The first actor on which two checks disagree.
    pub fn first_difference(&self, other: &Self) -> Option<ActorId> {
        let pairs = self.actors.iter().zip(&other.actors);
        let agreed = pairs.take_while(|(a, b)| a == b).count();
        let next = [self, other].map(|check| check.actors.get(agreed));
        next.into_iter().flatten().map(|&(actor, _)| actor).min()
    }
}

/// Makes each check from the one before.
#[derive(Default)]
pub(super) struct Checker {
    digests: BTreeMap<ActorId, Digest>,
    state: ActorState,
}

/// The actors that may have changed since the last check. Absent if the world has not kept
/// track, as at the start and after a reload.
pub(super) struct Touched(Option<Vec<ActorId>>);

impl Touched {
    pub fn take(world: &mut World) -> Self {
        let (table, mut actors) = (&mut world.store.actors, Vec::new());
        let is_known = table.drain_changed(Follower::Recording, &mut actors);
        table.track_changes(Follower::Recording, true);
        Self(is_known.then_some(actors))
    }
}

impl Checker {
    pub fn check(&mut self, world: &World, touched: Touched) -> Check {
        let store = &world.store;
        let everyone = || self.digests.keys().copied().chain(world.actors()).collect();
        let mut actors = Vec::new();
        for id in touched.0.unwrap_or_else(everyone) {
            let digest = world.contains(id).then(|| {
                world.view().state_into(id, &mut self.state);
                digest(&(store.actors[id].position, &self.state))
            });
            let last = match digest {
                Some(digest) => self.digests.insert(id, digest),
                None => self.digests.remove(&id),
            };
            if last != digest {
                actors.push((id, digest));
            }
        }
        actors.sort_unstable();
        Check {
            world: digest(&(store.tick, &store.phases, &store.rolls)),
            actors,
        }
    }
}
