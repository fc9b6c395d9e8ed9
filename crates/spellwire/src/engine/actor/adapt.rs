//! Bringing restored actors in line with rules, or a world, that they did not grow up in.

use crate::engine::{Engine, Frame};
use crate::formula::tolerance;
use crate::rules::Lifetime;
use crate::save::{MisfitKind, Misfits};
use crate::store::{InstanceRef, TimerKind};
use crate::vm::Capture;
use crate::{AbilityId, ActorId, AttributeId, EventKind, PredictionKey, Time, Why};

/// What translating a save found, and left for the engine.
#[derive(Default)]
pub(crate) struct Changes {
    /// In spawn order.
    pub new_attributes: Vec<AttributeId>,
    /// The activations that could not go on, though their abilities are still there.
    pub cancelled: Vec<(ActorId, AbilityId, Option<PredictionKey>)>,
    /// The current phase is gone.
    pub restart: bool,
    /// Only the world is another.
    pub same_rules: bool,
    pub misfits: Misfits,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        !self.restart && self.misfits.is_empty()
    }
}

impl Engine<'_> {
    /// Each stage is done for all before the next, since actors read each other.
    pub fn adapt(&mut self, actors: &[ActorId], changes: &mut Changes) {
        for &(actor, ability, key) in &changes.cancelled {
            self.raise_noted(actor, key, Why::Reloaded.into(), || EventKind::Cancelled {
                ability,
            });
        }
        for &actor in actors {
            self.adapt_attributes(actor, &changes.new_attributes);
        }
        for &actor in actors {
            self.complete_flights_and_activations(actor);
            for place in Vec::from_iter(self.store.instances_of(actor)) {
                self.complete_instance(place);
            }
        }
        for &actor in actors {
            for place in Vec::from_iter(self.store.instances_of(actor)) {
                self.release_if_orphaned(place);
                if !changes.same_rules {
                    self.adapt_times(place, &mut changes.misfits);
                    self.adapt_stacks(place, &mut changes.misfits);
                }
                // Its formulas may be new, and only a change of the instance evaluates some of them.
                self.touch_terms(place);
                self.stacks_changed(place, false);
            }
            (0..self.plan.attributes.len() as u32).for_each(|rank| self.mark_stale(rank));
            self.recheck_conditions();
            self.recheck_grants();
            self.come_to_rest(actor);
            self.end_chain();
        }
        self.react();
        self.end_action();
    }

    /// Starts the new attributes as spawning does, before any modifier counts.
    fn adapt_attributes(&mut self, actor: ActorId, new: &[AttributeId]) {
        let terms = std::mem::take(&mut self.store.actors.active_effects_mut(actor).terms);
        for &attribute in new {
            self.start_attribute(actor, attribute, std::iter::empty());
        }
        self.store.actors.active_effects_mut(actor).terms = terms;
        self.forget_changes();
        let (row, mut frame) = (self.store.actors.row_of(actor), self.attribute_frame(actor));
        for &attribute in &self.defs.spawn_order {
            let def = &self.defs.attributes[attribute.index()];
            self.capture_missing(def.captures.iter(), &mut frame);
            let announced = self.plan.attributes[attribute.index()].announced;
            if let Some(slot) = announced.filter(|&slot| self.store.values[(row, slot)].is_nan()) {
                self.store.values[(row, slot)] = self.store.values[(row, attribute.current_slot())];
            }
        }
    }

    fn capture_missing<'a>(
        &mut self,
        all: impl IntoIterator<Item = &'a Capture>,
        frame: &mut Frame,
    ) {
        for capture in all {
            if self.store.values[(frame.vars, capture.slot)].is_nan() {
                self.capture([capture], frame);
            }
        }
    }

    fn complete_instance(&mut self, place: InstanceRef) {
        let effect = self.store.instances[place].effect;
        let mut frame = self.instance_frame(place);
        self.fill_defaults(effect, &mut frame);
        self.capture_missing(self.effect(effect).0.captures.iter(), &mut frame);
    }

    fn complete_flights_and_activations(&mut self, actor: ActorId) {
        for at in 0..self.store.actors[actor].flights.len() {
            let flight = &self.store.actors[actor].flights[at];
            let (effect, len) = (flight.effect, flight.vars.len());
            let vars = self.store.values.allocate_from(&flight.vars);
            let mut frame = Frame {
                vars,
                ..Frame::of(flight.source)
            };
            self.capture_missing(&self.effect(effect).0.captures.launch, &mut frame);
            self.store.actors[actor].flights[at].vars = self.store.values.slice(vars, len).to_vec();
            self.store.values.release(vars, len);
        }
        for place in self.store.actors[actor].activations.clone() {
            let (def, plan) = self.ability(self.store.activations[place].state.ability);
            let mut frame = self.activation_frame(place);
            self.capture_missing(plan.captures(def).flat_map(|it| it.iter()), &mut frame);
            self.close(&mut frame);
        }
    }

    /// Makes due the removal of an instance that nothing holds any more.
    fn release_if_orphaned(&mut self, place: InstanceRef) {
        let (store, effect) = (&*self.store, self.store.instances[place].effect);
        let Some((owner, age)) = store.held_by(&store.instances[place]) else {
            return;
        };
        let aura = store
            .auras
            .binary_search_by_key(&(owner, age), |aura| aura.owner);
        let by_aura = aura.is_ok_and(|at| {
            let (def, _) = self.effect(store.instances[store.auras[at].instance].effect);
            def.aura.as_ref().is_some_and(|aura| aura.effect == effect)
        });
        let activations = store
            .actors
            .get(owner)
            .into_iter()
            .flat_map(|it| &it.activations);
        let by_ability = activations
            .map(|&place| &store.activations[place].state)
            .any(|it| it.age == age && self.ability(it.ability).0.effects.contains(&effect));
        self.store.instances[place].released |= !by_aura && !by_ability;
    }

    /// A clock that runs is left to run. One that the effect has gained starts now, and a
    /// changed period counts from the next execution.
    fn adapt_times(&mut self, place: InstanceRef, misfits: &mut Misfits) {
        let (it, now) = (&self.store.instances[place], self.store.now);
        let (holder, (def, plan)) = (it.holder, self.effect(it.effect));
        let (old_duration, old_period) = self.store.times_of(self.plan, it);
        if let Some(restless) = plan.restless {
            self.store.values[(it.vars, restless)] = f64::NAN;
        }
        let duration = match &def.lifetime {
            Lifetime::Timed(formula) if old_duration == Time::NEVER && !it.held => Some(formula),
            Lifetime::Timed(_) | Lifetime::Instant | Lifetime::Infinite => None,
        };
        let is_new_period = old_period == Time::NEVER;
        let period = def
            .period
            .as_ref()
            .filter(|it| is_new_period || it.constant().is_some());
        let mut frame = self.instance_frame(place);
        let duration = duration.map(|formula| self.time(formula, &mut frame));
        let period = period.map(|formula| self.value(formula, &mut frame).map(Time::in_series));
        if [duration, period]
            .iter()
            .flatten()
            .any(|it| it.is_none_or(|it| it == Time::ZERO))
        {
            let outcome = "was ended: its new duration or period is no time at all";
            misfits.add(Some(holder), MisfitKind::Effect, &def.name, outcome);
            self.store.instances[place].expires = now;
            return self.store.set_instance_timer(place, TimerKind::Expiry);
        }
        let (duration, period) = (duration.flatten(), period.flatten());
        let times = (
            duration.unwrap_or(old_duration),
            period.unwrap_or(old_period),
        );
        let held_by = self.store.held_by(&self.store.instances[place]);
        self.set_extra(place, &frame.context, held_by, times);
        if let Some(duration) = duration {
            self.store.instances[place].expires = now + duration;
            self.store.set_instance_timer(place, TimerKind::Expiry);
        }
        if let Some(period) = period.filter(|_| is_new_period) {
            self.store.instances[place].next_execution = now + period;
            self.store.set_instance_timer(place, TimerKind::Execution);
        }
    }

    /// A limit that is a formula is asked only as a stack arrives, so only a constant one cuts.
    fn adapt_stacks(&mut self, place: InstanceRef, misfits: &mut Misfits) {
        let it = &self.store.instances[place];
        let (def, _) = self.effect(it.effect);
        let limit = def.stacking.as_ref().map_or(1, |stacking| {
            let limit = stacking.limit.as_ref().and_then(|limit| limit.constant());
            limit.map_or(u32::MAX, |limit| tolerance::count(limit).max(1))
        });
        if it.stacks > limit {
            let outcome = "lost the stacks above its new limit";
            misfits.add(Some(it.holder), MisfitKind::Effect, &def.name, outcome);
            self.set_stacks(place, limit);
        }
    }

    /// A phase's clock runs on, unless the phase has gained or lost its `duration`.
    pub fn adapt_phase(&mut self, restart: bool) {
        let phases = &mut self.store.phases;
        if restart {
            self.set_phase(self.defs.phases.restart);
        } else if self.defs.phases.phases[phases.current.index()]
            .duration
            .is_none()
        {
            phases.ends = Time::NEVER;
        } else if phases.ends == Time::NEVER && !phases.released {
            self.start_phase_clock(self.store.now);
        }
        if self.defs.phases.check_every.is_none() {
            self.store.phases.next_check = Time::ZERO;
        }
        self.end_action();
    }
}
