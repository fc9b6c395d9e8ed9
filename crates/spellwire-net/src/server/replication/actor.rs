//! What observers may know of one actor.

use foldhash::HashMap;
use smallvec::SmallVec;
use spellwire::{ActorId, ArchetypeId, Team};

use super::presence::Presence;
use crate::protocol::field::Field;
use crate::protocol::sighting::Sighting;
use crate::server::{Group, PlayerId};

pub(in crate::server) type ReplicatedActors = HashMap<ActorId, ReplicatedActor>;

/// An actor as it was last published, and where it is shown.
#[derive(Debug)]
pub(in crate::server) struct ReplicatedActor {
    pub archetype: Option<ArchetypeId>,
    pub fields: Vec<(Field, f64)>,
    pub game_state: Vec<u8>,
    pub game_state_changed: bool,
    /// Present if the rules have movement.
    pub sighting: Option<Sighting>,
    /// While it is hidden, the team that still sees it.
    pub hides_among: Option<Team>,
    /// The group that its player sees.
    pub home: Group,
    /// The groups that the game wants it in.
    pub groups: SmallVec<[Group; 2]>,
    /// The rooms that know of it.
    pub shown: Presence,
    /// It has despawned, and is kept only while a player can still name it.
    pub is_gone: bool,
    pub owner: Option<PlayerId>,
    /// Kept between connections, so that no prediction key is used twice.
    pub commands_run: u32,
}

impl Default for ReplicatedActor {
    fn default() -> Self {
        Self {
            archetype: None,
            fields: Vec::new(),
            game_state: Vec::new(),
            game_state_changed: false,
            sighting: None,
            hides_among: None,
            home: Group::default(),
            groups: [Group::default()].into_iter().collect(),
            shown: Presence::default(),
            is_gone: false,
            owner: None,
            commands_run: 0,
        }
    }
}
