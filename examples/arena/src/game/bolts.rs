//! Projectiles on the server. They home in, so one cue is all that a client needs to draw one.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{Context, EffectSpec};

use super::Fighter;

#[derive(Component)]
pub struct Bolt {
    position: Vec2,
    target: Entity,
    speed: f32,
    effect: EffectSpec,
}

pub fn launch(
    emitted: On<Emitted>,
    fighters: Query<&Fighter>,
    mut spellwire: ResMut<Spellwire>,
    mut commands: Commands,
) {
    let (Ok(caster), Some(target)) = (fighters.get(emitted.entity), emitted.target) else {
        return;
    };
    let speed = emitted.speed.unwrap_or(20.0);
    let effect = emitted.effect.clone();
    commands.spawn(Bolt {
        position: caster.position,
        target,
        speed: speed as f32,
        effect,
    });

    let context = Context::new().with_instigator(spellwire.actor(emitted.entity));
    if let Some((on, world)) = spellwire.actor(target).zip(spellwire.world_mut())
        && let Ok(cue) = world.rules().tag(&format!("Cue.Launch.{}", emitted.kind))
        && let Err(error) = world.cue(on, cue, speed, context)
    {
        warn!("{error}");
    }
}

pub fn fly(
    mut bolts: Query<(Entity, &mut Bolt)>,
    fighters: Query<&Fighter>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut bolt) in &mut bolts {
        let Ok(target) = fighters.get(bolt.target) else {
            commands.entity(entity).despawn();
            continue;
        };
        bolt.position = bolt
            .position
            .move_towards(target.position, bolt.speed * time.delta_secs());
        if bolt.position == target.position {
            commands.entity(bolt.target).apply_spec(bolt.effect.clone());
            commands.entity(entity).despawn();
        }
    }
}

/// A bolt's effect was made under the old rules.
pub fn fizzle(_: On<RulesReloaded>, bolts: Query<Entity, With<Bolt>>, mut commands: Commands) {
    bolts
        .iter()
        .for_each(|bolt| commands.entity(bolt).despawn());
}
