//! The components that make an entity an actor, and its way into and out of the world.

mod game_data;
pub(crate) mod pose;
mod readings;
pub(crate) mod summon;

use std::borrow::Cow;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
pub use game_data::{GameInput, GameState};
pub use pose::Pose;
pub(crate) use readings::refresh;
pub use readings::{Attributes, Tags};
use spellwire::{ActorSpec, Rules, UnknownName};
use spellwire_net::PlayerId;

use crate::{Error, Role, Spellwire};

type Name = Cow<'static, str>;

/// Makes an entity an actor, from now or from the start of the match, until the component is
/// removed or the entity despawned. Its position is its [`Transform`], with those of its parents.
/// On a server, that follows when the rules move the actor, and the plugin spawns an entity for each summon.
///
/// If it does not fit the rules, the component is removed with a [`Failed`](crate::Failed) event.
/// On a client, the plugin spawns an entity with a blank one for each actor in view.
#[derive(Component, Clone, Debug, Default)]
#[component(immutable, on_remove = dismiss)]
#[require(Transform, Team, Attributes, Tags, GameInput, GameState, Pose)]
#[must_use]
pub struct Actor {
    archetype: Option<Name>,
    attributes: Vec<(Name, f64)>,
    abilities: Vec<(Name, f64)>,
    tags: Vec<Name>,
}

/// An actor's team. Change it on the server; clients follow.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Team(pub i32);

/// Gives an actor to a player, connected or not. It is for the server, and takes the place of that
/// player's earlier actor.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_remove = disown)]
pub struct Owner(pub PlayerId);

/// Marks the actor of the player at this app. The plugin adds and removes it.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LocalActor;

/// Marks an entity that is in the roster.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Admitted;

impl Actor {
    /// An actor with the ruleset's default attributes and nothing else.
    pub fn new() -> Self {
        Self::default()
    }

    /// An actor of an archetype.
    pub fn of(archetype: impl Into<Name>) -> Self {
        Self {
            archetype: Some(archetype.into()),
            ..Self::default()
        }
    }

    /// Sets the base that an attribute starts with.
    pub fn with_attribute(mut self, attribute: impl Into<Name>, base: f64) -> Self {
        self.attributes.push((attribute.into(), base));
        self
    }

    /// Adds an ability at a level.
    pub fn with_ability(mut self, ability: impl Into<Name>, level: f64) -> Self {
        self.abilities.push((ability.into(), level));
        self
    }

    /// Adds a tag.
    pub fn with_tag(mut self, tag: impl Into<Name>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// The archetype that it was spawned from. Clients are not told.
    pub fn archetype(&self) -> Option<&str> {
        self.archetype.as_deref()
    }

    fn spec(&self, rules: &Rules) -> Result<ActorSpec, UnknownName> {
        let archetype = self.archetype().map(|name| rules.archetype(name));
        let mut spec = archetype
            .transpose()?
            .map_or_else(ActorSpec::new, Into::into);
        for (name, base) in &self.attributes {
            spec = spec.with_attribute(rules.attribute(name)?, *base);
        }
        for (name, level) in &self.abilities {
            spec = spec.with_ability(rules.ability(name)?, *level);
        }
        for name in &self.tags {
            spec = spec.with_tag(rules.tag(name)?);
        }
        Ok(spec)
    }
}

/// Puts an entity in the world, if it has an [`Actor`] and waits for that.
pub(crate) fn admit(world: &mut World, entity: Entity) {
    let waits = world.get::<Admitted>(entity).is_none();
    let is_running = world.resource::<Spellwire>().role().is_some();
    if let Some(actor) = world.get::<Actor>(entity).filter(|_| waits && is_running)
        && let Err(error) = spawn(actor.clone(), entity, world)
    {
        world.entity_mut(entity).remove::<Actor>();
        error.report(entity, world);
    }
}

fn spawn(actor: Actor, entity: Entity, world: &mut World) -> Result<(), Error> {
    let team = world.get::<Team>(entity).copied().unwrap_or_default();
    let position = locate(world, entity);
    let owner = world.get::<Owner>(entity).copied();
    let mut spellwire = world.resource_mut::<Spellwire>();
    let game = spellwire.require_server()?.world_mut();
    let spec = actor.spec(game.rules())?.with_player(owner.is_some());
    let id = game.spawn(
        spec.with_team(spellwire::Team(team.0))
            .with_position(position),
    )?;
    let anchored = pose::anchored(position, game.facing(id)?);
    spellwire.roster.insert(entity, id);
    refresh(world, entity);
    world.entity_mut(entity).insert((Admitted, anchored));
    owner.map_or(Ok(()), |owner| assign(world, entity, owner))
}

pub(crate) fn assign(world: &mut World, entity: Entity, Owner(player): Owner) -> Result<(), Error> {
    let mut spellwire = world.resource_mut::<Spellwire>();
    let actor = spellwire.require_actor(entity)?;
    let server = spellwire.require_server()?;
    let earlier = server.actor_of(player).filter(|&earlier| earlier != actor);
    server.assign(player, actor)?;
    let is_local = player == Role::HOST && spellwire.role().is_some_and(Role::has_host);
    if let Some(earlier) = earlier.and_then(|earlier| spellwire.entity(earlier))
        && world.get::<Owner>(earlier) == Some(&Owner(player))
    {
        world.entity_mut(earlier).remove::<Owner>();
    }
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        if is_local {
            entity.insert_if_new(LocalActor);
        } else {
            entity.remove::<LocalActor>();
        }
    }
    Ok(())
}

/// Reads the transforms themselves, because a `GlobalTransform` is a frame old in `FixedUpdate`.
pub(crate) fn locate(world: &World, entity: Entity) -> [f64; 3] {
    let parent = |&entity: &Entity| world.get::<ChildOf>(entity).map(ChildOf::parent);
    let lineage = std::iter::successors(Some(entity), parent);
    let transforms = lineage.map_while(|entity| world.get::<Transform>(entity));
    let point = transforms.fold(Vec3::ZERO, |point, it| it.transform_point(point));
    point.as_dvec3().to_array()
}

fn dismiss(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut spellwire) = world.get_resource_mut::<Spellwire>()
        && let Some(actor) = spellwire.roster.remove(entity)
    {
        // It fails only if the game has despawned the actor itself.
        let _ = spellwire.world_mut().map(|game| game.despawn(actor));
        let mut commands = world.commands();
        commands
            .entity(entity)
            .try_remove::<(Admitted, LocalActor, Attributes, Tags)>();
    }
}

fn disown(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut spellwire) = world.get_resource_mut::<Spellwire>()
        && let Some(actor) = spellwire.actor(entity)
        && let Some(server) = spellwire.server_mut()
    {
        if let Some(player) = server.player_of(actor) {
            server.unassign(player);
        }
        world.commands().entity(entity).try_remove::<LocalActor>();
    }
}
