//! Spellwire's transport: encrypted QUIC datagrams over UDP.

mod error;
mod security;
pub mod transport;

pub use error::SetupError;
pub use security::{Certificate, JoinKey, PlayerId, Security, TokenError, Trust};
