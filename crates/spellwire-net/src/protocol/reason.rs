//! Why a connection ended.

use spellwire_wire::{Archive, WireError};

/// Why a connection was refused or ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DisconnectReason {
    /// The client left of its own accord.
    #[error("the client left")]
    Left,
    /// The two ends speak different versions of the protocol.
    #[error("the server speaks protocol version {server}, and the client {client}")]
    ProtocolVersion {
        /// The server's version.
        server: u16,
        /// The client's version.
        client: u16,
    },
    /// The two ends loaded different rules.
    #[error("the rules differ: the server's hash is {server:016x}, the client's {client:016x}")]
    DifferentRules {
        /// The hash of the server's rules.
        server: u64,
        /// The hash of the client's rules.
        client: u64,
    },
    /// The server has as many clients as it takes.
    #[error("the server is full")]
    ServerFull,
    /// The server is stopping.
    #[error("the server stopped")]
    ServerStopped,
    /// The same player connected again.
    #[error("the player connected again from elsewhere")]
    Replaced,
    /// Nothing was heard for too long, or the transport failed.
    #[error("the connection timed out")]
    TimedOut,
    /// The client sent more packets or commands than are allowed.
    #[error("the client sent too much")]
    Flood,
    /// The client stamped a command or an input far in the future.
    #[error("the client's clock ran far ahead of the server's")]
    ClockAhead,
    /// The client fell too far behind what it was sent.
    #[error("the client could not keep up")]
    TooSlow,
    /// A packet made no sense; the text says why.
    #[error("a packet was malformed: {}", .0.escape_debug())]
    Malformed(String),
    /// The game sent the client away; the text says why.
    #[error("the game ended the connection: {}", .0.escape_debug())]
    Kicked(String),
}

impl DisconnectReason {
    /// The most bytes of a reason's text that travel.
    pub const MAX_TEXT_BYTES: usize = 256;

    /// Each kind at the position of its code. New kinds go at the end.
    const KINDS: [Self; 12] = [
        Self::Left,
        Self::ProtocolVersion {
            server: 0,
            client: 0,
        },
        Self::DifferentRules {
            server: 0,
            client: 0,
        },
        Self::ServerFull,
        Self::ServerStopped,
        Self::Replaced,
        Self::TimedOut,
        Self::Flood,
        Self::ClockAhead,
        Self::TooSlow,
        Self::Malformed(String::new()),
        Self::Kicked(String::new()),
    ];

    pub(crate) fn read(archive: &mut impl Archive) -> Result<Self, WireError> {
        let mut reason = Self::Left;
        reason.wire(archive)?;
        Ok(reason)
    }

    pub(crate) fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        crate::protocol::codec::variant(archive, self, &Self::KINDS, 64)?;
        match self {
            Self::ProtocolVersion { server, client } => {
                archive.varint(server)?;
                archive.varint(client)
            }
            Self::DifferentRules { server, client } => {
                archive.bits(server, 64)?;
                archive.bits(client, 64)
            }
            Self::Malformed(text) | Self::Kicked(text) => {
                text.truncate(text.floor_char_boundary(Self::MAX_TEXT_BYTES));
                archive.text(text, Self::MAX_TEXT_BYTES)
            }
            Self::Left
            | Self::ServerFull
            | Self::ServerStopped
            | Self::Replaced
            | Self::TimedOut
            | Self::Flood
            | Self::ClockAhead
            | Self::TooSlow => Ok(()),
        }
    }
}

impl From<WireError> for DisconnectReason {
    fn from(error: WireError) -> Self {
        Self::Malformed(error.to_string())
    }
}
