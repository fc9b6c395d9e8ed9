//! What one client is to be sent in one send.

use std::time::Duration;

use spellwire::{ActorId, Rules};

use crate::protocol::Beat;
use crate::server::replication::actor::ReplicatedActors;
use crate::server::replication::group_view::GroupView;

#[derive(Clone, Copy)]
pub(in crate::server) struct Outgoing<'a> {
    pub now: Duration,
    pub beat: Beat,
    pub rules: &'a Rules,
    pub actors: &'a ReplicatedActors,
    /// Absent while the client's roster is out of date.
    pub view: Option<&'a GroupView>,
    /// No packet of this send has gone yet, so the frame's updates are still owed.
    pub is_first: bool,
    pub own_actor: Option<ActorId>,
    pub own_game_state: &'a [u8],
}
