//! Signed, expiring join tokens.
//!
//! A token is these bytes in URL-safe Base64 without padding: the version, the
//! player and the expiry in Unix seconds as big-endian `u64`s, in version 2 the
//! match's id, and the HMAC-SHA-256 of all that.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::hmac;
use spellwire_net::PlayerId;

use crate::limits::MIN_KEY_BYTES;
use crate::{MatchId, SetupError};

/// The version of a token that names no match, and of one that does.
const UNNAMED: u8 = 1;
const NAMED: u8 = 2;
/// The version, the player and the expiry.
const HEAD_BYTES: usize = 17;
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
pub struct JoinKey {
    secret: hmac::Key,
    match_id: Option<MatchId>,
}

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
    #[error("the join token has version {0}, and this server reads versions up to {NAMED}")]
    Version(u8),
    /// It was changed, or signed with another key.
    #[error("the join token was not signed with this server's key")]
    Signature,
    /// Its time is up.
    #[error("the join token has expired")]
    Expired,
    /// It names a match that this server does not host.
    #[error("the join token is for another match")]
    OtherMatch,
    /// It names no match, and this server's has a name.
    #[error("the join token names no match, and this server admits only tokens for its own")]
    NoMatch,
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
        Ok(Self {
            secret: hmac::Key::new(hmac::HMAC_SHA256, secret),
            match_id: None,
        })
    }

    /// The same secret, for one match: it signs tokens that name the match, and verifies no others.
    #[must_use]
    pub fn for_match(&self, id: MatchId) -> Self {
        Self {
            secret: self.secret.clone(),
            match_id: Some(id),
        }
    }

    /// A token that lets `player` join, and join again, until `expires`.
    pub fn sign(&self, player: PlayerId, expires: SystemTime) -> String {
        let name = self.match_name();
        let mut token = vec![if name.is_empty() { UNNAMED } else { NAMED }];
        token.extend(player.0.to_be_bytes());
        token.extend(unix_seconds(expires).to_be_bytes());
        token.extend(name);
        let signature = hmac::sign(&self.secret, &token);
        token.extend(signature.as_ref());
        URL_SAFE_NO_PAD.encode(token)
    }

    /// The player whom `token` lets in at `now`.
    ///
    /// # Errors
    ///
    /// If this key did not sign the token, it has expired, or its match is not this key's.
    pub fn verify(&self, token: &str, now: SystemTime) -> Result<PlayerId, TokenError> {
        let token = URL_SAFE_NO_PAD.decode(token.trim());
        let token = token.map_err(|_| TokenError::Malformed)?;
        let version = *token.first().ok_or(TokenError::Missing)?;
        match (
            version,
            token.len().checked_sub(HEAD_BYTES + SIGNATURE_BYTES),
        ) {
            (UNNAMED, Some(0)) | (NAMED, Some(1..)) => {}
            (UNNAMED | NAMED, _) | (_, None) => return Err(TokenError::Malformed),
            _ => return Err(TokenError::Version(version)),
        }
        let (claim, signature) = token.split_at(token.len() - SIGNATURE_BYTES);
        hmac::verify(&self.secret, claim, signature).map_err(|_| TokenError::Signature)?;
        let number = |at: usize| u64::from_be_bytes(std::array::from_fn(|i| claim[at + i]));
        if unix_seconds(now) >= number(9) {
            return Err(TokenError::Expired);
        }
        match &claim[HEAD_BYTES..] {
            name if name == self.match_name() => Ok(PlayerId(number(1))),
            [] => Err(TokenError::NoMatch),
            _ => Err(TokenError::OtherMatch),
        }
    }

    /// Empty for no match, which no id is.
    fn match_name(&self) -> &[u8] {
        self.match_id
            .as_ref()
            .map_or(&[], |id| id.as_str().as_bytes())
    }
}

fn unix_seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |t| t.as_secs())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::limits::{MAX_MATCH_ID_BYTES, MAX_TOKEN_BYTES};

    /// For player 7 until 2,000,000,000; the second is for the match `duel-81`.
    const VERSION_1: &str = "AQAAAAAAAAAHAAAAAHc1lADABok8QXGI3S1hJZkpktGETX7rLjDtYnudcQsxOpqngQ";
    const VERSION_2: &str =
        "AgAAAAAAAAAHAAAAAHc1lABkdWVsLTgxlX7dLoiSyxNZERBQZyDkhWlI2j69FovdnNLLs6_sPM4";

    fn key() -> JoinKey {
        JoinKey::new(&[b'k'; 32]).unwrap()
    }

    fn key_for(id: &str) -> JoinKey {
        key().for_match(id.parse().unwrap())
    }

    /// Other languages make these tokens from the documented layout.
    #[test]
    fn the_layouts_are_fixed() {
        let expires = UNIX_EPOCH + Duration::from_secs(2_000_000_000);
        assert_eq!(key().sign(PlayerId(7), expires), VERSION_1);
        assert_eq!(key_for("duel-81").sign(PlayerId(7), expires), VERSION_2);
    }

    #[test]
    fn a_token_is_good_only_for_the_match_that_it_names() {
        for (key, token, error) in [
            (key(), VERSION_2, TokenError::OtherMatch),
            (key_for("duel-8"), VERSION_2, TokenError::OtherMatch),
            (key_for("duel-811"), VERSION_2, TokenError::OtherMatch),
            (key_for("duel-81"), VERSION_1, TokenError::NoMatch),
        ] {
            assert_eq!(key.verify(token, UNIX_EPOCH), Err(error));
        }
    }

    #[test]
    fn the_longest_match_id_fits_in_a_token() {
        let longest = "m".repeat(MAX_MATCH_ID_BYTES);
        assert!(key_for(&longest).sign(PlayerId(7), UNIX_EPOCH).len() <= MAX_TOKEN_BYTES);
        for wrong in ["", "a b", "a\n", "é", &(longest + "m")] {
            assert!(wrong.parse::<MatchId>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_token_with_any_byte_changed_or_cut_is_refused() {
        for (key, token) in [(key(), VERSION_1), (key_for("duel-81"), VERSION_2)] {
            let bytes = URL_SAFE_NO_PAD.decode(token).unwrap();
            let verify = |bytes: &[u8]| key.verify(&URL_SAFE_NO_PAD.encode(bytes), UNIX_EPOCH);
            assert_eq!(verify(&bytes), Ok(PlayerId(7)));
            for index in 0..bytes.len() {
                let mut changed = bytes.clone();
                changed[index] ^= 3;
                assert!(verify(&changed).is_err());
                assert!(verify(&bytes[..index]).is_err());
            }
        }
    }
}
