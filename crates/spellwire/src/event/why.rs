//! Exactly why an ability does not start, or does not finish.

use std::fmt::{self, Display};

use crate::formula::{Expr, Unary, Who, truth};
use crate::vm::Formula;
use crate::{AbilityId, ActorId, AttributeId, Reading, Rules, TagId, View};

/// The `message` that a designer gave a condition. [`Rules::message`] has its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MessageId(u32);

impl Rules {
    /// The text of a condition's `message`. It is empty for an id of other rules.
    pub fn message(&self, id: MessageId) -> &str {
        self.plan().messages.get(id.0 as usize).map_or("", |it| it)
    }
}

macro_rules! whys {
    ($(
        $(#[$doc:meta])*
        $variant:ident $(($subject:ident: $id:ident))? = $name:literal, cancels: $cancels:literal, $text:literal;
    )*) => {
        /// Exactly why an ability was refused or cancelled, for a game to word in its own language.
        ///
        /// [`Event::why`](crate::Event::why) and [`Denial::why`](crate::Denial::why) give it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Why {
            $($(#[$doc])* $variant $(($id))?,)*
        }

        /// Each variant of [`Why`] once, in the order of the wire.
        pub const WHYS: &[Why] = &[$(Why::$variant $(($id(0)))?),*];

        impl Why {
            /// Its name in a scenario, such as `out_of_range`. Several variants may share one.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $name,)*
                }
            }

            /// Whether it can be the reason of a cancellation.
            pub(crate) const fn cancels(self) -> bool {
                match self {
                    $(Self::$variant { .. } => $cancels,)*
                }
            }

            /// A few words of English for a player, such as `Not enough Mana`.
            pub fn display(self, rules: &Rules) -> impl Display + '_ {
                fmt::from_fn(move |f| match self {
                    $(Self::$variant $(($subject))? => write!(f, $text $(, whys!(@text rules, $id, $subject))?),)*
                })
            }
        }

        /// The position of what a reason names, and how many of its kind the rules have.
        pub fn subject_of_why<'a>(why: &'a mut Why, rules: &Rules) -> Option<(&'a mut u32, usize)> {
            match why {
                $(Why::$variant $(($subject))? => None$(.or(Some((&mut $subject.0, whys!(@count rules, $id)))))?,)*
            }
        }
    };
    (@text $rules:ident, MessageId, $id:ident) => { $rules.message($id) };
    (@text $rules:ident, $kind:ident, $id:ident) => { $rules.name($id) };
    (@count $rules:ident, MessageId) => { $rules.plan().messages.len() };
    (@count $rules:ident, $kind:ident) => { $rules.all::<$kind>().len() };
}

whys! {
    /// The actor does not have the ability, or has lost it.
    NotGranted = "not_granted", cancels: true, "You do not have that ability";
    /// A player may not ask for it.
    NotAllowed = "not_allowed", cancels: false, "You cannot use that";
    /// It is running.
    AlreadyActive = "already_active", cancels: false, "Already in use";
    /// This running ability blocks it.
    BlockedBy(ability: AbilityId) = "blocked", cancels: false, "Busy with {}";
    /// A condition failed that has this message.
    Message(message: MessageId) = "condition", cancels: true, "{}";
    /// A condition without a message failed, and the actor has this tag against it.
    HasTag(tag: TagId) = "condition", cancels: true, "Not while {}";
    /// A condition without a message failed, and the actor lacks this tag for it.
    LacksTag(tag: TagId) = "condition", cancels: true, "Requires {}";
    /// Another condition failed.
    Condition = "condition", cancels: true, "You cannot do that now";
    /// It has no charge.
    Cooldown = "cooldown", cancels: true, "Not ready yet";
    /// The global cooldown runs, and ends no sooner than the ability's own.
    GlobalCooldown = "cooldown", cancels: false, "Not ready yet";
    /// The actor has too little of this attribute.
    Cost(attribute: AttributeId) = "cost", cancels: true, "Not enough {}";
    /// The target data lacks the actor or the point that the step needs.
    NoTarget = "no_target", cancels: true, "No target";
    /// The target has gone, or the player cannot see it.
    TargetGone = "target_gone", cancels: true, "The target is gone";
    /// The target's body is `untargetable`.
    Untargetable = "untargetable", cancels: true, "That cannot be targeted";
    /// The target is not of the step's `team`.
    WrongTeam = "wrong_team", cancels: true, "Wrong team";
    /// The target is beyond the step's `range`.
    OutOfRange = "out_of_range", cancels: true, "Out of range";
    /// The target fails a `where` that has this message.
    TargetMessage(message: MessageId) = "target_condition", cancels: true, "{}";
    /// A condition without a message failed, and the target has this tag against it.
    TargetHasTag(tag: TagId) = "target_condition", cancels: true, "The target has {}";
    /// A condition without a message failed, and the target lacks this tag for it.
    TargetLacksTag(tag: TagId) = "target_condition", cancels: true, "The target needs {}";
    /// The target fails `where` in another way.
    TargetCondition = "target_condition", cancels: true, "Invalid target";
    /// The target fails the game's own `check`.
    TargetCheck = "target_check", cancels: true, "Invalid target";
    /// A task's `timeout` ran out.
    Timeout = "timeout", cancels: true, "Too late";
    /// An `interrupt` step, another ability's `cancels` or the game broke it off.
    Interrupted = "interrupted", cancels: true, "Interrupted";
    /// A `Cancel` command asked for it.
    Requested = "requested", cancels: true, "Cancelled";
    /// A new activation took its place.
    Restarted = "restarted", cancels: true, "Restarted";
    /// Its actor was despawned.
    Despawned = "despawned", cancels: true, "Cancelled";
    /// It does not fit rules that were reloaded, or that a save was loaded under.
    Reloaded = "reloaded", cancels: true, "The rules changed";
    /// One of the [limits](crate::limits) was reached.
    Limit = "limit", cancels: true, "Too much is going on";
}

