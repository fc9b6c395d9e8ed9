//! The status, events, errors and counts of a client.

use spellwire::{ActorId, Event};
use spellwire_wire::WireError;

use crate::DisconnectReason;
use crate::limits::{MAX_COMMANDS_PER_SECOND, MAX_GAME_INPUT_BYTES, MAX_PENDING_COMMANDS};

/// Where a connection stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientStatus {
    /// The server has not answered yet.
    Connecting,
    /// The client is accepted, and its clock is in step.
    Connected,
    /// It was refused, or the connection is over.
    Disconnected(DisconnectReason),
}

/// What a client tells its game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// The client is accepted, and its clock is in step.
    Connected,
    /// The server [gave](crate::Server::assign) the client an actor, or took it away.
    Assigned(Option<ActorId>),
    /// An actor came into view. It may be the client's own.
    ActorEntered(ActorId),
    /// An actor left the view, or the world, or has hidden.
    ActorLeft(ActorId),
    /// Something happened in the world: to the client's own actor, anything but what is secret; to
    /// another, a cue, a cast, a shot or its summoning; to the match, a phase.
    World(Event),
    /// The server's game [sent](crate::Server::send_message) these bytes.
    Message(Vec<u8>),
    /// The server reloaded its rules. Ids in later events belong to the new ones.
    RulesReloaded,
    /// The client was refused, or the connection is over. Nothing follows.
    Disconnected(DisconnectReason),
}

/// Why a command was not taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// The client is not connected, or the server has given it no actor.
    #[error("the client has no actor to command")]
    NoActor,
    /// [`MAX_PENDING_COMMANDS`] are waiting for the server.
    #[error("{MAX_PENDING_COMMANDS} commands are already waiting for the server")]
    TooManyPending,
    /// There were more than [`MAX_COMMANDS_PER_SECOND`].
    #[error("a client may make only {MAX_COMMANDS_PER_SECOND} commands a second")]
    TooFast,
    /// The rules have no `[movement]`.
    #[error("the rules have no `[movement]`, so actors do not walk")]
    NoMovement,
    /// The ability is not of these rules, the target data is too long, or a vector is not finite.
    #[error("the command cannot be sent: {0}")]
    Unsendable(#[from] WireError),
}

/// Why a game input was not taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameInputError {
    /// It has this many bytes, which is over [`MAX_GAME_INPUT_BYTES`].
    #[error("a game input of {0} bytes is over the limit of {MAX_GAME_INPUT_BYTES}")]
    TooLong(usize),
}

/// The counts of a client. Bytes are those of Spellwire's packets, without the transport's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Predicted activations that were taken back.
    pub corrections: u64,
    /// Bytes sent.
    pub bytes_sent: u64,
    /// Bytes received.
    pub bytes_received: u64,
    /// States from the server that the client rolled back to.
    pub rollbacks: u64,
    /// In self-check mode, states from the server that differed from the prediction for their tick.
    pub mispredictions: u64,
    /// In self-check mode, ticks that were rolled back and replayed.
    pub self_checks: u64,
    /// In self-check mode, replays that gave another state. Any is a bug in Spellwire.
    pub self_check_failures: u64,
}
