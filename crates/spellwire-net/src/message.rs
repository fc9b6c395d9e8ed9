//! What the two directions of the game's own messages share.

use crate::limits::MAX_MESSAGES_PER_SECOND;

/// Why a message was not taken. Nothing of it is sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MessageError {
    /// The connection is over, or the player has none.
    #[error("there is no connection to send the message on")]
    NotConnected,
    /// It is over the [limit](crate::limits) for its direction.
    #[error("a message of {length} bytes is over the limit of {limit}")]
    TooLong {
        /// Its bytes.
        length: usize,
        /// The most allowed.
        limit: usize,
    },
    /// There were more than [`MAX_MESSAGES_PER_SECOND`].
    #[error("a client may send only {MAX_MESSAGES_PER_SECOND} messages a second")]
    TooFast,
    /// Too many earlier messages have not arrived yet. Try again later.
    #[error("too many earlier messages are still on their way")]
    Backlogged,
}

pub(crate) fn check_length(message: &[u8], limit: usize) -> Result<(), MessageError> {
    match message.len() {
        length if length > limit => Err(MessageError::TooLong { length, limit }),
        _ => Ok(()),
    }
}
