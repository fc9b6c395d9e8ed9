//! Recording a world, and playing it again.
//!
//! A recording holds the rules, the world as it began, every call that changed it, and every
//! answer that the game's [`Extensions`](crate::Extensions) and [`Space`](crate::Space) gave. So
//! it plays without the game, and it carries hashes by which the release that made it verifies each
//! tick.
//!
//! ```
//! use std::fs::File;
//!
//! use spellwire::record::Replay;
//! use spellwire::{ActorSpec, Seed, World};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("match.rec");
//! let mut world = World::new("attributes.Luck = 'random(1, 20)'".parse()?, Seed(7));
//! world.record(File::create(&path)?)?;
//! world.spawn(ActorSpec::new())?;
//! world.step().for_each(drop);
//! world.stop_recording()?;
//!
//! let mut replay = Replay::open(File::open(&path)?)?;
//! while replay.step()? {}
//! assert_eq!(replay.world().state_hash(), world.state_hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod entry;
mod error;
mod frame;
mod input;
mod recorder;
mod replay;
mod tape;

pub(crate) use entry::Reply;
#[cfg(test)]
pub(super) use entry::{Entry, Start};
pub use error::ReplayError;
pub use frame::MAX_FRAME_BYTES;
pub(crate) use input::Input;
pub use replay::Replay;
pub(crate) use tape::Tape;
