//! Copying an actor out of a world, whole or as its owner may see it.

use smallvec::SmallVec;

use super::{ActivationState, ActorState, Age, InstanceState};
use crate::rules::Secrecy;
use crate::store::Reader;
use crate::{AbilityId, ActorId, Context, Rules, Time};

impl Reader<'_> {
    /// Copies a living actor, using the buffers that `state` has.
    pub fn state_into(self, id: ActorId, state: &mut ActorState) {
        let (store, plan, actor) = (self.store, self.rules.plan(), &self.store.actors[id]);
        (
            state.team,
            state.player,
            state.next_age,
            state.global_cooldown,
        ) = (
            actor.team,
            actor.player,
            store.actors.holdings(id).next_age,
            actor.global_cooldown,
        );
        store
            .values
            .slice(store.actors.row_of(id), plan.row_len)
            .clone_into(&mut state.values);
        state.tags.clone_from(&actor.own_tags);
        state.grants.clone_from(&actor.own_grants);
        state.cooldowns.clone_from(&actor.cooldowns);
        state.flights.clone_from(&actor.flights);
        state.queued = actor.queued.as_deref().cloned();
        state
            .effects
            .truncate(store.actors.holdings(id).count as usize);
        for (at, it) in store
            .instances_of(id)
            .map(|place| &store.instances[place])
            .enumerate()
        {
            let mut vars = state
                .effects
                .get_mut(at)
                .map(|old| std::mem::take(&mut old.vars))
                .unwrap_or_default();
            store
                .values
                .slice(it.vars, plan.effects[it.effect.index()].vars)
                .clone_into(&mut vars);
            let (duration, period) = store.times_of(plan, it);
            let copy = InstanceState {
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
            };
            match state.effects.get_mut(at) {
                Some(old) => *old = copy,
                None => state.effects.push(copy),
            }
        }
        state.activations.resize_with(actor.activations.len(), || {
            ActivationState::new(AbilityId(0))
        });
        for (copy, it) in state.activations.iter_mut().zip(
            actor
                .activations
                .iter()
                .map(|&place| &store.activations[place]),
        ) {
            copy.copy_from(
                &it.state,
                store
                    .values
                    .slice(it.vars, plan.abilities[it.state.ability.index()].vars),
            );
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
            if plan.abilities[activation.ability.index()].secrecy != Secrecy::Public {
                activation.vars[..defs.abilities[activation.ability.index()].slots.count()]
                    .fill(f64::NAN);
            }
        }
    }
}

impl ActivationState {
    pub(crate) fn new(ability: AbilityId) -> Self {
        Self {
            ability,
            age: Age(0),
            level: 1.0,
            key: None,
            lateness: Time::ZERO,
            stalled: false,
            amount: 0.0,
            waited: 0.0,
            context: Context::new(),
            cause: None,
            other: None,
            targets: Vec::new(),
            point: None,
            targeted: Vec::new(),
            mailbox: Vec::new(),
            pressed: None,
            released: false,
            strands: Vec::new(),
            vars: Vec::new(),
        }
    }

    /// Makes it a new activation's, keeping its buffers.
    pub(crate) fn reset(&mut self, ability: AbilityId) {
        self.copy_from(&Self::new(ability), &[]);
    }

    /// Copies another, with other `vars`, into the buffers that this one has.
    pub(crate) fn copy_from(&mut self, other: &Self, vars: &[f64]) {
        fn refill<T: Clone>(buffer: &mut Vec<T>, from: &[T]) -> Vec<T> {
            from.clone_into(buffer);
            std::mem::take(buffer)
        }
        *self = Self {
            context: other.context.clone(),
            targets: refill(&mut self.targets, &other.targets),
            targeted: refill(&mut self.targeted, &other.targeted),
            mailbox: refill(&mut self.mailbox, &other.mailbox),
            strands: refill(&mut self.strands, &other.strands),
            vars: refill(&mut self.vars, vars),
            ..*other
        };
    }

    /// The other actors that its live conditions can read.
    pub(crate) fn watched(&self) -> impl Iterator<Item = ActorId> {
        self.targets.first().copied().into_iter().chain(self.other)
    }
}
