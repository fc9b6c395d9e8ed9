//! Why a save cannot be used.

use std::io;
use std::path::PathBuf;

use crate::WorldError;

/// Why a save could not be written, read or loaded. Nothing has changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The file system refused.
    #[error("{path:?}: {error}")]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What went wrong with it.
        error: io::Error,
    },
    /// The bytes are not what was asked for.
    #[error("this is {found}, not {expected}")]
    #[non_exhaustive]
    WrongKind {
        /// What was asked for.
        expected: &'static str,
        /// What they are.
        found: &'static str,
    },
    /// The bytes have a version of the format that this release does not know.
    #[error("the save has format version {found}: it needs a later Spellwire, or is damaged")]
    #[non_exhaustive]
    Version {
        /// Their version.
        found: u8,
    },
    /// The checksum is wrong, or the content is impossible.
    #[error("the save is damaged: {0}")]
    Damaged(&'static str),
    /// It has more than [`MAX_BYTES`](crate::save::MAX_BYTES), or is past
    /// [`MAX_MEMORY`](crate::save::MAX_MEMORY) or [`MAX_GROWTH`](crate::save::MAX_GROWTH).
    #[error("the save is too large: {what} is over the limit of {} MiB", limit >> 20)]
    #[non_exhaustive]
    TooLarge {
        /// What was measured, in words.
        what: &'static str,
        /// The limit, in bytes.
        limit: usize,
    },
    /// The world is full, or is a client's.
    #[error(transparent)]
    World(#[from] WorldError),
}

/// Refuses a save for which something does not hold.
pub(super) fn require(holds: bool, otherwise: &'static str) -> Result<(), SaveError> {
    holds.then_some(()).ok_or(SaveError::Damaged(otherwise))
}
