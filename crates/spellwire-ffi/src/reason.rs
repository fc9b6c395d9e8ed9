//! Why something was refused, cancelled or disconnected, as one number.

use spellwire::{Refusal, Rejection, Why};
use spellwire_net::DisconnectReason;

use crate::{Ids, SwId};

/// Why an ability, an effect or a connection was refused or ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SwReason {
    /// There is no reason.
    #[default]
    None = 0,
    /// A reason that this header has no name for.
    Other = 1,
    /// The actor does not have the ability.
    NotGranted = 2,
    /// A player may not ask for the ability.
    NotAllowed = 3,
    /// The ability is running.
    AlreadyActive = 4,
    /// Another running ability, the cause, blocks it; or the target is immune to the effect.
    Blocked = 5,
    /// A condition failed that has a `message`.
    Message = 6,
    /// The actor has a tag, the cause, against it.
    HasTag = 7,
    /// The actor lacks a tag, the cause.
    LacksTag = 8,
    /// Another condition failed.
    Condition = 9,
    /// The ability has no charge.
    Cooldown = 10,
    /// The global cooldown runs.
    GlobalCooldown = 11,
    /// The actor has too little of an attribute, the cause.
    Cost = 12,
    /// The target data lacks an actor or a point.
    NoTarget = 13,
    /// The target has gone, or the player cannot see it.
    TargetGone = 14,
    /// The target is of the wrong team.
    WrongTeam = 15,
    /// The target is too far away.
    OutOfRange = 16,
    /// The target fails a `where` that has a `message`.
    TargetMessage = 17,
    /// The target has a tag, the cause, against it.
    TargetHasTag = 18,
    /// The target lacks a tag, the cause.
    TargetLacksTag = 19,
    /// The target fails `where` in another way.
    TargetCondition = 20,
    /// The target fails the game's own check.
    TargetCheck = 21,
    /// A task's `timeout` ran out.
    Timeout = 22,
    /// Something broke the ability off.
    Interrupted = 23,
    /// A cancel command asked for it.
    Requested = 24,
    /// A new activation took its place.
    Restarted = 25,
    /// Its actor was despawned.
    Despawned = 26,
    /// It does not fit the new rules.
    Reloaded = 27,
    /// One of the limits was reached.
    Limit = 28,
    /// The effect's duration or period was not above zero.
    Duration = 29,
    /// The effect's stack was full.
    Overflow = 30,
    /// The client left of its own accord.
    Left = 31,
    /// The two ends speak different versions of the protocol.
    ProtocolVersion = 32,
    /// The two ends loaded different rules.
    DifferentRules = 33,
    /// The server takes no more clients.
    ServerFull = 34,
    /// The server is stopping.
    ServerStopped = 35,
    /// The same player connected again.
    Replaced = 36,
    /// Nothing was heard for too long, or the transport failed.
    TimedOut = 37,
    /// The client sent too much.
    Flood = 38,
    /// The client's clock is far ahead.
    ClockAhead = 39,
    /// The client fell too far behind.
    TooSlow = 40,
    /// A packet made no sense.
    Malformed = 41,
    /// The server sent the client away.
    Kicked = 42,
}

macro_rules! reasons {
    ($($type:ident: $($same:ident)* $(, $from:ident => $to:ident)*;)*) => {$(
        impl From<&$type> for SwReason {
            fn from(reason: &$type) -> Self {
                match reason {
                    $($type::$same { .. } => Self::$same,)*
                    $($type::$from { .. } => Self::$to,)*
                    _ => Self::Other,
                }
            }
        }
    )*};
}

reasons! {
    Why: NotGranted NotAllowed AlreadyActive Message HasTag LacksTag Condition Cooldown
        GlobalCooldown Cost NoTarget TargetGone WrongTeam OutOfRange TargetMessage TargetHasTag
        TargetLacksTag TargetCondition TargetCheck Timeout Interrupted Requested Restarted Despawned
        Reloaded Limit, BlockedBy => Blocked;
    Rejection: NotGranted NotAllowed AlreadyActive Blocked Condition Cooldown Cost Limit,
        Target => TargetCondition;
    Refusal: Blocked Condition Duration Overflow;
    DisconnectReason: Left ProtocolVersion DifferentRules ServerFull ServerStopped Replaced TimedOut
        Flood ClockAhead TooSlow Malformed Kicked;
}

/// The ability, tag or attribute that a reason names.
pub(crate) fn cause_of(why: Why, ids: &Ids) -> SwId {
    match why {
        Why::BlockedBy(ability) => ids.write(ability),
        Why::Cost(attribute) => ids.write(attribute),
        Why::HasTag(tag)
        | Why::LacksTag(tag)
        | Why::TargetHasTag(tag)
        | Why::TargetLacksTag(tag) => ids.write(tag),
        _ => 0,
    }
}
