//! Everything that a world holds, laid out for speed. It has no behaviour of its own: the
//! [engine](crate::engine) changes it.

mod active_effects;
mod actor;
mod actors;
mod arena;
mod departed;
mod events;
mod grid;
pub(crate) mod ground;
mod instance;
mod memory;
mod modified;
mod phases;
mod rivals;
mod row;
mod slab;
mod timer;
mod timers;
mod view;

use std::collections::BTreeMap;

use rand_core::SeedableRng;
use rand_pcg::Pcg64Mcg;

pub(crate) use active_effects::{ActiveEffects, Link, TermEntry, TermKey, add_count, count_in};
pub(crate) use actor::{Actor, Due, Grant, PartialSum};
pub(crate) use actors::{Actors, Follower};
pub(crate) use arena::{Arena, Block};
pub(crate) use departed::Departed;
pub(crate) use events::Events;
pub(crate) use grid::Grid;
pub(crate) use ground::{Ground, Trail};
pub(crate) use instance::{
    Activation, ActivationRef, AuraField, Extra, Instance, InstanceRef, Member, Runnable, Turn,
};
pub(crate) use memory::{MemoryUse, Weight};
pub(crate) use phases::Phases;
pub use phases::Task;
pub(crate) use rivals::{Rival, Rivals};
pub(crate) use row::Row;
pub(crate) use slab::{Ref, Slab};
pub(crate) use timer::{Timer, TimerKind};
pub(crate) use timers::Timers;
pub(crate) use view::StoreView;

use crate::record::Tape;
use crate::rules::Plan;
use crate::state::Age;
use crate::{ActorId, Context, Report, Rules, Seed, Space, Tick, Time, Vec3};

pub(crate) struct Store {
    pub tick: Tick,
    /// The tick's time or, while a timer fires, the time that it was due.
    pub now: Time,
    /// Whether the end of this tick has run.
    pub finished: bool,
    /// A client's world: it holds one actor, and skips what only the server can know.
    pub predicting: bool,
    pub hands_over_emits: bool,
    pub report: Report,
    /// When the fight ends, for `time_left()`.
    pub time_limit: Time,
    pub rolls: Pcg64Mcg,
    pub actors: Actors,
    pub departed: BTreeMap<ActorId, Departed>,
    /// How many actors may have departed before the forgotten ones are swept out.
    pub sweep_at: usize,
    pub values: Arena,
    pub instances: Slab<Instance>,
    /// By place. They are apart so that a cache line holds those of many instances.
    pub links: Vec<Link>,
    pub extras: Slab<Extra>,
    pub activations: Slab<Activation>,
    pub memory: MemoryUse,
    pub timers: Timers,
    /// Sorted by holder, then age.
    pub auras: Vec<AuraField>,
    /// The actors that may have a live formula which reads the clock, sorted.
    pub clocked: Vec<ActorId>,
    pub grid: Grid,
    pub ground: Ground,
    pub space: Option<Box<dyn Space>>,
    /// There is a space, and positions are its to tell.
    pub space_holds_positions: bool,
    pub tape: Tape,
    pub phases: Phases,
    pub events: Events,
}

impl Store {
    pub const FIRST_SWEEP: usize = 1024;

    pub fn new(rules: &Rules, seed: Seed) -> Self {
        Self {
            tick: Tick(0),
            now: Time::ZERO,
            finished: false,
            predicting: false,
            hands_over_emits: false,
            report: Report::NONE,
            time_limit: Time::NEVER,
            rolls: Pcg64Mcg::seed_from_u64(seed.0),
            actors: Actors::default(),
            departed: BTreeMap::new(),
            sweep_at: Self::FIRST_SWEEP,
            values: Arena::default(),
            instances: Slab::default(),
            links: Vec::new(),
            extras: Slab::default(),
            activations: Slab::default(),
            memory: MemoryUse::default(),
            timers: Timers::new(rules.tick_rate()),
            auras: Vec::new(),
            clocked: Vec::new(),
            grid: Grid::new(rules.up()),
            ground: Ground::default(),
            space: None,
            space_holds_positions: false,
            tape: Tape::default(),
            phases: Phases::default(),
            events: Events::default(),
        }
    }

    #[inline]
    pub fn context_of(&self, instance: &Instance) -> Context {
        match instance.extra {
            Some(extra) => self.extras[extra].context.clone(),
            None => Context::new().with_instigator(instance.source),
        }
    }

    /// The duration that an instance's latest application evaluated, and its present period.
    #[inline]
    pub fn times_of(&self, plan: &Plan, instance: &Instance) -> (Time, Time) {
        match instance.extra {
            Some(extra) => self.extras[extra].times,
            None => plan.effects[instance.effect.index()]
                .fixed_times()
                .unwrap_or((Time::NEVER, Time::NEVER)),
        }
    }

    pub fn held_by(&self, instance: &Instance) -> Option<(ActorId, Age)> {
        self.extras[instance.extra?].held_by
    }

    /// Where an actor is, or was last.
    #[inline]
    pub fn position(&self, actor: ActorId) -> Option<Vec3> {
        match self.actors.get(actor) {
            Some(living) if !self.space_holds_positions => Some(living.position),
            _ => self.position_elsewhere(actor),
        }
    }

    #[inline(never)]
    fn position_elsewhere(&self, actor: ActorId) -> Option<Vec3> {
        let Some((space, living)) = self.space.as_ref().zip(self.actors.get(actor)) else {
            return Some(self.departed.get(&actor)?.position);
        };
        // The game may not know of a summon yet.
        let summoned_at = living.summoned.map(|_| living.position);
        space
            .position(actor)
            .filter(|position| position.is_finite())
            .or(summoned_at)
    }
}
