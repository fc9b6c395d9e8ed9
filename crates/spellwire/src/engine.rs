//! The rules of the game, applied to a [`Store`]: one deterministic step, free of I/O.
//!
//! Every change to an actor is followed by [`Engine::settle`], which brings its live formulas to
//! rest and then runs the reactions that have become due. Steps call each other recursively, so
//! a step has taken full effect when it returns; [`Engine::nested`] bounds that recursion.

mod ability;
mod actor;
mod attribute;
mod budget;
mod effect;
mod judge;
mod phase;
mod run;
mod space;
mod steps;
mod tick;
mod warm;

pub(crate) use ability::{Obstacle, Request, admit};
pub(crate) use actor::Changes;
pub(crate) use attribute::{Bounds, Change};
pub(crate) use effect::{Ending, Outgoing};
pub(crate) use judge::{Foresight, Judge};
pub(crate) use run::{Frame, describe_formula};
pub(crate) use space::{TargetFault, check_target, most_actors};

use crate::event::Note;
use crate::rules::{AbilityDef, AbilityPlan, Definitions, EffectDef, EffectPlan, Plan};
use crate::store::{ActivationRef, InstanceRef, Store, StoreView};
use crate::{
    AbilityId, ActorId, AttributeId, EffectId, EventKind, FaultKind, PredictionKey, Rules, TagId,
    Why,
};

/// How a fault says that [`limits::MEMORY`](crate::limits::MEMORY) is reached.
const FULL: &str = "the world is at its limit of memory";

pub(crate) struct Engine<'r> {
    pub rules: &'r Rules,
    pub defs: &'r Definitions,
    pub plan: &'r Plan,
    pub store: &'r mut Store,
    pub work: &'r mut Work,
}

/// What the engine notes while it runs one chain. Only its buffers outlive the chain.
#[derive(Default)]
pub(crate) struct Work {
    budget: budget::Budget,
    reactions_deep: u32,
    /// `on_reach` is running, and does not set itself off.
    is_reaching: bool,
    /// Why the step that has just given `Halt::Cancel` did so, unless that was a limit.
    cancelled_for: Option<Why>,
    /// There is something for [`Engine::settle`] to do.
    unsettled: bool,
    stale: attribute::Stale,
    recheck_conditions: bool,
    recheck_grants: bool,
    notify_watchers: bool,
    /// The attributes whose stored base a bound is about to move.
    unstored: Vec<AttributeId>,
    /// What has changed since the actor was last at rest, sorted.
    moved: Vec<attribute::Shift<AttributeId, f64>>,
    recounted: Vec<attribute::Shift<TagId, u32>>,
    flipped: Vec<InstanceRef>,
    /// For each `strongest` group whose active instance has stopped: when that was next to execute.
    beats: Vec<(u32, crate::Time)>,
    /// The actors to bring to rest because one that they read has changed.
    ripples: Vec<ActorId>,
    /// The actors that may have reactions due.
    reacting: Vec<ActorId>,
    running_changes: Vec<(ActorId, AttributeId)>,
    running_handlers: Vec<(InstanceRef, usize)>,
    /// Gone, but perhaps still read by a list that is running.
    retired_instances: Vec<InstanceRef>,
    retired_activations: Vec<ActivationRef>,
    /// The actors that go as the chain ends, in the order of asking.
    leaving: Vec<ActorId>,
    spare_lists: Vec<Vec<ActorId>>,
    spare_vars: Vec<Vec<f64>>,
    ranking: Vec<space::Ranked>,
    in_aura: Vec<space::Ranked>,
    strides: Vec<space::Stride>,
}

impl<'r> Engine<'r> {
    #[inline]
    pub fn new(rules: &'r Rules, store: &'r mut Store, work: &'r mut Work) -> Self {
        Self {
            rules,
            defs: rules.defs(),
            plan: rules.plan(),
            store,
            work,
        }
    }

    #[inline]
    pub fn view(&self) -> StoreView<'_> {
        StoreView::new(self.rules, self.store).taped()
    }

    #[inline(always)]
    fn effect(&self, id: EffectId) -> (&'r EffectDef, &'r EffectPlan) {
        (
            &self.defs.effects[id.index()],
            &self.plan.effects[id.index()],
        )
    }

    #[inline(always)]
    fn ability(&self, id: AbilityId) -> (&'r AbilityDef, &'r AbilityPlan) {
        (
            &self.defs.abilities[id.index()],
            &self.plan.abilities[id.index()],
        )
    }

    #[inline(always)]
    pub fn raise(
        &mut self,
        actor: ActorId,
        key: Option<PredictionKey>,
        kind: impl FnOnce() -> EventKind,
    ) {
        self.store.events.raise(actor, key, kind);
    }

    #[inline(always)]
    pub fn raise_noted(
        &mut self,
        actor: ActorId,
        key: Option<PredictionKey>,
        note: Note,
        kind: impl FnOnce() -> EventKind,
    ) {
        self.store.events.raise_noted(Some(actor), key, note, kind);
    }

    /// Raises an `error` event.
    #[cold]
    pub fn fault(&mut self, actor: ActorId, kind: FaultKind, message: String) {
        // Wording a fault costs far more than a step, and so counts for more.
        self.work.budget.charge(16);
        let actor = (actor != ActorId::NOBODY).then_some(actor);
        self.store.events.fault(actor, kind, message);
    }

    /// Ends a chain: an action of the game, or one timer.
    #[inline(always)]
    pub fn end_chain(&mut self) {
        if !self.work.leaving.is_empty() {
            self.remove_leaving();
        }
        self.work.budget.end_chain();
        if !self.work.retired_instances.is_empty() || !self.work.retired_activations.is_empty() {
            self.free_retired();
        }
    }

    #[inline(never)]
    fn free_retired(&mut self) {
        while let Some(place) = self.work.retired_instances.pop() {
            self.free_instance(place);
        }
        while let Some(place) = self.work.retired_activations.pop() {
            self.free_activation(place);
        }
    }

    fn spare_list(&mut self) -> Vec<ActorId> {
        self.work.spare_lists.pop().unwrap_or_default()
    }

    #[inline]
    fn return_list(&mut self, mut list: Vec<ActorId>) {
        if list.capacity() > 0 {
            list.clear();
            self.work.spare_lists.push(list);
        }
    }
}
