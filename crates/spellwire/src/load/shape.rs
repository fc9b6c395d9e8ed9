//! The keys of each table in a rules file. Those of steps are [the language's](crate::lang::step).

pub(super) mod ability;
pub(super) mod effect;
pub(super) mod reuse;
pub(super) mod ruleset;
pub(super) mod scenario;
pub(super) mod space;
