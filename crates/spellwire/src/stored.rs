//! What outlives a release: saved worlds, saved actors and recordings.
//!
//! Version 2, which is written now, is the live types with their fields and variants named, in
//! MessagePack. So their order is free, and:
//!
//! - A new field needs `#[serde(default)]`, with a default that means what earlier files meant.
//!   In a tuple variant it goes last.
//! - A new variant needs nothing.
//! - A renamed field or variant keeps its stored name with `#[serde(rename = "old")]`.
//! - `flatten`, `untagged` and `Option<Option<_>>` cannot be stored.
//!
//! Version 1 is read through the frozen types in [`v1`]. A change that would lose any part of a
//! file of either version fails a test: here for version 1, and in `tests/save/samples.rs`.

mod budget;
mod content;
mod envelope;
mod error;
mod meter;
pub mod record;
pub mod save;
mod v1;