impl Why {
    /// The reason without what it says of a target, for a player who may not see that one.
    pub(crate) fn without_target(self) -> Self {
        if matches!(
            self,
            Self::TargetGone
                | Self::Untargetable
                | Self::WrongTeam
                | Self::OutOfRange
                | Self::TargetMessage(_)
                | Self::TargetHasTag(_)
                | Self::TargetLacksTag(_)
                | Self::TargetCheck
        ) {
            Self::TargetCondition
        } else {
            self
        }
    }

    /// A condition of a holder's ability lacks the truth that is `wanted`.
    pub(crate) fn unmet(
        view: &(impl View + ?Sized),
        (condition, wanted): (&Formula, bool),
        holder: ActorId,
        target: Option<ActorId>,
    ) -> Self {
        let own = || failed_tag(view, &condition.expr, wanted, (Who::Holder, holder));
        let aimed = || failed_tag(view, &condition.expr, wanted, (Who::Target, target?));
        (message_of(view.rules(), condition).map(Self::Message))
            .or_else(|| own().map(|it| it.either(Self::HasTag, Self::LacksTag)))
            .or_else(|| aimed().map(|it| it.either(Self::TargetHasTag, Self::TargetLacksTag)))
            .unwrap_or(Self::Condition)
    }

    /// An actor fails a `target` step's `where`.
    pub(crate) fn unfit(view: &(impl View + ?Sized), filter: &Formula, target: ActorId) -> Self {
        let aimed = || failed_tag(view, &filter.expr, true, (Who::Target, target));
        (message_of(view.rules(), filter).map(Self::TargetMessage))
            .or_else(|| aimed().map(|it| it.either(Self::TargetHasTag, Self::TargetLacksTag)))
            .unwrap_or(Self::TargetCondition)
    }
}

fn message_of(rules: &Rules, condition: &Formula) -> Option<MessageId> {
    let position = rules
        .plan()
        .messages
        .binary_search(condition.message.as_ref()?);
    position.ok().map(|at| MessageId(at as u32))
}

/// A test of a tag that went against a condition.
struct FailedTag {
    tag: TagId,
    has: bool,
}

impl FailedTag {
    fn either(self, has: fn(TagId) -> Why, lacks: fn(TagId) -> Why) -> Why {
        if self.has {
            has(self.tag)
        } else {
            lacks(self.tag)
        }
    }
}

/// The first test of one actor's tags, among those joined by `and`, `or` and `not`, that goes
/// against `wanted`. It runs no formula, so it rolls nothing.
fn failed_tag(
    view: &(impl View + ?Sized),
    expr: &Expr,
    wanted: bool,
    subject: (Who, ActorId),
) -> Option<FailedTag> {
    if let Expr::Read(who, reading @ (Reading::Has(tag) | Reading::Count(tag))) = *expr {
        let count =
            Some(view.read(subject.1, reading)).filter(|it| who == subject.0 && !it.is_nan())?;
        (truth(count) != wanted).then_some(FailedTag { tag, has: !wanted })
    } else if let Expr::Unary(Unary::Not, inner) = expr {
        failed_tag(view, inner, !wanted, subject)
    } else if let Expr::And(parts) | Expr::Or(parts) = expr {
        let failed = |part| failed_tag(view, part, wanted, subject);
        // Where either part would have done, a tag is to blame only if both failed on one.
        let needs_one = matches!(expr, Expr::Or(_)) == wanted;
        match (failed(&parts[0]), failed(&parts[1])) {
            (Some(first), Some(_)) => Some(first),
            (first, second) => first.or(second).filter(|_| !needs_one),
        }
    } else {
        None
    }
}
