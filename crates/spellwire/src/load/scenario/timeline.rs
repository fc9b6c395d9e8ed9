//! What a scenario's timeline holds. Actors are positions in the scenario's list.
//!
//! Ask a [`Query`] here with every actor as `Subjects::with_named`, and in a [`Deed`] with `on`
//! as the holder.

mod action;
mod check;
mod entry;

pub(super) use self::entry::read;
use crate::source::span::Span;
use crate::{
    AbilityId, AttributeId, EffectId, EventSubject, EventType, Operation, PhaseId, Query, TagId,
    Time, Vec3,
};

#[derive(Clone, Debug)]
pub struct Entry {
    pub at: Time,
    pub every: Time,
    /// How often it happens: 1 without `every`.
    pub times: u64,
    pub what: What,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub enum What {
    /// The game does something to an actor.
    Game {
        on: usize,
        by: usize,
        deed: Deed,
    },
    /// An actor does something with one of its abilities.
    Actor {
        by: usize,
        ability: AbilityId,
        act: Act,
        targets: Vec<usize>,
        point: Option<Aim>,
    },
    /// An actor holds a direction.
    Walk {
        by: usize,
        direction: Vec3,
    },
    Phases(PhaseAction),
    Network {
        player: usize,
        change: Network,
    },
    Check(Check),
}

#[derive(Clone, Debug)]
pub enum Deed {
    Apply {
        effect: EffectId,
        with: Vec<(String, Query)>,
        level: Option<Query>,
        stacks: Option<Query>,
    },
    Remove {
        effect: EffectId,
        stacks: Option<Query>,
        from: Option<usize>,
    },
    Dispel {
        tag: TagId,
        limit: Option<Query>,
    },
    Modify {
        attribute: AttributeId,
        operation: Operation,
        value: Query,
    },
    Send {
        event: TagId,
        value: Option<Query>,
    },
    Tag(TagId),
    Untag(TagId),
    Grant {
        ability: AbilityId,
        level: Option<Query>,
    },
    Revoke(AbilityId),
    Move(Vec3),
    Despawn,
}

#[derive(Clone, Copy, Debug)]
pub enum Act {
    Activate,
    Aim,
    Press,
    Release,
    Cancel,
}

#[derive(Clone, Debug)]
pub enum PhaseAction {
    Task {
        text: String,
        phase: Option<PhaseId>,
        timeout: Option<Time>,
    },
    Complete(String),
    Advance,
    Abort,
    Restart,
}

#[derive(Clone, Copy, Debug)]
pub enum Network {
    Outage(Time),
    Disconnect,
    Connect,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub measure: Measure,
    pub is: Expected,
    pub view: Option<usize>,
    pub net: Option<bool>,
}

#[derive(Clone, Debug)]
pub enum Measure {
    /// With each attribute that it reads of a named actor, for explaining.
    Value {
        formula: Query,
        reads: Vec<(usize, AttributeId)>,
    },
    Count {
        event: EventType,
        name: Option<EventSubject>,
        on: Option<usize>,
        reason: Option<&'static str>,
    },
}

#[derive(Clone, Debug)]
pub enum Expected {
    Truth(bool),
    Value { value: Query, within: f64 },
}

/// The point that an action aims at.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    At(Vec3),
    /// Where the acting player sees this actor.
    Actor(usize),
}
