//! The opponents, who play their archetypes' priority lists on the server.

use spellwire::{ActorId, Bot, Vec3, World};

use super::journal::Journal;
use crate::scene::{self, Ground, Profiles};

/// A bot decides this often, and makes no smaller turn, which keeps a kept scenario short.
const DECISIONS_A_SECOND: u32 = 6;
const LEAST_TURN_RADIANS: f64 = 0.1;

pub fn play(world: &mut World, bot: ActorId, journal: &mut Journal, profiles: &Profiles) {
    let (rules, tick) = (world.rules().clone(), world.tick());
    let ticks = rules.tick_rate().get().div_ceil(DECISIONS_A_SECOND);
    let is_due = (tick.0 + bot.index() as u64).is_multiple_of(ticks.into());
    let Some(archetype) = world.archetype(bot).filter(|_| is_due) else {
        return;
    };
    let (brain, mut enemies) = (Bot::new(rules.priority(archetype)), Vec::new());
    Bot::find_enemies(world, bot, &mut enemies);
    enemies.retain(|&it| !scene::is_down(world, it) && !scene::is_down(world, bot));

    let ground = Ground::of(&rules);
    let way = brain.steer(world, world, bot, enemies.iter().copied());
    let way = ground.lift(ground.flatten(way.direction().unwrap_or_default()));
    let turns = |held: Vec3| held.distance(way) > LEAST_TURN_RADIANS;
    if world.walking(bot).is_ok_and(turns) && world.walk(bot, way).is_ok() {
        journal.walk(tick, profiles.name(bot), way);
    }
    if let Some(command) = brain.choose(world, world, bot, enemies.iter().copied())
        && world.command(bot, command.clone()).is_ok()
    {
        journal.command(tick, &rules, bot, &command, profiles);
    }
}
