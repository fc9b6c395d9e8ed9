//! A world of actors under one ruleset: what a game holds, and calls.

mod abilities;
mod actors;
mod check;
mod denial;
mod effects;
mod explain;
mod inspect;
mod phases;
mod prediction;
mod predictor;
mod space;
mod step_events;
mod summary;

use std::fmt;

pub use abilities::Response;
pub(crate) use check::Check;
pub use check::WorldError;
pub use denial::Denial;
pub use effects::Application;
pub use explain::{Explanation, ModifierLine};
pub use inspect::{ActiveCast, ActiveEffect, Cooldown};
pub use prediction::Replication;
pub use predictor::{OwnerState, Predictor};
pub use step_events::StepEvents;
pub use summary::EffectSummary;

use crate::engine::{Engine, Work};
use crate::record::Input;
use crate::state::ActorState;
use crate::store::{Store, StoreView};
use crate::{ActorId, Drain, PhaseId, Reading, Report, Rules, Seed, Space, Tick, Time, Vec3, View};

/// Actors, their effects and abilities, and the phase of their match.
///
/// Every call acts at once, at the time of the current tick, and leaves its [`Event`](crate::Event)s in a
/// queue. [`World::step`] ends the tick, begins the next, and hands the events over. A world
/// reads no clock and no file, and the same rules, seed and calls give the same world on every
/// platform.
pub struct World {
    pub(crate) rules: Rules,
    pub(crate) store: Store,
    pub(crate) work: Work,
}

impl World {
    /// An empty world at tick 0, in its first phase.
    pub fn new(rules: Rules, seed: Seed) -> Self {
        let store = Store::new(&rules, seed);
        let mut world = Self {
            rules,
            store,
            work: Work::default(),
        };
        world.act(|engine| engine.start_phase_clock(Time::ZERO));
        world
    }

    /// The rules that it runs.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The current tick.
    pub fn tick(&self) -> Tick {
        self.store.tick
    }

    /// The time of the current tick.
    pub fn now(&self) -> Time {
        self.store.now
    }

    /// Chooses the optional events to raise.
    pub fn set_report(&mut self, report: Report) {
        self.note(|| Input::Report(report));
        self.store.report = report;
    }

    /// Says whether the game carries what `emit` steps launch. If it does, each raises an
    /// [`Emitted`](crate::Emitted) event. If not, which is the default, the effect lands on
    /// each target after `distance / speed`.
    pub fn hand_over_emits(&mut self, hand_over: bool) {
        self.note(|| Input::TakeEmits(hand_over));
        self.store.hands_over_emits = hand_over;
    }

    /// Says when the fight ends, which `time_left()` counts down to unless the phase ends sooner.
    pub fn set_time_limit(&mut self, ends: Time) {
        self.note(|| Input::TimeLimit(ends));
        self.store.time_limit = ends;
    }

    /// Lets the game answer where actors are, in place of [`World::set_position`], and where walls are.
    pub fn set_space(&mut self, space: Box<dyn Space>) {
        let holds_positions = space.holds_positions();
        self.note(|| {
            if holds_positions {
                Input::SetSpace
            } else {
                Input::SetWalls
            }
        });
        self.store.space_holds_positions = holds_positions;
        self.store.space = Some(space);
    }

