//! The events, errors and counts of a server.

use std::time::Duration;

use spellwire::ActorId;
use spellwire::save;

use super::{ClientId, PlayerId};
use crate::DisconnectReason;
use crate::limits::{MAX_GAME_STATE_BYTES, MAX_RECORD_BYTES};

/// Something that happened to a connection.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A client was accepted.
    #[non_exhaustive]
    Joined {
        /// The connection.
        client: ClientId,
        /// Who is behind it.
        player: PlayerId,
        /// The actor that the player already has. Without one, the client watches until the game
        /// [assigns](crate::Server::assign) one.
        actor: Option<ActorId>,
    },
    /// A client has loaded, and no longer holds the loading phase.
    #[non_exhaustive]
    Loaded {
        /// The connection.
        client: ClientId,
        /// Who is behind it.
        player: PlayerId,
    },
    /// A client's game [sent](crate::Client::send_message) a message. Its later commands wait up to
    /// a tick for this to be polled.
    #[non_exhaustive]
    Message {
        /// The connection.
        client: ClientId,
        /// Who is behind it.
        player: PlayerId,
        /// What it sent, which may be anything.
        bytes: Vec<u8>,
    },
    /// A client left, was dropped, or was refused before it joined. Its actor stays.
    #[non_exhaustive]
    Left {
        /// The connection.
        client: ClientId,
        /// Who was behind it.
        player: PlayerId,
        /// What ended it.
        reason: DisconnectReason,
    },
    /// The last packet for a client that left has been sent, so its transport may close.
    #[non_exhaustive]
    Closed {
        /// The connection.
        client: ClientId,
    },
}

/// Why a server refused a call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// The world has no such actor.
    #[error("the actor {0} is gone")]
    NoSuchActor(ActorId),
    /// A game state has this many bytes, which is over [`MAX_GAME_STATE_BYTES`].
    #[error("a game state of {0} bytes is over the limit of {MAX_GAME_STATE_BYTES}")]
    GameStateTooLong(usize),
}

/// Why a server could not go on under new rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// The world refused them, as it does those with another tick rate.
    #[error(transparent)]
    World(#[from] save::ReloadError),
    /// Their files are over [`MAX_RECORD_BYTES`] in all.
    #[error("the rule files are over the {MAX_RECORD_BYTES} bytes that clients accept")]
    TooLarge,
}

/// The counts of one connection. Bytes are those of Spellwire's packets, without the transport's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConnectionStats {
    /// The smoothed time from sending a packet to its acknowledgement, once that is known.
    pub round_trip: Option<Duration>,
    /// Packets sent.
    pub packets_sent: u64,
    /// Packets sent that were never acknowledged.
    pub packets_lost: u64,
    /// Bytes sent.
    pub bytes_sent: u64,
    /// Bytes received.
    pub bytes_received: u64,
    /// Commands that came after their tick, in the present possession.
    pub late_commands: u64,
    /// How often the client fell so far behind that it was resynchronised from state.
    pub resyncs: u64,
}
