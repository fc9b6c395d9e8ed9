//! What a listener or a dialer reports.

use std::fmt;
use std::ops::Deref;

use bytes::Bytes;
use spellwire_net::{DisconnectReason, PlayerId};

use super::MAX_DATAGRAM_BYTES;

/// One connection of a listener or a dialer. It is never used again for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub(crate) u64);

impl PeerId {
    /// Its number. Each listener and each dialer counts from 1.
    pub fn get(self) -> u64 {
        self.0
    }
}

impl fmt::Display for PeerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Something that happened to a connection.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// The server has admitted the client, and datagrams can flow.
    Connected {
        /// The connection.
        peer: PeerId,
        /// On a server that takes join tokens, whom the token names.
        player: Option<PlayerId>,
    },
    /// A datagram arrived, intact and for the first time, but perhaps out of order.
    Datagram {
        /// The connection.
        peer: PeerId,
        /// What the other side sent.
        bytes: Datagram,
    },
    /// The connection is over, other than by this side's `close`. A listener
    /// reports this only for clients that it has admitted.
    Disconnected {
        /// The connection.
        peer: PeerId,
        /// What ended it.
        reason: CloseReason,
    },
}

impl Event {
    /// The connection that it happened to.
    pub fn peer(&self) -> PeerId {
        match *self {
            Self::Connected { peer, .. }
            | Self::Datagram { peer, .. }
            | Self::Disconnected { peer, .. } => peer,
        }
    }
}

/// The bytes of a datagram.
#[derive(Clone, Debug)]
pub struct Datagram(pub(super) Bytes);

impl Deref for Datagram {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// Why QUIC could not connect, or what ended its connection.
///
/// It says more than the client's [`DisconnectReason`](spellwire_net::DisconnectReason) when the
/// trouble lies beneath Spellwire's own protocol.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CloseReason {
    /// The other side said goodbye.
    #[error("the other side closed the connection")]
    Closed,
    /// One side refused the other or threw it out, for this reason.
    #[error("{0}")]
    Refused(String),
    /// The other side fell silent, or never answered.
    #[error("timed out")]
    TimedOut,
    /// The server's machine says that nothing listens on that port.
    #[error("no server is listening there")]
    Unreachable,
    /// TLS or QUIC failed, as when the server's certificate cannot be verified.
    #[error("{0}")]
    Failed(String),
}

impl CloseReason {
    /// What to tell a [`Client`](spellwire_net::Client) whose connection ended for this reason.
    pub fn on_client(&self) -> DisconnectReason {
        match self {
            Self::Closed => DisconnectReason::ServerStopped,
            Self::Refused(why) => DisconnectReason::Kicked(why.clone()),
            Self::TimedOut | Self::Unreachable | Self::Failed(_) => DisconnectReason::TimedOut,
        }
    }

    /// What to tell a [`Server`](spellwire_net::Server) that lost a client for this reason.
    pub fn on_server(&self) -> DisconnectReason {
        match self {
            Self::Closed => DisconnectReason::Left,
            Self::Refused(_) | Self::TimedOut | Self::Unreachable | Self::Failed(_) => {
                DisconnectReason::TimedOut
            }
        }
    }
}

/// Why a datagram was not queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// The connection has not begun, is over, or takes no datagrams.
    #[error("that peer is not connected")]
    NotConnected,
    /// The datagram has this many bytes, which is too many.
    #[error("a datagram has at most {MAX_DATAGRAM_BYTES} bytes, and this has {0}")]
    TooLarge(usize),
}
