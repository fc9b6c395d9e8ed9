//! What a world tells its game.

mod display;
mod drain;
mod fault;
mod reason;
mod report;

use std::sync::Arc;

pub use drain::Drain;
pub(crate) use drain::SPENT;
pub use fault::{Fault, FaultKind};
pub use reason::{Refusal, Rejection};
pub use report::Report;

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
pub enum EventKind {
    /// An application was accepted: an instant effect, a new instance or a new stack.
    Applied {
        /// The effect.
        effect: EffectId,
        /// Who applied it.
        source: ActorId,
    },
    /// An application was refused.
    Refused {
        /// The effect.
        effect: EffectId,
        /// Why.
        reason: Refusal,
    },
    /// An instant or periodic effect executed.
    Executed {
        /// The effect.
        effect: EffectId,
    },
    /// An instance ran out.
    Expired {
        /// The effect.
        effect: EffectId,
    },
    /// An instance was removed before it ran out.
    Removed {
        /// The effect.
        effect: EffectId,
    },
    /// An ability started.
    Activated {
        /// The ability.
        ability: AbilityId,
    },
    /// An activation was refused.
    Rejected {
        /// The ability.
        ability: AbilityId,
        /// Why.
        reason: Rejection,
    },
    /// An activation paid.
    Committed {
        /// The ability.
        ability: AbilityId,
    },
    /// An activation ended normally.
    Ended {
        /// The ability.
        ability: AbilityId,
    },
    /// An activation was cancelled.
    Cancelled {
        /// The ability.
        ability: AbilityId,
    },
    /// A cast began.
    CastStarted {
        /// The ability.
        ability: AbilityId,
        /// How long the cast will take.
        time: Time,
    },
    /// A cast ended, in whatever way.
    CastStopped {
        /// The ability.
        ability: AbilityId,
    },
    /// A one-shot cue, such as a hit with its amount and flags.
    Cue {
        /// The cue's tag.
        cue: TagId,
        /// Its amount, or 0 if the step gives none.
        value: f64,
        /// Who and what is behind it.
        context: Context,
    },
    /// A looping cue began.
    CueAdded {
        /// The cue's tag.
        cue: TagId,
    },
    /// A looping cue ended.
    CueRemoved {
        /// The cue's tag.
        cue: TagId,
    },
    /// A phase was entered.
    Phase {
        /// The phase.
        phase: PhaseId,
    },
    /// A predicted activation was taken back. Only a client raises this.
    Corrected {
        /// The ability.
        ability: AbilityId,
    },
    /// The rules asked for something that cannot be done, and it was skipped.
    Error(Box<Fault>),
    /// A phase's task ran out of time.
    TaskTimedOut {
        /// The task.
        task: TaskId,
    },
    /// An `emit` step hands the game an effect to apply later.
    Emitted(Box<Emitted>),
    /// A `target` step took its data. Needs [`Report::with_targets`].
    Targeted {
        /// The ability.
        ability: AbilityId,
        /// The data.
        target: Box<Target>,
    },
    /// A current value changed. Needs [`Report::with_changes`].
    AttributeChanged {
        /// The attribute.
        attribute: AttributeId,
        /// What it was.
        previous: f64,
        /// What it is now.
        value: f64,
    },
    /// A tag's count, children included, changed. Needs [`Report::with_changes`].
    TagChanged {
        /// The tag.
        tag: TagId,
        /// Its count now.
        count: u32,
    },
    /// An instance's stacks changed. Needs [`Report::with_changes`].
    StacksChanged {
        /// The effect.
        effect: EffectId,
        /// Its stacks now; 0 once it has gone.
        stacks: u32,
    },
    /// A modifier or a cost changed a base. The context's instigator is the source.
    /// Needs [`Report::with_modifiers`].
    Modified {
        /// The attribute.
        attribute: AttributeId,
        /// By how much, bounds included.
        change: f64,
        /// Who and what is behind it.
        context: Context,
    },
    /// Why the refusal just before this event happened. Needs [`Report::with_reasons`].
    Explained {
        /// The condition that failed, with its values.
        text: Box<str>,
    },
}

/// A projectile or a trap, for the game to carry. See [`World::hand_over_emits`](crate::World::hand_over_emits).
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

impl EventKind {
    /// Whether dropping it may free anything.
    #[inline(always)]
    pub(crate) fn owns_memory(&self) -> bool {
        match self {
            Self::Cue { context, .. } | Self::Modified { context, .. } => context.rare.is_some(),
            Self::Error(_) | Self::Emitted(_) | Self::Targeted { .. } | Self::Explained { .. } => {
                true
            }
            Self::Applied { .. }
            | Self::Refused { .. }
            | Self::Executed { .. }
            | Self::Expired { .. }
            | Self::Removed { .. }
            | Self::Activated { .. }
            | Self::Rejected { .. }
            | Self::Committed { .. }
            | Self::Ended { .. }
            | Self::Cancelled { .. }
            | Self::CastStarted { .. }
            | Self::CastStopped { .. }
            | Self::CueAdded { .. }
            | Self::CueRemoved { .. }
            | Self::Phase { .. }
            | Self::Corrected { .. }
            | Self::TaskTimedOut { .. }
            | Self::AttributeChanged { .. }
            | Self::TagChanged { .. }
            | Self::StacksChanged { .. } => false,
        }
    }
}
