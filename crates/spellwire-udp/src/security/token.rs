//! Signed, expiring join tokens.
//!
//! A token is 49 bytes in URL-safe Base64 without padding: the version (1), the
//! player and the expiry in Unix seconds as big-endian `u64`s, and the
//! HMAC-SHA-256 of those 17 bytes.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::hmac;
use spellwire_net::PlayerId;

use crate::SetupError;
use crate::limits::MIN_KEY_BYTES;

const VERSION: u8 = 1;
const CLAIM_BYTES: usize = 17;
const SIGNATURE_BYTES: usize = 32;

/// The secret that a server shares with whatever hands out its join tokens.
///
/// ```
/// use std::time::{Duration, SystemTime};
/// use spellwire_net::PlayerId;
/// use spellwire_udp::{JoinKey, TokenError};
///
/// let key = JoinKey::new(b"thirty-two or more random bytes!")?;
/// let now = SystemTime::now();
/// let token = key.sign(PlayerId(7), now + Duration::from_secs(60));
/// assert_eq!(key.verify(&token, now), Ok(PlayerId(7)));
/// assert_eq!(key.verify(&token, now + Duration::from_secs(61)), Err(TokenError::Expired));
/// # Ok::<(), spellwire_udp::SetupError>(())
/// ```
#[derive(Clone, Debug)]
pub struct JoinKey(hmac::Key);

/// Why a join token was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TokenError {
    /// The client gave none.
    #[error("this server needs a join token")]
    Missing,
    /// It is cut short, or is not a token.
    #[error("the join token is malformed")]
    Malformed,
    /// It has a format that this server does not know.
    #[error("the join token has version {0}, and this server reads version {VERSION}")]
    Version(u8),
    /// It was changed, or signed with another key.
    #[error("the join token was not signed with this server's key")]
    Signature,
    /// Its time is up.
    #[error("the join token has expired")]
    Expired,
}

impl JoinKey {
    /// A key from random bytes.
    ///
    /// # Errors
    ///
    /// If there are fewer than [`MIN_KEY_BYTES`].
    pub fn new(secret: &[u8]) -> Result<Self, SetupError> {
        if secret.len() < MIN_KEY_BYTES {
            return Err(SetupError::KeyTooShort(secret.len()));
        }
        Ok(Self(hmac::Key::new(hmac::HMAC_SHA256, secret)))
    }

    /// A token that lets `player` join, and join again, until `expires`.
    pub fn sign(&self, player: PlayerId, expires: SystemTime) -> String {
        let mut token = vec![VERSION];
        token.extend(player.0.to_be_bytes());
        token.extend(unix_seconds(expires).to_be_bytes());
        let signature = hmac::sign(&self.0, &token);
        token.extend(signature.as_ref());
        URL_SAFE_NO_PAD.encode(token)
    }

    /// The player whom `token` lets in at `now`.
    ///
    /// # Errors
    ///
    /// If this key did not sign the token, or it has expired.
    pub fn verify(&self, token: &str, now: SystemTime) -> Result<PlayerId, TokenError> {
        let token = URL_SAFE_NO_PAD.decode(token.trim());
        let token = token.map_err(|_| TokenError::Malformed)?;
        match token.first() {
            None => return Err(TokenError::Missing),
            Some(&VERSION) if token.len() == CLAIM_BYTES + SIGNATURE_BYTES => {}
            Some(&version)
                if version != VERSION && token.len() >= CLAIM_BYTES + SIGNATURE_BYTES =>
            {
                return Err(TokenError::Version(version));
            }
            Some(_) => return Err(TokenError::Malformed),
        }
        let (claim, signature) = token.split_at(CLAIM_BYTES);
        hmac::verify(&self.0, claim, signature).map_err(|_| TokenError::Signature)?;
        let number = |at: usize| u64::from_be_bytes(std::array::from_fn(|i| claim[at + i]));
        if unix_seconds(now) >= number(9) {
            return Err(TokenError::Expired);
        }
        Ok(PlayerId(number(1)))
    }
}

fn unix_seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |t| t.as_secs())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn key() -> JoinKey {
        JoinKey::new(&[b'k'; 32]).unwrap()
    }

    fn token() -> String {
        key().sign(PlayerId(7), UNIX_EPOCH + Duration::from_secs(2_000_000_000))
    }

    /// Other languages make these tokens from the documented layout.
    #[test]
    fn the_layout_is_fixed() {
        assert_eq!(
            token(),
            "AQAAAAAAAAAHAAAAAHc1lADABok8QXGI3S1hJZkpktGETX7rLjDtYnudcQsxOpqngQ"
        );
    }

    #[test]
    fn a_token_with_any_byte_changed_or_cut_is_refused() {
        let bytes = URL_SAFE_NO_PAD.decode(token()).unwrap();
        let verify = |bytes: &[u8]| key().verify(&URL_SAFE_NO_PAD.encode(bytes), UNIX_EPOCH);
        assert_eq!(verify(&bytes), Ok(PlayerId(7)));
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 4;
            assert!(verify(&changed).is_err());
            assert!(verify(&bytes[..index]).is_err());
        }
    }
}
