//! Why a replay stops early.

use std::io;

use crate::save::SaveError;
use crate::{ActorId, LoadError, Tick};

/// Why a recording cannot be played, or not to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// It ends early, as when the game crashed. The ticks before that were whole.
    #[error("the recording is cut short")]
    CutShort,
    /// The replay is not what was recorded.
    #[error("the replay differs from the recording at tick {tick}, {}", place(*actor))]
    #[non_exhaustive]
    Diverged {
        /// The first tick that differs.
        tick: Tick,
        /// The first actor that differs on it, if one does.
        actor: Option<ActorId>,
        /// As [`Replay::recorded_by`](super::Replay::recorded_by).
        recorded_by: String,
    },
    /// A checksum is wrong, or the content is impossible.
    #[error("the recording is damaged: {0}")]
    Damaged(&'static str),
    /// Its start, or one entry, takes more than [`MAX_MEMORY`](crate::save::MAX_MEMORY).
    #[error("the recording is too large: {what} is over the limit of {} MiB", limit >> 20)]
    #[non_exhaustive]
    TooLarge {
        /// What was measured, in words.
        what: &'static str,
        /// The limit, in bytes.
        limit: usize,
    },
    /// It is no recording.
    #[error("this is {found}, not a recording")]
    #[non_exhaustive]
    WrongKind {
        /// What it is.
        found: &'static str,
    },
    /// It has a version of the format that this release does not know.
    #[error("the recording has format version {found}: it needs a later Spellwire, or is damaged")]
    #[non_exhaustive]
    Version {
        /// Its version.
        found: u8,
    },
    /// The rules in it do not load.
    #[error("the recording's rules do not load:\n{0}")]
    Rules(LoadError),
    /// The world that it begins with does not load.
    #[error("the recording's first world does not load: {0}")]
    Start(SaveError),
    /// It could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ReplayError {
    /// For content that could not be decoded.
    pub(super) fn unreadable(error: SaveError) -> Self {
        match error {
            SaveError::TooLarge { what, limit } => Self::TooLarge { what, limit },
            SaveError::Io { .. }
            | SaveError::WrongKind { .. }
            | SaveError::Version { .. }
            | SaveError::Damaged(_)
            | SaveError::World(_) => {
                Self::Damaged("its content is malformed, or is a later release's")
            }
        }
    }
}

fn place(actor: Option<ActorId>) -> String {
    match actor {
        Some(actor) => format!("first in actor {actor}"),
        None => "in no actor but in the phase, the rolls or the calls to the game".into(),
    }
}
