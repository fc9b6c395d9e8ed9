//! The bounds on connections and on joining. Those on packets are in [`spellwire_net::limits`].

use std::time::Duration;

/// The most connections of one server, admitted or not. Any more are refused.
pub const MAX_CONNECTIONS: usize = 16_384;
/// The longest join token that a client can present.
pub const MAX_TOKEN_BYTES: usize = 512;
/// The longest id of a match. Any name of a Kubernetes object fits.
pub const MAX_MATCH_ID_BYTES: usize = 253;
/// The shortest secret of a join key.
pub const MIN_KEY_BYTES: usize = 32;
/// How long a client keeps dialling.
pub const JOIN_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a connection outlasts silence, even if the server or the client would wait longer.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
