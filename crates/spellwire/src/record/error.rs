//! Why a replay stops early.

use std::io;

use crate::save::SaveError;
use crate::{ActorId, LoadError, Tick};

/// Why a recording cannot be played, or not to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// It ends early, as when the game crashed. Every tick that was played has been verified.
    #[error("the recording is cut short")]
    CutShort,
    /// The replay is not what was recorded.
    #[error("the replay differs from the recording at tick {tick}, {}", match .actor {
        Some(actor) => format!("first in actor {actor}"),
        None => "in no actor but in the phase, the rolls or the calls to the game".to_owned(),
    })]
    Diverged {
        /// The first tick that differs.
        tick: Tick,
        /// The first actor that differs on it, if one does.
        actor: Option<ActorId>,
    },
    /// A checksum is wrong, or the content is impossible.
    #[error("the recording is damaged: {0}")]
    Damaged(&'static str),
    /// It is this instead of a recording.
    #[error("this is {0}, not a recording")]
    WrongKind(&'static str),
    /// It has a version of the format that this release does not know.
    #[error("the recording has format version {0}: it is damaged, or needs a later Spellwire")]
    Version(u8),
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
