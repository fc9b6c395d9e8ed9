//! Spellwire's C interface. `bindings/c/spellwire.h` and the lowest layer of the C# library are
//! generated from this crate, and the manual's page on C explains how to use them.
//!
//! # Safety
//!
//! Every function has the same contract. A pointer is null, or points at as much as its type and
//! its count say. A string ends with a zero. A handle has not been destroyed, and only one thread
//! at a time uses it, unless it is an [`SwRules`]. A callback returns normally.

#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every function is an unsafe one, under the contract above"
)]

mod client;
mod error;
mod event;
mod extension;
mod id;
mod loader;
mod memory;
mod quic;
mod reason;
mod rules;
mod server;
mod space;
mod spec;
mod world;

pub use self::{
    client::*, error::*, event::*, extension::*, id::*, loader::*, memory::*, quic::*, reason::*,
    rules::*, server::*, space::*, spec::*, world::*,
};

/// The version of this header: the major number times 1,000,000, plus the minor times 1,000, plus
/// the patch.
pub const SW_VERSION: u32 = 2000;

/// The version of the library, in the form of `SW_VERSION`. It must not be older than the header.
#[unsafe(no_mangle)]
pub extern "C" fn sw_version() -> u32 {
    SW_VERSION
}
