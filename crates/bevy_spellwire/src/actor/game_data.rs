//! The room in Spellwire's packets for the game's own data, such as movement.

use bevy_ecs::prelude::*;
use spellwire::Tick;

/// What an actor's player holds down, in at most
/// [`MAX_GAME_INPUT_BYTES`](spellwire_net::limits::MAX_GAME_INPUT_BYTES).
///
/// Set it on the [`LocalActor`](crate::LocalActor). The server reads the same bytes on the same
/// tick, and none while the player is not connected.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
pub struct GameInput {
    pub(crate) bytes: Vec<u8>,
}

impl GameInput {
    /// An input that holds until it is replaced.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
        }
    }

    /// The input. It is empty until the player has set one.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// What the server tells clients of an actor, in at most
/// [`MAX_GAME_STATE_BYTES`](spellwire_net::limits::MAX_GAME_STATE_BYTES).
///
/// To predict its own movement, a client starts from this state and replays
/// [`Client::game_input_at`](spellwire_net::Client::game_input_at) for each tick after [`Self::tick`].
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
pub struct GameState {
    pub(crate) bytes: Vec<u8>,
    pub(crate) tick: Option<Tick>,
}

impl GameState {
    /// A state for the server to send.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
            tick: None,
        }
    }

    /// The state. It is empty until the server has set one.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// On a client, the tick at whose end it was so.
    pub fn tick(&self) -> Option<Tick> {
        self.tick
    }
}
