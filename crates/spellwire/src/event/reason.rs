//! Why the rules refuse an application or an activation.

use super::{EventType, WHYS};

/// Why an application was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refusal {
    /// The target is immune.
    Blocked,
    /// `apply_if` was false, or `remove_if` true.
    Condition,
    /// The duration or the period was not above zero.
    Duration,
    /// The stack was full.
    Overflow,
}

impl Refusal {
    /// Every reason, in the order of testing.
    pub const ALL: &[Self] = &[
        Self::Blocked,
        Self::Condition,
        Self::Duration,
        Self::Overflow,
    ];

    /// Its name in a scenario.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Condition => "condition",
            Self::Duration => "duration",
            Self::Overflow => "overflow",
        }
    }
}

/// Why an activation was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rejection {
    /// The actor does not have the ability.
    NotGranted,
    /// A player may not ask for it.
    NotAllowed,
    /// It is running.
    AlreadyActive,
    /// Another running ability blocks it.
    Blocked,
    /// `activate_if` was false, or `cancel_if` true.
    Condition,
    /// It has no charge, or the global cooldown runs.
    Cooldown,
    /// The actor cannot pay.
    Cost,
    /// The actor runs too many abilities, or the world is at its [limit](crate::limits) of memory.
    Limit,
    /// The target data would fail. Only a [`Denial`](crate::Denial) has this: the ability would
    /// start, and be cancelled before it pays.
    Target,
}

impl Rejection {
    /// Every reason of a `Rejected` event, in the order of testing.
    pub const ALL: &[Self] = &[
        Self::NotGranted,
        Self::NotAllowed,
        Self::AlreadyActive,
        Self::Limit,
        Self::Blocked,
        Self::Condition,
        Self::Cooldown,
        Self::Cost,
    ];

    /// Its name in a scenario.
    pub const fn name(self) -> &'static str {
        match self {
            Self::NotGranted => "not_granted",
            Self::NotAllowed => "not_allowed",
            Self::AlreadyActive => "already_active",
            Self::Blocked => "blocked",
            Self::Condition => "condition",
            Self::Cooldown => "cooldown",
            Self::Cost => "cost",
            Self::Limit => "limit",
            Self::Target => "target",
        }
    }
}

impl EventType {
    /// The name of the reason at a position among those that events of this type can have. A name
    /// may come more than once.
    pub(crate) const fn reason_at(self, mut position: usize) -> Option<&'static str> {
        if matches!(self, Self::Refused) && position < Refusal::ALL.len() {
            return Some(Refusal::ALL[position].name());
        } else if matches!(self, Self::Rejected) && position < Rejection::ALL.len() {
            return Some(Rejection::ALL[position].name());
        }
        let mut at = 0;
        while matches!(self, Self::Cancelled) && at < WHYS.len() {
            match (WHYS[at].cancels(), position) {
                (true, 0) => return Some(WHYS[at].name()),
                (true, _) => position -= 1,
                (false, _) => {}
            }
            at += 1;
        }
        None
    }
}
