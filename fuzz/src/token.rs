//! Join tokens. Each is signed first, so that changes reach what it claims.

use std::time::{Duration, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::hmac;
use spellwire_udp::{JoinKey, MatchId};

const SECRET: &[u8] = &[b'k'; 32];

/// No text is admitted unsigned, and no signed claim both by a named match and by another server.
pub fn tokens(data: &[u8]) {
    let (text, now) = (
        String::from_utf8_lossy(data),
        UNIX_EPOCH + Duration::from_secs(1),
    );
    let unnamed = JoinKey::new(SECRET).expect("it is long enough");
    let named = |id: &str| id.parse::<MatchId>().map(|id| unnamed.for_match(id));
    let keys = [Ok(unnamed.clone()), named("duel-81"), named("duel-8")]
        .map(|key| key.expect("it is an id"));
    if let Ok(key) = named(&text) {
        let token = key.sign(spellwire_net::PlayerId(7), now + Duration::from_secs(1));
        assert_eq!(key.verify(&token, now), Ok(spellwire_net::PlayerId(7)));
    }
    let signature = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, SECRET), data);
    let signed = URL_SAFE_NO_PAD.encode([data, signature.as_ref()].concat());
    let admissions = |token: &str| {
        keys.iter()
            .filter(|key| key.verify(token, now).is_ok())
            .count()
    };
    assert_eq!(admissions(&text), 0);
    assert!(admissions(&signed) <= 1);
}
