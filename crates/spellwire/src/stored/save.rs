//! Saving and loading a world or one actor, and [reloading](crate::World::reload) the rules.
//!
//! A save refers to the rules by name, so it opens after they have gained, lost or reordered
//! things. Each thing that no longer fits comes back as a [`Misfit`].
//!
//! ```
//! use spellwire::save::Save;
//! use spellwire::{ActorSpec, Rules, Seed, World};
//!
//! let rules: Rules = "attributes = { Health = 100, Luck = 3 }".parse()?;
//! let mut world = World::new(rules.clone(), Seed(7));
//! let hero = world.spawn(ActorSpec::new().with_attribute(rules.attribute("Health")?, 40.0))?;
//! let bytes = world.save().to_bytes()?;
//!
//! let patched: Rules = "attributes = { Armor = 5, Health = 100 }".parse()?;
//! let (world, misfits) = World::load(patched.clone(), &Save::from_bytes(&bytes)?)?;
//! assert_eq!(world.value(hero, patched.attribute("Health")?)?, 40.0);
//! assert_eq!(world.value(hero, patched.attribute("Armor")?)?, 5.0);
//! assert_eq!(misfits[0].name(), "Luck");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actor;
mod file;
mod layout;
mod legend;
mod misfit;
mod reload;
mod snapshot;
mod spelling;
mod translate;
mod world;

use std::fmt;
use std::path::Path;

pub(crate) use actor::SavedActor;
pub(crate) use misfit::Misfits;
pub use misfit::{Misfit, MisfitKind};
pub use reload::ReloadError;
pub(crate) use snapshot::Snapshot;

pub use super::budget::{MAX_GROWTH, MAX_MEMORY};
use super::content::Stored;
pub use super::envelope::MAX_BYTES;
use super::envelope::{self, Format};
pub use super::error::SaveError;
use super::v1;
use crate::Tick;

/// A whole world, from [`World::save`](crate::World::save).
#[derive(Clone)]
pub struct Save(pub(crate) Snapshot);

/// One actor, from [`World::save_actor`](crate::World::save_actor).
#[derive(Clone)]
pub struct ActorSave(pub(crate) SavedActor);

impl Save {
    /// The tick on which it was made.
    pub fn tick(&self) -> Tick {
        self.0.tick
    }
}

impl Stored for Snapshot {
    type V1 = v1::Snapshot;
}

impl Stored for SavedActor {
    type V1 = v1::SavedActor;
}

macro_rules! stored {
    ($($name:ident as $format:expr,)*) => {$(
        impl $name {
            /// Its stored form, which has a version and a checksum and is the same on every
            /// platform.
            ///
            /// # Errors
            /// If it is too large to be read again.
            pub fn to_bytes(&self) -> Result<Vec<u8>, SaveError> {
                envelope::seal($format, &self.0)
            }

            /// Reads the stored form.
            ///
            /// # Errors
            /// If the bytes are something else, damaged, too large, or of a later version.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
                envelope::open($format, bytes).map(Self)
            }

            /// Writes a file atomically: after a crash it has its old content or the new.
            ///
            /// # Errors
            /// If the file cannot be written, or the save is too large to be read again. The
            /// file is then as it was.
            pub fn write(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
                file::write(path.as_ref(), &self.to_bytes()?)
            }

            /// Reads a file.
            ///
            /// # Errors
            /// If the file cannot be read, and as [`from_bytes`](Self::from_bytes).
            pub fn read(path: impl AsRef<Path>) -> Result<Self, SaveError> {
                Self::from_bytes(&file::read(path.as_ref())?)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

stored! {
    Save as Format::World,
    ActorSave as Format::Actor,
}
