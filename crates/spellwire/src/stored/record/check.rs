//! The hashes by which a replay is verified, tick by tick and actor by actor.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::state::ActorState;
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

impl Checker {
    pub fn check(&mut self, world: &World) -> Check {
        let store = &world.store;
        let gone = self.digests.extract_if(.., |&id, _| !world.contains(id));
        let mut actors: Vec<_> = gone.map(|(id, _)| (id, None)).collect();
        for id in world.actors() {
            world.view().state_into(id, &mut self.state);
            let digest = digest(&(store.actors[id].position, &self.state));
            if self.digests.insert(id, digest) != Some(digest) {
                actors.push((id, Some(digest)));
            }
        }
        actors.sort_unstable();
        Check {
            world: digest(&(store.tick, &store.phases, &store.rolls)),
            actors,
        }
    }
}
