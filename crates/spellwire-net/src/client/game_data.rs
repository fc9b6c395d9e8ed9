//! The game's own input and state.

use spellwire::{ActorId, AttributeId, TagId, Tick};

use super::{Client, GameInputError};
use crate::limits::MAX_GAME_INPUT_BYTES;
use crate::protocol::field::Field;
use crate::protocol::{Beat, Input};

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
        let inputs = &mut self.uplink.inputs;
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
        let inputs = &self.uplink.inputs;
        let later = inputs.partition_point(|input| self.tick_of(input.beat) <= tick);
        later
            .checked_sub(1)
            .map_or(&[], |position| &inputs[position].bytes)
    }

    /// An attribute of the client's own actor on a recent tick, after that tick's timers and
    /// commands: the speed to replay that tick's [input](Self::game_input_at) with.
    ///
    /// Every tick from [`Self::server_tick`] to [`Self::tick`] is known, and corrected by each
    /// rollback. Another reads as the nearest that is known. Without an actor, it gives 0.
    pub fn value_at(&self, tick: Tick, attribute: AttributeId) -> f64 {
        self.field_at(tick, Field::Attribute(attribute))
    }

    /// Whether the client's own actor had a tag, or one below it, on a recent tick. See
    /// [`Self::value_at`].
    pub fn has_tag_at(&self, tick: Tick, tag: TagId) -> bool {
        self.field_at(tick, Field::Tag(tag)) > 0.0
    }

    fn field_at(&self, tick: Tick, field: Field) -> f64 {
        let beat = tick.0.try_into().unwrap_or(Beat::MAX);
        (self.prediction.as_ref()).map_or(0.0, |prediction| prediction.history.value(beat, field))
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
