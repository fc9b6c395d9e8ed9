//! What a user interface asks, answered alike on a server and on a client.

use std::time::Duration;

use bevy_ecs::prelude::*;
use spellwire::{
    AbilityDescription, ActorId, Body, Cooldown, Denial, Describe, EffectDescription, EffectHandle,
    EffectId, EffectSummary, Reading, Shot, Time, View,
};

use crate::{Aim, Error, Spellwire};

/// A cast in progress.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastBar {
    /// Such as `Casting FireBolt` or `Using Potion`.
    pub text: String,
    /// From 0 to 1.
    pub progress: f32,
}

/// All the instances of one lasting effect on an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectIcon<'a> {
    /// The effect.
    pub name: &'a str,
    /// The stacks of all its instances.
    pub stacks: u32,
    /// The time until it is gone, unless it lasts for ever.
    pub remaining: Option<Duration>,
}

impl<'a> EffectIcon<'a> {
    fn read(view: &'a dyn View, actor: ActorId, effect: EffectId) -> Option<Self> {
        let stacks = view.read(actor, Reading::Stacks(effect)) as u32;
        if stacks == 0 {
            return None;
        }
        let seconds = view.read(actor, Reading::Remaining(effect));
        let remaining = Duration::try_from_secs_f64(seconds).ok();
        Some(Self {
            name: view.rules().name(effect),
            stacks,
            remaining: remaining.filter(|&time| time < Duration::from(Time::LONGEST)),
        })
    }
}

impl Spellwire {
    /// The state of an ability's cooldown. A client knows that of its own actor only.
    pub fn cooldown(&self, entity: Entity, ability: &str) -> Option<Cooldown> {
        let world = self.world()?;
        let ability = world.rules().ability(ability).ok()?;
        world.cooldown(self.actor(entity)?, ability).ok()
    }

    /// Why an actor could not use an ability now, if it could not: for greying out a button. See
    /// [`World::why_not`](spellwire::World::why_not). Without `[movement]`, a client tests ranges once it has been
    /// [given](spellwire_net::Client::set_space) a space.
    ///
    /// # Errors
    /// If an entity is no actor, the rules lack the ability, or a client asks of another's actor.
    pub fn why_not(
        &self,
        entity: Entity,
        ability: &str,
        aim: impl Into<Aim>,
    ) -> Result<Option<Denial>, Error> {
        let actor = self.require_actor(entity)?;
        let ability = self.rules().ok_or(Error::NoMatch)?.ability(ability)?;
        let target = aim.into().resolve(|entity| self.require_actor(entity))?;
        Ok(match self.client() {
            Some(client) => client.why_not(actor, ability, &target)?,
            None => self
                .world()
                .ok_or(Error::NoMatch)?
                .why_not(actor, ability, &target)?,
        })
    }

    /// An ability's tooltip. See [`World::describe_ability`](spellwire::World::describe_ability).
    ///
    /// # Errors
    /// As [`Self::why_not`], or if a text that was given has a mistake.
    pub fn describe_ability(
        &self,
        entity: Entity,
        ability: &str,
        how: Describe<'_>,
    ) -> Result<AbilityDescription, Error> {
        let (world, view) = self.world().zip(self.view()).ok_or(Error::NoMatch)?;
        let (actor, ability) = (self.require_actor(entity)?, world.rules().ability(ability)?);
        Ok(world.describe_ability(actor, ability, how.with_view(view))?)
    }

    /// A buff's tooltip. [`Self::world`] lists an actor's instances with their handles.
    ///
    /// # Errors
    /// If the instance has gone, a client asks of another's actor, or a text that was given has a mistake.
    pub fn describe_instance(
        &self,
        instance: EffectHandle,
        how: Describe<'_>,
    ) -> Result<EffectDescription, Error> {
        let (world, view) = self.world().zip(self.view()).ok_or(Error::NoMatch)?;
        Ok(world.describe_instance(instance, how.with_view(view))?)
    }

    /// The name of the archetype that an actor was spawned from, for choosing its model.
    pub fn archetype(&self, entity: Entity) -> Option<&str> {
        let actor = self.actor(entity)?;
        let archetype = match self.client() {
            Some(client) => client.archetype(actor),
            None => self.world()?.archetype(actor),
        };
        Some(self.rules()?.name(archetype?))
    }

