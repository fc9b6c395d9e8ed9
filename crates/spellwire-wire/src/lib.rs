//! Bit archives, presence masks and package maps. This crate knows nothing of the game.
//!
//! # One routine per type
//!
//! A type describes its bits once, in [`Wire::wire`]. The same routine writes, reads and
//! measures, so the two directions cannot drift apart. Bad bits give a [`WireError`], never a
//! panic, and the bytes are the same on every platform.
//!
//! ```
//! use spellwire_wire::{Archive, Wire, WireError};
//!
//! #[derive(Clone, Debug, Default, PartialEq)]
//! struct Footstep {
//!     surface: u32,
//!     position: [f64; 3],
//! }
//!
//! impl Wire for Footstep {
//!     fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
//!         archive.below(&mut self.surface, 6)?;
//!         archive.vector(&mut self.position, 0.25)
//!     }
//! }
//!
//! let mut step = Footstep { surface: 4, position: [1.0, -2.5, 0.0] };
//! let bytes = step.to_bytes()?;
//! assert_eq!(step.measure()?, 24);
//! assert_eq!(Footstep::from_bytes(&bytes)?, step);
//! assert_eq!(Footstep::from_bytes(&bytes[..2]), Err(WireError::Truncated));
//! # Ok::<(), WireError>(())
//! ```
//!
//! # Optional fields
//!
//! [`Archive::masked`] puts a presence mask ahead of a list of fields. The mask has one bit for
//! each field in the list, so a new field cannot be left out of it. See [`Fields`].
//!
//! # References
//!
//! A [`PackageMap`] turns actors or names into small indices and back.

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types)]

mod archive;
mod error;
mod mask;
mod message;
mod package_map;

pub use archive::{Archive, Measurer, Reader, Writer};
pub use error::WireError;
pub use mask::Fields;
pub use message::Wire;
pub use package_map::{NetIndex, PackageMap};
