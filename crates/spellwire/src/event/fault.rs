//! What the rules asked for and could not have.

use std::fmt;

/// What an `error` event reports. Its message names the formula, effect or ability.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(crate) kind: FaultKind,
    pub(crate) message: String,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// A formula's result was infinite or not a number, or a period was not above zero.
    BadValue,
    /// The game applied an effect without one of its parameters.
    MissingParameter,
    /// A step's place was missing: it had no point, or no such actor.
    NoCentre,
    /// Live formulas kept changing each other.
    NeverRests,
    /// A chain, a loop or an actor went past one of the [limits](crate::limits).
    Limit,
}

impl Fault {
    /// What kind of fault it is.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
