//! What a world tells its game.

mod display;

use std::fmt;
use std::sync::Arc;

use crate::{
    AbilityId, ActorId, AttributeId, Context, EffectId, EffectSpec, PhaseId, PredictionKey, TagId,
    Target, TaskId, Time, Vec3,
};

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The effect's target, or the ability's owner. Absent for what concerns the whole world.
    pub actor: Option<ActorId>,
    /// The key of that actor's own command, if the event follows from one.
    pub key: Option<PredictionKey>,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum EventKind {
    /// An application was accepted: an instant effect, a new instance or a new stack.
    Applied { effect: EffectId, source: ActorId },
    /// An application was refused.
    Refused { effect: EffectId, reason: Refusal },
    /// An instant or periodic effect executed.
    Executed { effect: EffectId },
    /// An instance ran out.
    Expired { effect: EffectId },
    /// An instance was removed before it ran out.
    Removed { effect: EffectId },
    /// An ability started.
    Activated { ability: AbilityId },
    /// An activation was refused.
    Rejected {
        ability: AbilityId,
        reason: Rejection,
    },
    /// An activation paid.
    Committed { ability: AbilityId },
    /// An activation ended normally.
    Ended { ability: AbilityId },
    /// An activation was cancelled.
    Cancelled { ability: AbilityId },
    /// A cast began that will take `time`.
    CastStarted { ability: AbilityId, time: Time },
    /// A cast ended, in whatever way.
    CastStopped { ability: AbilityId },
    /// A one-shot cue, such as a hit with its amount and flags.
    Cue {
        cue: TagId,
        value: f64,
        context: Context,
    },
    /// A looping cue began.
    CueAdded { cue: TagId },
    /// A looping cue ended.
    CueRemoved { cue: TagId },
    /// A phase was entered.
    Phase { phase: PhaseId },
    /// A predicted activation was taken back. Only a client raises this.
    Corrected { ability: AbilityId },
    /// The rules asked for something that cannot be done, and it was skipped.
    Error(Box<Fault>),
    /// A phase's task ran out of time.
    TaskTimedOut { task: TaskId },
    /// An `emit` step hands the game an effect to apply later.
    Emitted(Box<Emitted>),
    /// A `target` step took its data. Needs [`Report::targets`].
    Targeted {
        ability: AbilityId,
        target: Box<Target>,
    },
    /// A current value changed. Needs [`Report::changes`].
    AttributeChanged {
        attribute: AttributeId,
        previous: f64,
        value: f64,
    },
    /// A tag's count, children included, changed. Needs [`Report::changes`].
    TagChanged { tag: TagId, count: u32 },
    /// An instance's stacks changed; 0 once it has gone. Needs [`Report::changes`].
    StacksChanged { effect: EffectId, stacks: u32 },
    /// A modifier or a cost changed a base by `change`, bounds included. The context's
    /// instigator is the source. Needs [`Report::modifiers`].
    Modified {
        attribute: AttributeId,
        change: f64,
        context: Context,
    },
    /// Why the refusal just before this event happened. Needs [`Report::reasons`].
    Explained { text: Box<str> },
}

/// Which of the optional events a world raises. None, unless asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Report {
    pub(crate) changes: bool,
    pub(crate) modifiers: bool,
    pub(crate) reasons: bool,
    pub(crate) targets: bool,
}

impl Report {
    /// No optional events.
    pub const NONE: Self = Self {
        changes: false,
        modifiers: false,
        reasons: false,
        targets: false,
    };
    /// Every optional event.
    pub const ALL: Self = Self::NONE.changes().modifiers().reasons().targets();

    /// Adds changes of attributes, tags and stacks.
    #[must_use]
    pub const fn changes(self) -> Self {
        Self {
            changes: true,
            ..self
        }
    }

    /// Adds each executed modifier, with its source.
    #[must_use]
    pub const fn modifiers(self) -> Self {
        Self {
            modifiers: true,
            ..self
        }
    }

    /// Adds, after each refusal, the condition that failed and its values.
    #[must_use]
    pub const fn reasons(self) -> Self {
        Self {
            reasons: true,
            ..self
        }
    }

    /// Adds target data as tasks take it.
    #[must_use]
    pub const fn targets(self) -> Self {
        Self {
            targets: true,
            ..self
        }
    }
}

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
    pub fn name(self) -> &'static str {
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
}

impl Rejection {
    /// Every reason, in the order of testing.
    pub const ALL: &[Self] = &[
        Self::NotGranted,
        Self::NotAllowed,
        Self::AlreadyActive,
        Self::Blocked,
        Self::Condition,
        Self::Cooldown,
        Self::Cost,
    ];

    /// Its name in a scenario.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotGranted => "not_granted",
            Self::NotAllowed => "not_allowed",
            Self::AlreadyActive => "already_active",
            Self::Blocked => "blocked",
            Self::Condition => "condition",
            Self::Cooldown => "cooldown",
            Self::Cost => "cost",
        }
    }
}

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
    /// An `area` had nothing to be around.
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

/// A projectile or a trap, for the game to carry. See [`World::take_emits`](crate::World::take_emits).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitted {
    /// The name that the step gives it.
    pub kind: Arc<str>,
    /// What to [apply](crate::World::apply) when it lands.
    pub effect: EffectSpec,
    /// The actor aimed at. There is one event for each target, or a single one without any.
    pub target: Option<ActorId>,
    /// The point aimed at.
    pub point: Option<Vec3>,
    /// The step's `speed`.
    pub speed: Option<f64>,
}

impl Event {
    /// An event about an actor, or about the whole world.
    #[inline]
    pub fn new(actor: Option<ActorId>, key: Option<PredictionKey>, kind: EventKind) -> Self {
        Self { actor, key, kind }
    }
}
