//! From text to checked rules.

/// Where a ruleset came from.
pub(crate) struct Origin {
    pub hash: u64,
}