    /// An actor's size, and whether it is hidden, targetable and solid, as it is now.
    pub fn body(&self, entity: Entity) -> Option<Body> {
        let actor = self.actor(entity)?;
        match self.client() {
            Some(client) => client.body(actor),
            None => self.world()?.body(actor).ok(),
        }
    }

    /// Who summoned an actor, if anyone did who is known here.
    pub fn summoner(&self, entity: Entity) -> Option<Entity> {
        self.entity(self.view()?.summoner(self.actor(entity)?)?)
    }

    /// Every shot in flight, each with its shooter unless that has gone. Its `from` is where to draw
    /// it on this frame, and [`Rules::shot_name`](spellwire::Rules::shot_name) names its kind.
    pub fn shots(&self) -> impl Iterator<Item = (Option<Entity>, Shot)> {
        let own = self.server().into_iter().flat_map(|it| it.world().shots());
        let own = own.map(|(shooter, mut shot)| {
            let way = shot.to - shot.from;
            let flown = way.length().min(shot.speed * self.overstep.as_secs_f64());
            shot.from = shot.from + way.direction().unwrap_or_default() * flown;
            (shooter, shot)
        });
        let told = self.client().into_iter().flat_map(|it| it.shots());
        own.chain(told)
            .map(|(shooter, shot)| (self.entity(shooter), shot))
    }

    /// The lasting effects on an actor with their sources and durations, for a party frame. See
    /// [`Client::effect_summaries`](spellwire_net::Client::effect_summaries).
    pub fn effect_summaries(&self, entity: Entity) -> impl Iterator<Item = EffectSummary> + use<> {
        let actor = self.actor(entity);
        let own = self
            .server()
            .zip(actor)
            .map(|(it, actor)| it.world().effect_summaries(actor));
        let told = self
            .client()
            .zip(actor)
            .map(|(it, actor)| it.effect_summaries(actor));
        own.into_iter().flatten().chain(told.into_iter().flatten())
    }

    /// An actor's oldest cast in progress.
    pub fn cast_bar(&self, entity: Entity) -> Option<CastBar> {
        let actor = self.actor(entity)?;
        let Some(world) = self.world().filter(|world| world.contains(actor)) else {
            let row = self.client()?.nameplate(actor)?;
            let progress = row.progress(self.now()) as f32;
            return Some(CastBar {
                text: row.to_string(),
                progress,
            });
        };
        let cast = world.casts(actor).next()?;
        let rules = world.rules();
        let verb = if rules.is_consumable(cast.ability) {
            "Using"
        } else {
            "Casting"
        };
        let passed = world.now() - cast.started;
        let whole = cast.ends - cast.started;
        Some(CastBar {
            text: format!("{verb} {}", rules.name(cast.ability)),
            progress: (passed.seconds() / whole.seconds()).min(1.0) as f32,
        })
    }

    /// The lasting effects on an actor, by name. A client knows those of other actors only if the
    /// server [sends](spellwire_net::ServerConfig::with_effects) them.
    pub fn effects(&self, entity: Entity) -> impl Iterator<Item = EffectIcon<'_>> {
        let known = self.view().zip(self.actor(entity));
        known.into_iter().flat_map(|(view, actor)| {
            let effects = view.rules().all();
            effects.filter_map(move |effect| EffectIcon::read(view, actor, effect))
        })
    }

    /// The time until the current phase's `duration` runs out, if it has one.
    pub fn phase_remaining(&self) -> Option<Duration> {
        let (ends, tick) = match self.client() {
            Some(client) => (client.phase_ends()?, client.server_tick()),
            None => (self.world()?.phase_ends()?, self.world()?.tick()),
        };
        Some((ends - self.rules()?.tick_rate().time_of(tick)).into())
    }

    /// The texts of the tasks that hold the current phase: the lines of a loading screen.
    pub fn tasks(&self) -> impl Iterator<Item = &str> {
        let own = self.server().into_iter().flat_map(|it| it.world().tasks());
        let told = self.client().into_iter().flat_map(|it| it.tasks());
        let current = self.view().map(|view| view.current_phase());
        own.map(|task| (task.phase(), task.text()))
            .chain(told.map(|task| (task.phase(), task.text())))
            .filter_map(move |(phase, text)| (Some(phase) == current).then_some(text))
    }
}
