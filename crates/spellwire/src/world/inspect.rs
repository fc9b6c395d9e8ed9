//! What a user interface asks about an actor. The lists are empty for an actor that has gone.

use crate::Subjects;
use crate::query::Asking;
use crate::state::{ActivationState, BranchStatus};
use crate::store::InstanceRef;
use crate::vm::Formula;
use crate::{
    AbilityId, ActorId, AttributeId, EffectHandle, EffectId, Reading, TagId, Time, View, World,
    WorldError,
};

/// One instance of a lasting effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveEffect {
    /// Names this instance.
    pub handle: EffectHandle,
    /// The effect.
    pub effect: EffectId,
    /// Who applied it last.
    pub source: ActorId,
    /// Its level.
    pub level: f64,
    /// Its stacks.
    pub stacks: u32,
    /// The time until it expires; [`Time::NEVER`] if it does not.
    pub remaining: Time,
    /// The duration that its latest application gave it.
    pub duration: Time,
    /// Whether `active_if` or `strongest` holds it back.
    pub inhibited: bool,
    /// The game's own id for what it came from, such as an item. Unlike the handle, it outlasts
    /// [`World::load_actor`].
    pub source_object: Option<u64>,
}

/// The state of an ability's cooldown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cooldown {
    /// The time until the ability can be used, the global cooldown included.
    pub remaining: Time,
    /// The time until the next charge is back; zero if none is out.
    pub recharge: Time,
    /// The whole time that this charge takes. With none out, that of a running global cooldown.
    pub duration: Time,
    /// The charges in hand.
    pub charges: u32,
    /// The charges that it has when none is out.
    pub max_charges: u32,
    /// The whole time of what `remaining` counts down, be it a charge or the global cooldown.
    pub total: Time,
}

impl Cooldown {
    /// How much of a button to darken: from 1 as the wait begins to 0 once it can be used.
    pub fn sweep(&self) -> f64 {
        if self.remaining == Time::ZERO {
            return 0.0;
        }
        self.remaining.seconds() / self.total.seconds()
    }
}

/// A `cast` step in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveCast {
    /// The ability.
    pub ability: AbilityId,
    /// When the cast began.
    pub started: Time,
    /// When it will be complete.
    pub ends: Time,
}

impl World {
    /// An attribute's current value. On a client, a hidden attribute reads 0.
    ///
    /// # Errors
    /// If the actor has gone, or the attribute is not of these rules.
    #[inline]
    pub fn value(&self, actor: ActorId, attribute: AttributeId) -> Result<f64, WorldError> {
        let row = self
            .store
            .actors
            .row(actor)
            .ok_or(WorldError::NoSuchActor(actor))?;
        self.check().id(attribute)?;
        let value = self.store.values[(row, attribute.current_slot())];
        Ok(if value.is_nan() { 0.0 } else { value })
    }

    /// An attribute's value before lasting modifiers.
    ///
    /// # Errors
    /// If the actor has gone, or the attribute is not of these rules.
    pub fn base(&self, actor: ActorId, attribute: AttributeId) -> Result<f64, WorldError> {
        self.check().actor(actor)?;
        self.check().id(attribute)?;
        Ok(self.read(actor, Reading::Base(attribute)))
    }

    /// Whether an actor has a tag, or one below it.
    pub fn has_tag(&self, actor: ActorId, tag: TagId) -> bool {
        self.tag_count(actor, tag) > 0
    }

    /// How many times an actor has a tag, those below it included.
    pub fn tag_count(&self, actor: ActorId, tag: TagId) -> u32 {
        self.store.actors.row(actor).map_or(0, |_| {
            self.store.actors.active_effects(actor).tag_count(tag)
        })
    }

