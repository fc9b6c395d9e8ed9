//! A server's entities for the actors that the rules make.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use spellwire::{ActorId, ArchetypeId, Reading, View};

use super::{Actor, Admitted, Attributes, Tags, Team, pose, refresh};
use crate::Spellwire;

/// Marks an entity that is the plugin's, and so goes with its actor.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Summoned;

/// [`Actor`] goes in last, so that its observers find the other components filled in.
pub(crate) fn spawn(world: &mut World, actor: ActorId, archetype: ArchetypeId) -> Option<()> {
    let game = world.resource::<Spellwire>().world()?;
    let name = game.rules().name(archetype).to_owned();
    let team = Team(game.read(actor, Reading::Team) as i32);
    let in_world = game.locate(actor).unwrap_or_default();
    let facing = game.facing(actor).unwrap_or(spellwire::Vec3::X);
    let translation = pose::narrow(in_world);
    let in_transform = translation.as_dvec3().to_array();
    let entity = world
        .spawn((
            Admitted,
            Summoned,
            team,
            Attributes::default(),
            Tags::default(),
        ))
        .insert((
            Transform::from_translation(translation),
            pose::anchored(in_transform, facing),
        ))
        .insert(pose::Anchor {
            in_world,
            in_transform,
        })
        .id();
    world
        .resource_mut::<Spellwire>()
        .roster
        .insert(entity, actor);
    refresh(world, entity);
    world.entity_mut(entity).insert(Actor::of(name));
    Some(())
}

/// The rules have despawned an entity's actor. An entity of the game's stays, as no actor.
pub(crate) fn part(world: &mut World, entity: Entity) {
    match world.get_entity_mut(entity) {
        Ok(entity) if entity.contains::<Summoned>() => entity.despawn(),
        Ok(mut entity) => _ = entity.remove::<Actor>(),
        Err(_) => {}
    }
}
