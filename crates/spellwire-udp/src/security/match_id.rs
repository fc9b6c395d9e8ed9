//! The name of a match, as join tokens and servers give it.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use crate::SetupError;
use crate::limits::MAX_MATCH_ID_BYTES;

/// Tells one match from every other under the same [`JoinKey`](crate::JoinKey).
///
/// It is 1 to [`MAX_MATCH_ID_BYTES`] visible ASCII characters, and is compared exactly.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MatchId(Arc<str>);

impl MatchId {
    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for MatchId {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let fits = (1..=MAX_MATCH_ID_BYTES).contains(&text.len());
        if !fits || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(SetupError::MatchId);
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The match of a server that listens before it knows which one it will host.
/// See [`Security::awaiting`](crate::Security::awaiting). Clones share one match.
#[derive(Clone, Debug, Default)]
pub struct PendingMatch(Arc<OnceLock<MatchId>>);

impl PendingMatch {
    /// A match that has no name yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the match, and so lets its players in. Only the first call counts.
    pub fn open(&self, id: MatchId) {
        self.0.get_or_init(|| id);
    }

    pub(crate) fn id(&self) -> Option<&MatchId> {
        self.0.get()
    }
}