    /// Every tag that an actor has, parents too, each with its [count](World::tag_count), by id.
    pub fn tags(&self, actor: ActorId) -> impl Iterator<Item = (TagId, u32)> + '_ {
        self.store
            .actors
            .row(actor)
            .into_iter()
            .flat_map(move |_| self.store.actors.active_effects(actor).tags.iter().copied())
    }

    /// An actor's effect instances, oldest first.
    pub fn effects(&self, actor: ActorId) -> impl Iterator<Item = ActiveEffect> + '_ {
        self.store
            .instances_of(actor)
            .map(|place| self.active_effect(place))
    }

    /// One effect instance.
    ///
    /// # Errors
    /// If it has gone.
    pub fn effect(&self, instance: EffectHandle) -> Result<ActiveEffect, WorldError> {
        Ok(self.active_effect(
            self.store
                .find_instance(instance)
                .ok_or(WorldError::NoSuchInstance(instance))?,
        ))
    }

    /// The present value of an instance's parameter, such as what is left of a shield.
    ///
    /// # Errors
    /// If the instance has gone, or its effect has no such parameter.
    pub fn param(&self, instance: EffectHandle, name: &str) -> Result<f64, WorldError> {
        let found = &self.store.instances[self
            .store
            .find_instance(instance)
            .ok_or(WorldError::NoSuchInstance(instance))?];
        let params = &self.rules.defs().effects[found.effect.index()].params;
        let slot = params
            .iter()
            .position(|param| param.name == name)
            .ok_or_else(|| WorldError::UnknownParameter(name.into()))?;
        Ok(self.store.values.slice(found.vars, params.len())[slot])
    }

    pub(super) fn active_effect(&self, place: InstanceRef) -> ActiveEffect {
        let it = &self.store.instances[place];
        ActiveEffect {
            handle: self.store.handle_of(place),
            effect: it.effect,
            source: it.source,
            level: it.level,
            stacks: it.stacks,
            remaining: it.expires - self.now(),
            duration: self.store.times_of(self.rules.plan(), it).0,
            inhibited: !it.active,
            source_object: it
                .extra
                .and_then(|at| self.store.extras[at].context.source_object()),
        }
    }

    /// The cue of each active instance that has one, oldest first.
    pub fn looping_cues(&self, actor: ActorId) -> impl Iterator<Item = TagId> + '_ {
        self.effects(actor)
            .filter(|it| !it.inhibited)
            .filter_map(|it| self.rules.effect_cue(it.effect))
    }

    /// Every ability that an actor has, each with its level, by name.
    pub fn abilities(&self, actor: ActorId) -> impl Iterator<Item = (AbilityId, f64)> + '_ {
        self.store
            .actors
            .get(actor)
            .into_iter()
            .flat_map(|actor| &actor.abilities)
            .map(|grant| (grant.ability, grant.level))
    }

    /// One of an ability's `values` for an actor, with its level and its modifiers. None if there is
    /// no such actor or value, or if the value needs a roll, a target or what only a server knows.
    pub fn ability_value(&self, actor: ActorId, ability: AbilityId, name: &str) -> Option<f64> {
        let values = &self.rules.defs().abilities.get(ability.index())?.values;
        self.ask_of_ability(actor, ability, &values.iter().find(|it| it.0 == name)?.1)
    }

    /// One of an ability's formulas, as it would come out now.
    pub(crate) fn ask_of_ability(
        &self,
        actor: ActorId,
        ability: AbilityId,
        formula: &Formula,
    ) -> Option<f64> {
        let level = self
            .store
            .actors
            .get(actor)?
            .level_of(ability)
            .unwrap_or(1.0);
        let subjects = Subjects::of(actor).with_level(level).with_ability(ability);
        Asking::foreseeing(self.view(), self, subjects)
            .run(&formula.program)
            .filter(|it| it.is_finite())
    }

    fn activations(&self, actor: ActorId) -> impl Iterator<Item = &ActivationState> {
        let places = self
            .store
            .actors
            .get(actor)
            .into_iter()
            .flat_map(|actor| &actor.activations);
        places.map(|&place| &self.store.activations[place].state)
    }

    /// The ability of each of an actor's activations, oldest first.
    pub fn running(&self, actor: ActorId) -> impl Iterator<Item = AbilityId> + '_ {
        self.activations(actor).map(|state| state.ability)
    }

    /// An actor's casts in progress, oldest activation first.
    pub fn casts(&self, actor: ActorId) -> impl Iterator<Item = ActiveCast> + '_ {
        self.activations(actor).flat_map(|state| {
            let plan = &self.rules.plan().abilities[state.ability.index()];
            let is_cast = |position| {
                plan.script
                    .wait_at(position)
                    .is_some_and(|wait| wait.is_cast())
            };
            let casting = state
                .branches
                .iter()
                .filter(move |it| it.status == BranchStatus::Waiting && is_cast(it.position));
            casting.map(|it| ActiveCast {
                ability: state.ability,
                started: it.since,
                ends: it.due,
            })
        })
    }

    /// The state of an ability's cooldown.
    ///
    /// # Errors
    /// If the actor has gone, or the ability is not of these rules.
    pub fn cooldown(&self, actor: ActorId, ability: AbilityId) -> Result<Cooldown, WorldError> {
        self.check().actor(actor)?;
        self.check().id(ability)?;
        let reader = self.view();
        let state = reader
            .cooldown_state(actor, ability)
            .filter(|state| state.spent > 0);
        let (body, ready_at) = (&self.store.actors[actor], reader.ready_at(actor, ability));
        let (remaining, charge) = (ready_at - self.now(), state.map(|it| it.due - it.since));
        let total = match charge {
            _ if remaining == Time::ZERO => Time::ZERO,
            Some(charge) if state.is_some_and(|it| it.due == ready_at) => charge.max(remaining),
            _ => body.global_duration.max(remaining),
        };
        Ok(Cooldown {
            remaining,
            total,
            recharge: state.map_or(Time::ZERO, |state| state.due - self.now()),
            duration: charge.unwrap_or(total),
            charges: reader.charges(actor, ability),
            max_charges: reader.full_charges(actor, ability),
        })
    }
}
