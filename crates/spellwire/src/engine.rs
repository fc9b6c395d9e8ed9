//! The rules of the game, applied to a [`Store`]: one deterministic step, free of I/O.
//!
//! Every change to an actor is followed by [`Engine::settle`], which brings its live formulas to
//! rest and then runs the reactions that have become due. Steps call each other recursively, so
//! a step has taken full effect when it returns; [`Engine::nested`] bounds that recursion.

mod activate;
mod activation;
mod adapt;
mod aggregate;
mod apply;
mod attribute;
mod aura;
mod call;
mod cooldown;
mod emit;
mod evaluate;
mod execute;
mod frame;
mod grants;
mod inhibit;
mod input;
mod instance;
mod make;
mod obstacle;
mod phase;
mod plain;
mod react;
mod reasons;
mod remove;
mod restore;
mod runs;
mod scope;
mod send;
mod settle;
mod spawn;
mod steps;
mod strand;
mod target_data;
mod targeting;
mod tick;
mod wait;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(crate) use activate::Request;
pub(crate) use adapt::Changes;
pub(crate) use aggregate::Channel;
pub(crate) use frame::Frame;
pub(crate) use make::Made;
pub(crate) use remove::Ending;
pub(crate) use runs::Run;

use crate::rules::{AbilityDef, AbilityPlan, Definitions, EffectDef, EffectPlan, Plan};
use crate::store::{ActivationRef, InstanceRef, Reader, Store};
use crate::{
    AbilityId, ActorId, AttributeId, EffectId, Event, EventKind, Fault, FaultKind, PredictionKey,
    Rules, TagId, limits,
};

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
    depth: u32,
    reactions_deep: u32,
    steps: u32,
    /// The work that this tick has spent on timers that were set within it.
    sudden_steps: u64,
    /// The chain went past a limit, so no further steps run.
    cut: bool,
    /// There is something for [`Engine::settle`] to do.
    unsettled: bool,
    /// The attributes to work out again on the actor that is being changed, by rank.
    stale: BinaryHeap<Reverse<u32>>,
    is_stale: Vec<bool>,
    recheck_conditions: bool,
    recheck_grants: bool,
    notify_watchers: bool,
    /// The attributes whose stored base a bound is about to move.
    unstored: Vec<AttributeId>,
    /// What has changed since the actor was last at rest, each with what it was.
    moved: Vec<(AttributeId, f64)>,
    recounted: Vec<(TagId, u32)>,
    flipped: Vec<InstanceRef>,
    /// The actors to bring to rest because one that they read has changed.
    ripples: Vec<ActorId>,
    /// The actors that may have reactions due.
    reacting: Vec<ActorId>,
    running_changes: Vec<(ActorId, AttributeId)>,
    running_handlers: Vec<(InstanceRef, usize)>,
    /// Gone, but perhaps still read by a list that is running.
    retired_instances: Vec<InstanceRef>,
    retired_activations: Vec<ActivationRef>,
    spare_lists: Vec<Vec<ActorId>>,
    spare_vars: Vec<Vec<f64>>,
    ranking: Vec<(f64, u64, ActorId)>,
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
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self.rules, self.store).taped()
    }

    #[inline]
    fn effect(&self, id: EffectId) -> (&'r EffectDef, &'r EffectPlan) {
        (
            &self.defs.effects[id.index()],
            &self.plan.effects[id.index()],
        )
    }

    #[inline]
    fn ability(&self, id: AbilityId) -> (&'r AbilityDef, &'r AbilityPlan) {
        (
            &self.defs.abilities[id.index()],
            &self.plan.abilities[id.index()],
        )
    }

    #[inline]
    pub fn raise(&mut self, actor: ActorId, key: Option<PredictionKey>, kind: EventKind) {
        self.push_event(Event {
            actor: Some(actor),
            key,
            kind,
        });
    }

    /// As [`Engine::raise`], but builds the event in its place in the queue. Copying it there
    /// makes the processor wait for every earlier store, cache misses included.
    #[inline(always)]
    fn raise_in_place(
        &mut self,
        actor: ActorId,
        key: Option<PredictionKey>,
        kind: impl FnOnce() -> EventKind,
    ) {
        if self.store.events.len() < limits::EVENTS {
            self.store.events.extend(std::iter::once_with(|| Event {
                actor: Some(actor),
                key,
                kind: kind(),
            }));
        } else {
            self.overflow_events();
        }
    }

    #[inline]
    fn push_event(&mut self, event: Event) {
        if self.store.events.len() < limits::EVENTS {
            self.store.events.push(event);
        } else {
            self.overflow_events();
        }
    }

    #[cold]
    fn overflow_events(&mut self) {
        if self.store.events.len() == limits::EVENTS {
            let message = format!(
                "more than {} events wait to be drained, so the rest are dropped",
                limits::EVENTS
            );
            let kind = EventKind::Error(Box::new(Fault {
                kind: FaultKind::Limit,
                message,
            }));
            self.store.events.push(Event {
                actor: None,
                key: None,
                kind,
            });
        }
    }

    /// Raises an `error` event.
    #[cold]
    pub fn fault(&mut self, actor: ActorId, kind: FaultKind, message: String) {
        // Wording a fault costs far more than a step, and so counts for more.
        self.work.steps = self.work.steps.saturating_add(16);
        let actor = (actor != ActorId::NOBODY).then_some(actor);
        self.push_event(Event {
            actor,
            key: None,
            kind: EventKind::Error(Box::new(Fault { kind, message })),
        });
    }

    /// Counts one piece of work, and says whether the chain may go on.
    #[inline]
    fn spend(&mut self, actor: ActorId) -> bool {
        self.work.steps = self.work.steps.saturating_add(1);
        if self.work.steps > limits::CHAIN_WORK {
            self.cut(
                actor,
                format_args!(
                    "a chain of reactions took more than {} steps",
                    limits::CHAIN_WORK
                ),
            );
        }
        !self.work.cut
    }

    /// Runs one link of a chain, unless the chain is too deep or has been cut.
    #[inline]
    fn nested<T>(
        &mut self,
        actor: ActorId,
        name: &str,
        link: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.work.depth >= limits::CHAIN_DEPTH {
            self.cut(
                actor,
                format_args!(
                    "a chain of reactions went more than {} deep, at {name:?}",
                    limits::CHAIN_DEPTH
                ),
            );
        }
        if !self.spend(actor) {
            return None;
        }
        self.work.depth += 1;
        let result = link(self);
        self.work.depth -= 1;
        Some(result)
    }

    #[cold]
    fn cut(&mut self, actor: ActorId, why: std::fmt::Arguments<'_>) {
        if !std::mem::replace(&mut self.work.cut, true) {
            self.fault(
                actor,
                FaultKind::Limit,
                format!("{why}, so the rest of it is dropped"),
            );
        }
    }

    /// Ends a chain: an action of the game, or one timer.
    #[inline(always)]
    pub fn end_chain(&mut self) {
        (self.work.steps, self.work.cut) = (0, false);
        if !self.work.retired_instances.is_empty() || !self.work.retired_activations.is_empty() {
            self.free_retired();
        }
    }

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
