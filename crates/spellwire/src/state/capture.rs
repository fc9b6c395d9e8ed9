//! Copying an actor out of a world, whole or as its owner may see it.

use smallvec::SmallVec;

use super::{ActivationState, ActorState, Cause, InstanceState, SweepState};
use crate::rules::Secrecy;
use crate::store::{Instance, StoreView};
use crate::{AbilityId, ActorId, Context, Rules};

impl StoreView<'_> {
    /// Copies a living actor, using the buffers that `state` has.
    pub fn state_into(self, id: ActorId, state: &mut ActorState) {
        let (store, actor) = (self.store, &self.store.actors[id]);
        state.team = actor.team;
        state.player = actor.player;
        state.archetype = actor.archetype;
        state.body = actor.own_body;
        state.position = actor.position;
        state.motion.clone_from(&actor.motion);
        state.shots_fired = actor.shots_fired;
        state.summoned = actor.summoned;
        state.summons.clone_from(&actor.summons);
        state.next_age = store.actors.active_effects(id).next_age;
        state.global_cooldown = actor.global_cooldown;
        state.global_duration = actor.global_duration;
        store.read_row(self.rules.plan(), id, &mut state.values);
        actor.own_tags.as_slice().clone_into(&mut state.tags);
        state.grants.clone_from(&actor.own_grants);
        state.cooldowns.clone_from(&actor.cooldowns);
        state.flights.clone_from(&actor.flights);
        state.queued = actor.queued.as_deref().cloned();
        self.effects_into(id, &mut state.effects);
        self.activations_into(id, &mut state.activations);
    }

    fn effects_into(self, id: ActorId, copies: &mut Vec<InstanceState>) {
        copies.truncate(self.store.actors.active_effects(id).count as usize);
        for (at, place) in self.store.instances_of(id).enumerate() {
            let instance = &self.store.instances[place];
            match copies.get_mut(at) {
                Some(old) => *old = self.instance_state(instance, std::mem::take(&mut old.vars)),
                None => copies.push(self.instance_state(instance, Vec::new())),
            }
        }
    }

    /// `vars` is a buffer to use again.
    #[inline]
    fn instance_state(self, it: &Instance, mut vars: Vec<f64>) -> InstanceState {
        let (store, plan) = (self.store, self.rules.plan());
        let len = plan.effects[it.effect.index()].vars;
        store.values.slice(it.vars, len).clone_into(&mut vars);
        let (duration, period) = store.times_of(plan, it);
        InstanceState {
            effect: it.effect,
            age: it.age,
            applied: it.applied,
            source: it.source,
            level: it.level,
            stacks: it.stacks,
            active: it.active,
            eligible: it.eligible,
            expires: it.expires,
            duration,
            next_execution: it.next_execution,
            period,
            key: it.key,
            held_by: store.held_by(it),
            context: store.context_of(it),
            vars,
        }
    }

    fn activations_into(self, id: ActorId, copies: &mut Vec<ActivationState>) {
        let (store, places) = (self.store, &self.store.actors[id].activations);
        copies.resize_with(places.len(), || ActivationState::new(AbilityId(0)));
        for (copy, &place) in copies.iter_mut().zip(places) {
            let it = &store.activations[place];
            let len = self.rules.plan().abilities[it.state.ability.index()].vars;
            copy.copy_from(&it.state, store.values.slice(it.vars, len));
        }
    }
}

impl ActorState {
    /// Equal for states whose every field has the same bits, on every platform.
    pub fn hash(&self) -> u64 {
        let bytes = postcard::to_extend(self, SmallVec::<[u8; 2048]>::new()).unwrap_or_default();
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }

    /// Takes out what the actor's owner may not know.
    pub(crate) fn redact(&mut self, rules: &Rules, owner: ActorId) {
        let (defs, plan) = (rules.defs(), rules.plan());
        plan.row_secrets
            .iter()
            .for_each(|slot| self.values[slot.index()] = f64::NAN);
        self.flights.retain(|flight| {
            flight.source == owner && plan.effects[flight.effect.index()].secrecy != Secrecy::Server
        });
        if defs.space.speed.is_none() {
            (self.position, self.motion) = Default::default();
        }
        if let Some(sweep) = &mut self.motion.displacement {
            sweep.redact(rules, owner);
        }
        for instance in &mut self.effects {
            let effect = &plan.effects[instance.effect.index()];
            if effect.secrecy == Secrecy::Server
                || effect.secrecy == Secrecy::Source && instance.source != owner
            {
                instance.vars[..defs.effects[instance.effect.index()].slots.count()].fill(f64::NAN);
            }
            effect
                .hidden_vars
                .iter()
                .for_each(|slot| instance.vars[slot.index()] = f64::NAN);
        }
        for activation in &mut self.activations {
            // What another actor invokes may have stored that actor's secrets.
            if plan.abilities[activation.ability.index()].secrecy != Secrecy::Public
                || activation.invoked_by.is_some_and(|source| source != owner)
            {
                activation.vars[..defs.abilities[activation.ability.index()].slots.count()]
                    .fill(f64::NAN);
            }
        }
    }
}

impl SweepState {
    /// A client predicts that a displacement hits nobody, and runs only its own actor's `on_stop`.
    fn redact(&mut self, rules: &Rules, owner: ActorId) {
        (self.hits_left, self.last_hit, self.effect) = (0, None, None);
        self.hit.clear();
        let (plan, step) = (rules.plan(), rules.defs().space.sweeps.get(&self.step));
        let secrecy = match self
            .cause
            .filter(|_| step.is_some_and(|it| it.is_in_its_cause))
        {
            Some(Cause::Ability(ability)) => plan.abilities[ability.index()].secrecy,
            Some(Cause::Effect(effect)) => plan.effects[effect.index()].secrecy,
            None => Secrecy::Server,
        };
        if secrecy != Secrecy::Public || self.holder != owner || self.source != owner {
            self.lets.fill(f64::NAN);
            self.vars.fill(f64::NAN);
        }
        if self.holder != owner || !step.is_some_and(|it| it.in_ability) {
            self.amount = f64::NAN;
        }
        if self.holder != owner {
            (self.context, self.key) = (Context::new(), None);
        }
    }
}
