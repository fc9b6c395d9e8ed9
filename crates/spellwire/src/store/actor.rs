//! What an actor has.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{ActivationRef, Block, InstanceRef, Rivals, TermKey, Trail};

use crate::formula::Channel;

use crate::state::{Age, CooldownState, FlightState, MotionState, QueuedState, SummonState};
use crate::{AbilityId, ActorId, ArchetypeId, Body, EffectId, TagId, Team, Tick, Time, Vec3};

/// An actor, apart from its values and its [`ActiveEffects`].
#[derive(Default)]
pub(crate) struct Actor {
    /// The instances that scans look at, oldest first.
    pub notable: Vec<InstanceRef>,
    pub due: Due,
    pub player: bool,
    /// It goes as the chain ends. Until then no step acts on it from outside.
    pub is_leaving: bool,
    pub team: Team,
    pub archetype: Option<ArchetypeId>,
    /// The instances that are looked up by effect, sorted by effect, then age.
    pub indexed: VecDeque<(EffectId, Age, InstanceRef)>,
    /// The stacks of each effect that a formula counts, sorted.
    pub stacks: SmallVec<[(EffectId, u32); 2]>,
    pub rivals: Rivals,
    /// Oldest first.
    pub activations: Vec<ActivationRef>,
    /// Every ability that it has now, sorted.
    pub abilities: Vec<Grant>,
    pub cooldowns: Vec<CooldownState>,
    pub global_cooldown: Time,
    pub global_duration: Time,
    pub queued: Option<Box<QueuedState>>,
    pub flights: Vec<FlightState>,
    /// The tags and grants from the game and the archetype, sorted.
    pub own_tags: SmallVec<[(TagId, u32); 2]>,
    pub own_grants: Vec<(AbilityId, f64)>,
    /// The actors that may have a live formula which reads this one, sorted.
    pub watchers: Vec<ActorId>,
    /// Kept sums of its modifiers, if it has many; sorted.
    pub runs: Vec<PartialSum>,
    /// The snapshots in its attributes' own formulas.
    pub snapshots: Block,
    pub spawn_order: u64,
    pub position: Vec3,
    /// As it is now, and before any effect.
    pub body: Body,
    pub own_body: Body,
    pub motion: MotionState,
    /// The tick of its latest move that was no jump, and where that tick found it.
    pub came_from: Option<(Tick, Vec3)>,
    pub trail: Trail,
    pub shots_fired: u32,
    pub summoned: Option<SummonState>,
    pub summons: Vec<(ArchetypeId, ActorId)>,
}

/// The kept sums of a run of an actor's modifiers.
pub(crate) struct PartialSum {
    pub first: TermKey,
    pub len: usize,
    pub channel: i32,
    pub sums: Channel,
}

#[derive(Clone, Copy)]
pub(crate) struct Grant {
    pub ability: AbilityId,
    pub level: f64,
    /// It is a passive that has not been tried since it was granted.
    pub untried: bool,
}

/// The kinds of reaction that may be due on an actor, in the order in which they run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Due(u8);

impl Due {
    pub const NONE: Self = Self(0);
    pub const RESUME: Self = Self(1);
    pub const CHANGE: Self = Self(2);
    pub const REMOVAL: Self = Self(4);
    pub const CANCELLATION: Self = Self(8);
    pub const PASSIVE: Self = Self(16);
    pub const WAIT: Self = Self(32);
    /// All that a condition can make due.
    pub const CONDITIONS: Self = Self(4 | 8 | 32);

    pub fn add(&mut self, kinds: Self) {
        self.0 |= kinds.0;
    }

    pub fn remove(&mut self, kinds: Self) {
        self.0 &= !kinds.0;
    }

    pub fn first(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }
}
