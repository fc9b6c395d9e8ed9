//! How a server proves who it is, and whom it lets in.

mod certificate;
mod match_id;
mod token;
mod trust;

use std::net::SocketAddr;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;

pub use certificate::Certificate;
pub use match_id::{MatchId, PendingMatch};
pub use token::{JoinKey, TokenError};
pub use trust::Trust;

use crate::SetupError;

/// Names the transport's protocol and its version in the TLS handshake.
const PROTOCOL: &[u8] = b"spellwire/1";

/// A server's certificate, and the key that its join tokens are signed with.
#[derive(Clone, Debug)]
pub struct Security {
    pub(crate) certificate: Certificate,
    pub(crate) key: Option<JoinKey>,
    pub(crate) pending: Option<PendingMatch>,
    reach: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reach {
    Loopback,
    Anywhere,
}

impl Security {
    /// Admits only the holders of a token from `key`. For any address.
    pub fn tokens(certificate: Certificate, key: JoinKey) -> Self {
        Self {
            certificate,
            key: Some(key),
            pending: None,
            reach: Reach::Anywhere,
        }
    }

    /// Admits anyone, and therefore only works on a loopback address.
    pub fn loopback(certificate: Certificate) -> Self {
        Self {
            certificate,
            key: None,
            pending: None,
            reach: Reach::Loopback,
        }
    }

    /// Admits anyone who can reach the address: for a game among friends on one network.
    pub fn open_to_anyone(certificate: Certificate) -> Self {
        Self {
            certificate,
            key: None,
            pending: None,
            reach: Reach::Anywhere,
        }
    }

    /// Answers nobody until `pending` is [opened](PendingMatch::open), and from then on takes
    /// only that match's tokens. A client that comes early keeps dialling.
    #[must_use]
    pub fn awaiting(mut self, pending: &PendingMatch) -> Self {
        self.pending = Some(pending.clone());
        self
    }

    pub(crate) fn check(&self, address: SocketAddr) -> Result<(), SetupError> {
        if self.reach == Reach::Loopback && !is_loopback(address) {
            return Err(SetupError::Unsecured(address));
        }
        Ok(())
    }
}

fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}

/// rustls deprecates `ring` for its lack of post-quantum key exchange, which
/// would add packets to a handshake that has to survive bad links.
#[allow(deprecated)]
fn provider() -> Arc<CryptoProvider> {
    use rustls::crypto::ring::{cipher_suite, default_provider, kx_group};
    // The defaults begin with P-384, whose handshakes take many times as long.
    Arc::new(CryptoProvider {
        kx_groups: vec![kx_group::X25519, kx_group::SECP256R1],
        cipher_suites: vec![
            cipher_suite::TLS13_AES_128_GCM_SHA256,
            cipher_suite::TLS13_CHACHA20_POLY1305_SHA256,
        ],
        ..default_provider()
    })
}
