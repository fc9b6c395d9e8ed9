//! What can go wrong before the first packet.

use std::io;
use std::net::SocketAddr;

use crate::limits::{MAX_MATCH_ID_BYTES, MAX_TOKEN_BYTES, MIN_KEY_BYTES};

/// Why a server or a client could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The system refused the socket.
    #[error("cannot open a UDP socket for {address}")]
    #[non_exhaustive]
    Socket {
        /// The address to listen on, or to reach.
        address: SocketAddr,
        /// The system's answer.
        source: io::Error,
    },
    /// A server that others can reach must have a certificate and a join key.
    #[error("{0} is not a loopback address, so the server needs a certificate and a join key")]
    Unsecured(SocketAddr),
    /// [`Trust::loopback`](crate::Trust::loopback) was used for a server elsewhere.
    #[error("{0} is not a loopback address, so the server's certificate must be verified")]
    Unverified(SocketAddr),
    /// A certificate, its private key or the name to check it against is unusable.
    #[error("{0}")]
    Certificate(String),
    /// The secret of a join key has this many bytes, which is too few.
    #[error("a join key needs at least {MIN_KEY_BYTES} bytes, and this has {0}")]
    KeyTooShort(usize),
    /// A join token has this many bytes, which is too many.
    #[error("a join token has at most {MAX_TOKEN_BYTES} bytes, and this has {0}")]
    TokenTooLong(usize),
    /// The text cannot be a [`MatchId`](crate::MatchId).
    #[error(
        "a match's id is 1 to {MAX_MATCH_ID_BYTES} ASCII letters, digits and signs, without spaces"
    )]
    MatchId,
    /// QUIC cannot dial that address.
    #[error("cannot dial: {0}")]
    Dial(String),
    /// The client's settings make no sense.
    #[error(transparent)]
    Config(#[from] spellwire_net::ConfigError),
}

impl SetupError {
    pub(crate) fn certificate(what: &str, cause: impl std::fmt::Display) -> Self {
        Self::Certificate(format!("{what}: {cause}"))
    }
}
