//! Why a save cannot be used.

use std::io;
use std::path::PathBuf;

use super::MAX_BYTES;
use crate::WorldError;

/// Why a save could not be written, read or loaded, or the rules not reloaded. Nothing has
/// changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The file system refused.
    #[error("{path:?}: {error}")]
    Io {
        /// The file.
        path: PathBuf,
        /// What went wrong with it.
        error: io::Error,
    },
    /// The bytes are not what was asked for.
    #[error("this is {found}, not {expected}")]
    WrongKind {
        /// What was asked for.
        expected: &'static str,
        /// What they are.
        found: &'static str,
    },
    /// The bytes have a version of the format that this release does not know.
    #[error("the save has format version {0}, which needs a later release of Spellwire")]
    Version(u8),
    /// The checksum is wrong, or the content is impossible.
    #[error("the save is damaged: {0}")]
    Damaged(&'static str),
    /// It has more than [`MAX_BYTES`].
    #[error("the save is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// The rules of a reload have another tick rate than the running world.
    #[error("a running world cannot change its tick rate, here from {from} to {to}")]
    TickRate {
        /// The world's ticks a second.
        from: u32,
        /// Those of the new rules.
        to: u32,
    },
    /// The world is full, or is a client's.
    #[error(transparent)]
    World(#[from] WorldError),
}

/// Refuses a save for which something does not hold.
pub(super) fn require(holds: bool, otherwise: &'static str) -> Result<(), SaveError> {
    holds.then_some(()).ok_or(SaveError::Damaged(otherwise))
}
