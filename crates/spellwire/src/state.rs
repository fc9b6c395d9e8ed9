//! An actor as plain data: what is hashed, saved, sent to its owner and restored.
//!
//! This module serves Spellwire's own crates. It is no part of the stable API.

mod activation;
mod capture;
mod relocate;
mod space;
mod validate;

use serde::{Deserialize, Serialize};

pub(crate) use self::space::ShotState;
pub use self::space::{ChaseState, MotionState, SummonState, SweepState};
pub use crate::event::{DetailMut, blank_event, visit_details};
pub use crate::id::Age;
use crate::{
    AbilityId, ActorId, ArchetypeId, Body, Context, EffectId, PredictionKey, TagId, Target, Team,
    Tick, Time, Vec3,
};

/// All times are absolute, and [`Time::NEVER`] stands for none. NaN stands for a value that is
/// absent or kept from the client, so compare states with [`ActorState::hash`], or by bits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ActorState {
    pub team: Team,
    pub player: bool,
    pub next_age: Age,
    /// Each attribute's current value and base in turn, then the attributes' bounds, snapshots
    /// and last announced values. The length depends on the rules alone.
    pub values: Vec<f64>,
    /// The tags from the game and the archetype, sorted, each with its count.
    pub tags: Vec<(TagId, u32)>,
    /// The grants from the game and the archetype, sorted, each with its level.
    pub grants: Vec<(AbilityId, f64)>,
    /// Oldest first.
    pub effects: Vec<InstanceState>,
    /// Oldest first.
    pub activations: Vec<ActivationState>,
    /// Sorted by group.
    pub cooldowns: Vec<CooldownState>,
    pub global_cooldown: Time,
    pub queued: Option<QueuedState>,
    /// Emitted effects on their way to this actor, in the order of launch.
    pub flights: Vec<FlightState>,
    #[serde(default)]
    pub archetype: Option<ArchetypeId>,
    /// As its archetype and the game gave it, before any effect.
    #[serde(default)]
    pub body: Body,
    /// Only a client's world is restored to it. A save keeps its own.
    #[serde(default)]
    pub position: Vec3,
    #[serde(default)]
    pub motion: MotionState,
    /// The id of its latest shot.
    #[serde(default)]
    pub shots_fired: u32,
    #[serde(default)]
    pub summoned: Option<SummonState>,
    /// Its living summons, oldest first.
    #[serde(default)]
    pub summons: Vec<(ArchetypeId, ActorId)>,
    /// The whole time of the latest global cooldown.
    #[serde(default)]
    pub global_duration: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InstanceState {
    pub effect: EffectId,
    pub age: Age,
    /// The age of its latest accepted application.
    pub applied: Age,
    pub source: ActorId,
    pub level: f64,
    pub stacks: u32,
    pub active: bool,
    /// The last result of its own `active_if`.
    pub eligible: bool,
    pub expires: Time,
    pub duration: Time,
    pub next_execution: Time,
    pub period: Time,
    pub key: Option<PredictionKey>,
    /// The aura instance or the activation that holds it: its actor, and its age there.
    pub held_by: Option<(ActorId, Age)>,
    pub context: Context,
    /// Parameters, snapshots, last values of live formulas, and handlers' cooldowns.
    pub vars: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActivationState {
    pub ability: AbilityId,
    pub age: Age,
    pub level: f64,
    pub key: Option<PredictionKey>,
    /// By how much its first cooldown is still to be backdated.
    pub lateness: Time,
    /// A client has stopped predicting it. Never set on the server.
    pub stalled: bool,
    pub amount: f64,
    pub waited: f64,
    pub context: Context,
    /// The ability or effect behind its trigger, or behind the last event that it waited for.
    pub cause: Option<Cause>,
    pub other: Option<ActorId>,
    pub targets: Vec<ActorId>,
    pub point: Option<Vec3>,
    /// Every actor targeted so far. Kept only if an `area` of the ability is `distinct`.
    pub targeted: Vec<ActorId>,
    /// Target data that no step has taken yet.
    pub mailbox: Vec<Target>,
    /// When the latest unused press came.
    pub pressed: Option<Time>,
    pub released: bool,
    /// The main line of its steps, then each branch of a `race` or an `all`.
    #[serde(rename = "strands")]
    pub branches: Vec<Branch>,
    /// `let` names, snapshots and loop counters.
    pub vars: Vec<f64>,
    /// The source of the `invoke` step that started it, if one did.
    #[serde(default)]
    pub invoked_by: Option<ActorId>,
    /// The tick that its player was looking at when it last aimed. Kept only if it rewinds.
    #[serde(default)]
    pub seen_at: Option<Tick>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Effect(EffectId),
    Ability(AbilityId),
}

impl Cause {
    pub(crate) fn name(self, rules: &crate::Rules) -> &str {
        match self {
            Self::Effect(effect) => rules.name(effect),
            Self::Ability(ability) => rules.name(ability),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    pub status: BranchStatus,
    /// Which of the ability's waits, loops, forks and ends it is at, counted in written order.
    pub position: u32,
    /// When its wait began.
    pub since: Time,
    /// When its wait or cast ends, or its timeout runs out.
    pub due: Time,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BranchStatus {
    /// Not started, or ended.
    #[default]
    Idle,
    /// About to run a step. Between ticks, only in a stalled activation.
    Ready,
    Waiting,
    /// Waiting for its branches.
    Joining,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CooldownState {
    pub group: u32,
    /// The ability that last paid, and its level then.
    pub ability: AbilityId,
    pub level: f64,
    /// How many charges are out.
    pub spent: u32,
    /// When the charge that is coming back began to; with none out, when the last one did.
    pub since: Time,
    /// When the next charge is back; with none out, when the last one came back.
    pub due: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QueuedState {
    pub ability: AbilityId,
    pub key: Option<PredictionKey>,
    pub amount: f64,
    pub context: Context,
    pub cause: Option<Cause>,
    pub other: Option<ActorId>,
    /// The data that came with it, then what was aimed since.
    pub mailbox: Vec<Target>,
    /// Whether the first of the mailbox came with it.
    pub aimed_at_start: bool,
    /// When the running ability that is in its way is expected to end.
    #[serde(default)]
    pub after: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FlightState {
    pub due: Time,
    pub effect: EffectId,
    pub source: ActorId,
    pub level: f64,
    pub stacks: u32,
    pub key: Option<PredictionKey>,
    pub context: Context,
    pub vars: Vec<f64>,
}
