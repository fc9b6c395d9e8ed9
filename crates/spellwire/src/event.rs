//! What a world tells its game.

mod declare;
mod delegate;
mod detail;
mod display;
mod drain;
mod fault;
mod kind;
mod note;
mod observers;
mod reason;
mod report;
mod shot;
mod why;

use std::sync::Arc;

pub use delegate::{Binding, Delegate, Latch};
pub use detail::{Detail, DetailMut, EventSubject};
pub use drain::Drain;
pub(crate) use drain::SPENT;
pub use fault::{Fault, FaultKind};
pub use kind::{EventKind, EventType, blank_event, visit_details};
pub use note::Note;
pub use observers::Observers;
pub use reason::{Refusal, Rejection};
pub use report::Report;
pub use shot::Shot;
pub use why::{MessageId, WHYS, Why, subject_of_why};

use crate::{ActorId, EffectSpec, PredictionKey, Vec3};

/// Something that happened.
///
/// [`why`](Self::why), [`source`](Self::source), [`handle`](Self::handle) and
/// [`cast_finished`](Self::cast_finished) tell more of some kinds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The effect's target, or the ability's owner. Absent for what concerns the whole world.
    pub actor: Option<ActorId>,
    /// The key of that actor's own command, if the event follows from one.
    pub key: Option<PredictionKey>,
    /// What happened.
    pub kind: EventKind,
    pub(crate) note: Note,
}

/// The clients that a server tells of a [type of event](EventType).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Audience {
    /// None. A client may raise its own, from its prediction or from the state that it is sent.
    Nobody,
    /// The player of the event's actor.
    Owner,
    /// That player, and all who see the actor.
    Observers,
    /// Every client.
    Everyone,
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
        Self {
            actor,
            key,
            kind,
            note: Note::NONE,
        }
    }
}
