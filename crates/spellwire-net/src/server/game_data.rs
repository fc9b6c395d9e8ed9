//! The game's own input and state.

use spellwire::ActorId;

use super::{Server, ServerError};
use crate::limits::MAX_GAME_STATE_BYTES;

impl Server {
    /// What the actor's client gave [`Client::set_game_input`](crate::Client::set_game_input) for this tick,
    /// or else its latest input before that. Empty without a client.
    pub fn game_input(&self, actor: ActorId) -> &[u8] {
        let client = self
            .player_of(actor)
            .and_then(|player| self.client_of(player));
        let possession =
            client.and_then(|client| self.connections.get(&client)?.possession.as_ref());
        possession.map_or(&[], |possession| &possession.input.bytes)
    }

    /// Sets the game's own state of `actor` at the end of this tick, such as its position. Observers
    /// get it when it changes, and its owner with every send.
    ///
    /// # Errors
    ///
    /// If the actor is gone, or the state is over [`MAX_GAME_STATE_BYTES`].
    pub fn set_game_state(&mut self, actor: ActorId, state: &[u8]) -> Result<(), ServerError> {
        if state.len() > MAX_GAME_STATE_BYTES {
            return Err(ServerError::GameStateTooLong(state.len()));
        }
        let known = self
            .replicator
            .actors
            .get(&actor)
            .filter(|_| self.world.contains(actor));
        if known.is_none_or(|replicated| replicated.game_state != state) {
            let replicated = self.replicated(actor)?;
            state.clone_into(&mut replicated.game_state);
            replicated.game_state_changed = true;
        }
        Ok(())
    }
}
