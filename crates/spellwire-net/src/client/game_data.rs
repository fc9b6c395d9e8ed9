//! The game's own input and state.

use spellwire::{ActorId, Tick};

use super::{Client, GameInputError};
use crate::limits::MAX_GAME_INPUT_BYTES;
use crate::protocol::Input;

/// How many changes of input are kept for [`Client::game_input_at`].
const INPUTS_KEPT: usize = 1024;

impl Client {
    /// Sets the game's own input, such as the keys that are held, from the predicted tick on. The
    /// server has it on the same tick in [`Server::game_input`](crate::Server::game_input), unless it is lost
    /// several times over.
    ///
    /// # Errors
    ///
    /// If it is over [`MAX_GAME_INPUT_BYTES`].
    pub fn set_game_input(&mut self, input: &[u8]) -> Result<(), GameInputError> {
        if input.len() > MAX_GAME_INPUT_BYTES {
            return Err(GameInputError::TooLong(input.len()));
        }
        let inputs = &mut self.sender.inputs;
        if inputs.back().map_or(&[][..], |last| &last.bytes) != input {
            inputs.pop_back_if(|last| last.beat == self.beat);
            if inputs.len() == INPUTS_KEPT {
                inputs.pop_front();
            }
            inputs.push_back(Input {
                beat: self.beat,
                bytes: input.into(),
            });
        }
        Ok(())
    }

    /// The input that held on a recent tick, for the game to replay its own movement with.
    pub fn game_input_at(&self, tick: Tick) -> &[u8] {
        let inputs = &self.sender.inputs;
        let later = inputs.partition_point(|input| self.tick_of(input.beat) <= tick);
        later
            .checked_sub(1)
            .map_or(&[], |position| &inputs[position].bytes)
    }

    /// What the server's game gave [`Server::set_game_state`](crate::Server::set_game_state), and
    /// the tick at whose end that was so. For the client's own actor the tick moves on with every
    /// packet; for another, when the state changes.
    pub fn game_state(&self, actor: ActorId) -> Option<(Tick, &[u8])> {
        let (beat, state) = match self.world_of(actor) {
            Some(_) => &self.game_state,
            None => &self.replicas.get(actor)?.game_state,
        };
        (!state.is_empty()).then(|| (self.tick_of(*beat), state.as_slice()))
    }
}
