//! Spellwire's authoritative server and predicting client, without sockets.

#![forbid(unsafe_code)]

mod cast;
mod link;

pub use cast::{CastBroadcast, CastInfo, Nameplate, Nameplates};
pub use link::{Conditions, ConditionsError, Link};
