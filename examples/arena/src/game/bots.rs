//! Fighters that nobody plays. They follow their archetype's priority list.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{self, ActorId, WorldError};

use super::FIGHT;

/// Bots think this seldom, so that a player can dodge them.
const TICKS_BETWEEN_CHOICES: u64 = 8;

#[derive(Component)]
pub struct Bot;

pub fn plugin(app: &mut App) {
    let play = play.run_if(has_authority).run_if(in_state(FIGHT));
    app.add_systems(FixedUpdate, play.in_set(SpellwireSystems::Act));
}

fn play(bots: Query<Entity, With<Bot>>, mut spellwire: ResMut<Spellwire>) {
    let bots = Vec::from_iter(bots.iter().filter_map(|it| spellwire.actor(it)));
    let Some(world) = spellwire.world_mut() else {
        return;
    };
    for (turn, actor) in (world.tick().0..).zip(bots) {
        if turn.is_multiple_of(TICKS_BETWEEN_CHOICES)
            && let Err(error) = think(world, actor)
        {
            warn!("{error}");
        }
    }
}

fn think(world: &mut spellwire::World, actor: ActorId) -> Result<(), WorldError> {
    let rules = world.rules().clone();
    let list = world
        .archetype(actor)
        .map_or(&[][..], |it| rules.priority(it));
    let bot = spellwire::Bot::new(list);
    let mut enemies = Vec::new();
    spellwire::Bot::find_enemies(world, actor, &mut enemies);

    let way = bot.steer(world, world, actor, enemies.iter().copied());
    if way != world.walking(actor)? {
        world.walk(actor, way)?;
    }
    if let Some(command) = bot.choose(world, world, actor, enemies.iter().copied()) {
        world.command(actor, command)?;
    }
    Ok(())
}