    /// Ends the current tick, begins the next and fires its timers. Gives every event since the
    /// last drain.
    #[inline]
    pub fn step(&mut self) -> Drain<'_> {
        self.leave_tick();
        self.drain_events()
    }

    #[inline]
    fn leave_tick(&mut self) {
        if self.store.tape.is_on() {
            self.note_leaving_tick(Input::BeginTick);
        }
        self.next_tick();
    }

    pub(crate) fn next_tick(&mut self) {
        let next = self.store.tick.next();
        let mut engine = self.engine();
        engine.finish_tick();
        engine.begin_tick(next);
    }

    /// Does what follows a tick's actions: auras pick their actors, and the phase is checked.
    /// [`World::step`] does it if it has not been done, so call this only to look at the end of
    /// a tick.
    #[inline]
    pub fn finish_tick(&mut self) {
        if !self.store.finished {
            self.note(|| Input::FinishTick);
            self.engine().finish_tick();
        }
    }

    /// Ends the current tick and passes over those in which nothing would happen, so that the
    /// next [`World::step`] begins the first that has work, or `until` if that comes sooner.
    pub fn skip_idle(&mut self, until: Tick) {
        self.finish_tick();
        let busy = self
            .engine()
            .next_busy_tick()
            .map_or(until, |busy| busy.min(until));
        let before =
            Tick(busy.0.saturating_sub(1)).min(self.rules.tick_rate().tick_at(Time::LONGEST));
        if before > self.store.tick {
            if self.store.tape.is_on() {
                self.note_leaving_tick(Input::SkipTo(before));
            }
            self.store.tick = before;
            self.store.now = self.store.timers.pass_to(before);
        }
    }

    /// Takes the events that have happened since the last drain.
    #[inline]
    pub fn drain_events(&mut self) -> Drain<'_> {
        self.store.events.drain()
    }

    /// About how many bytes its actors and all that they hold take: what counts against
    /// [`limits::MEMORY`](crate::limits::MEMORY). It is the same on every platform.
    pub fn memory_estimate(&self) -> u64 {
        self.store.memory.bytes()
    }

    /// A digest of the tick, the phase, the rolls to come and every actor.
    pub fn state_hash(&self) -> u64 {
        let store = &self.store;
        let head = (store.tick, &store.phases, &store.rolls);
        let mut bytes = postcard::to_allocvec(&head).unwrap_or_default();
        let mut state = ActorState::default();
        for id in store.actors.ids() {
            self.view().state_into(id, &mut state);
            bytes = postcard::to_extend(&(id, store.actors[id].position, state.hash()), bytes)
                .unwrap_or_default();
        }
        for shot in &store.ground.shots {
            bytes = postcard::to_extend(shot, bytes).unwrap_or_default();
        }
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }

    #[inline]
    pub(crate) fn engine(&mut self) -> Engine<'_> {
        Engine::new(&self.rules, &mut self.store, &mut self.work)
    }

    /// Every call that can change the world starts with this, or it would spoil a recording.
    #[inline]
    pub(crate) fn note(&self, input: impl FnOnce() -> Input) {
        self.store.tape.note(input);
    }

    /// Runs one action of the game, and all that follows from it.
    #[inline]
    pub(crate) fn act<T>(&mut self, action: impl FnOnce(&mut Engine<'_>) -> T) -> T {
        let mut engine = self.engine();
        let result = action(&mut engine);
        engine.end_action();
        result
    }

    #[inline]
    pub(crate) fn view(&self) -> StoreView<'_> {
        StoreView::new(&self.rules, &self.store)
    }

    #[inline]
    pub(crate) fn check(&self) -> Check<'_> {
        Check {
            rules: &self.rules,
            store: &self.store,
        }
    }
}

/// An actor that has gone reads as it was just before it went.
impl View for World {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    #[inline(always)]
    fn read(&self, actor: ActorId, reading: Reading) -> f64 {
        self.view().read(actor, reading)
    }

    fn read_from(&self, actor: ActorId, reading: Reading, source: ActorId) -> f64 {
        self.view().read_from(actor, reading, source)
    }

    fn elapsed(&self) -> Option<Time> {
        self.view().elapsed()
    }

    fn time_left(&self) -> Option<Time> {
        self.view().time_left()
    }

    fn current_phase(&self) -> PhaseId {
        self.phase()
    }

    #[inline]
    fn locate(&self, actor: ActorId) -> Option<Vec3> {
        self.view().locate(actor)
    }

    fn summoner(&self, actor: ActorId) -> Option<ActorId> {
        self.view().summoner(actor)
    }

    fn is_in_sight(&self, from: Vec3, to: Vec3, ignored: &[ActorId]) -> bool {
        self.view().is_in_sight(from, to, ignored)
    }

    fn for_each_actor(&self, see: &mut dyn FnMut(ActorId)) {
        self.actors().for_each(see);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("rules", &self.rules)
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}
