//! Building an actor from plain data, with no events and no steps.

use crate::ActorId;
use crate::engine::Engine;
use crate::engine::attribute::insert_sorted;
use crate::state::{ActivationState, ActorState, Age, Branch, InstanceState};
use crate::store::{Instance, TimerKind, Weight};

impl Engine<'_> {
    /// Gives a living actor a state that has been checked against the rules.
    pub fn restore(&mut self, id: ActorId, state: &ActorState) {
        self.empty(id);

        self.store.actors.active_effects_mut(id).next_age = state.next_age;
        let actor = &mut self.store.actors[id];
        actor.team = state.team;
        actor.archetype = state.archetype;
        (actor.own_body, actor.shots_fired, actor.summoned) =
            (state.body, state.shots_fired, state.summoned);
        actor.summons.clone_from(&state.summons);
        if self.store.predicting {
            actor.position = state.position;
        }
        actor
            .motion
            .displacement
            .iter()
            .for_each(|it| self.store.memory.remove(Weight::of_sweep(it)));
        actor.motion.clone_from(&state.motion);
        actor
            .motion
            .displacement
            .iter()
            .for_each(|it| self.store.memory.add(Weight::of_sweep(it)));
        actor.player = state.player;
        actor.global_cooldown = state.global_cooldown;
        actor.global_duration = state.global_duration;
        actor.own_tags = state.tags.as_slice().into();
        actor.own_grants.clone_from(&state.grants);
        actor.cooldowns.clone_from(&state.cooldowns);
        self.store.memory.remove_flights(&actor.flights);
        self.store.memory.add_flights(&state.flights);
        actor.flights.clone_from(&state.flights);
        actor.queued = state.queued.clone().map(Box::new);
        self.store.write_row(self.plan, id, &state.values);
        for &(tag, count) in &state.tags {
            self.count_tag(id, tag, count.try_into().unwrap_or(i32::MAX));
        }
        state
            .effects
            .iter()
            .for_each(|instance| self.restore_instance(id, instance));
        state
            .activations
            .iter()
            .for_each(|activation| self.restore_activation(id, activation));
        state
            .cooldowns
            .iter()
            .for_each(|cooldown| self.set_cooldown_timer(id, cooldown));
        for flight in &state.flights {
            self.store
                .timers
                .set(flight.due, TimerKind::Landing, id.index, Age(0), 0);
        }
        self.collect_grants(id, false);
        self.refresh_body(id);
        self.store.list_mover(id);
        self.watch_owner(id);
        if !self.store.predicting {
            self.set_departure_timer(id);
        }
        self.set_queue_timer(id);
        if self.plan.wiring.all_clocked {
            insert_sorted(&mut self.store.clocked, id);
        }
        self.forget_changes();
        self.store.actors.mark_changed(id);
    }

    fn empty(&mut self, id: ActorId) {
        while let Some(place) = self.store.actors.active_effects(id).newest {
            self.unlink(place);
        }
        let actor = &mut self.store.actors[id];
        for place in actor.activations.drain(..) {
            self.store.activations[place].over = true;
            self.work.retired_activations.push(place);
        }
        actor.runs.clear();
        actor.rivals.clear();
        let active_effects = self.store.actors.active_effects_mut(id);
        active_effects.terms.clear();
        active_effects.tags.clear();
        self.store.auras.retain(|aura| aura.owner.0 != id);
        self.end_chain();
    }

    fn restore_instance(&mut self, holder: ActorId, state: &InstanceState) {
        let vars = self.store.values.allocate_from(&state.vars);
        let weight = Weight::of_instance(self.effect(state.effect).1);
        let place = self.store.add_instance(holder, weight, || Instance {
            applied: state.applied,
            stacks: state.stacks,
            level: state.level,
            expires: state.expires,
            next_execution: state.next_execution,
            key: state.key,
            vars,
            active: state.active,
            eligible: state.eligible,
            announced: Some(state.active),
            held: state.held_by.is_some(),
            ..Instance::blank(holder, state.source, state.effect, state.age)
        });
        self.set_extra(
            place,
            &state.context,
            state.held_by,
            (state.duration, state.period),
        );
        self.link(place);
        self.enter_rival(place);
        if state.active {
            self.recount_terms(place, 0, state.stacks);
            self.count_tags(holder, &self.effect(state.effect).0.grants, true);
        }
    }

    fn restore_activation(&mut self, holder: ActorId, state: &ActivationState) {
        let vars = self.store.values.allocate_from(&state.vars);
        let place = self.new_activation(holder, state.ability, vars);
        self.store.activations[place].state.copy_from(state, &[]);
        self.weigh_activation(place);
        self.count_tags(holder, &self.ability(state.ability).0.grants, true);
        self.watch_targets(place);
        for (branch, Branch { due, .. }) in (0..).zip(&state.branches) {
            if let Some(wait) = self.wait_of(place, branch) {
                self.set_wait_timer(place, wait, *due);
            }
        }
    }
}
