//! What a user interface asks, answered alike on a server and on a client.

use std::time::Duration;

use bevy_ecs::prelude::*;
use spellwire::{ActorId, Cooldown, EffectId, Reading, Time, View};

use crate::Spellwire;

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
