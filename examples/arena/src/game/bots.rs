//! Fighters that nobody plays. They follow their archetype's priority list.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{self, Action};

use super::{Class, Fighter, encode_direction, is_alive};

/// Bots are slower than players, so that a new player lives.
const PACE: f32 = 0.55;
const TICKS_BETWEEN_CHOICES: u64 = 55;
const ELBOW_ROOM: f32 = 3.8;
/// Bots keep off the walls, beyond this corner.
const COMFORT: Vec2 = Vec2::new(16.0, 5.0);

type Crowd<'w, 's> = Query<'w, 's, (Entity, &'static Fighter, &'static Tags)>;

fn enemies_nearest_first(of: &Fighter, crowd: &Crowd) -> Vec<(Entity, Vec2)> {
    let enemies = crowd
        .iter()
        .filter(|(_, other, tags)| other.class.team() != of.class.team() && is_alive(tags));
    let mut offsets =
        Vec::from_iter(enemies.map(|(it, other, _)| (it, other.position - of.position)));
    offsets.sort_by(|(_, a), (_, b)| a.length().total_cmp(&b.length()));
    offsets
}

pub fn steer(
    mut bots: Query<(&Fighter, &mut GameInput), Without<Owner>>,
    crowd: Crowd,
    time: Res<Time>,
) {
    for (bot, mut input) in &mut bots {
        let range = if matches!(bot.class, Class::Knight | Class::Warrior) {
            2.5
        } else {
            11.0
        };
        let circling = (time.elapsed_secs() * 0.5 + 2.0 * f32::from(bot.number)).sin();
        let chase =
            enemies_nearest_first(bot, &crowd)
                .first()
                .map_or(Vec2::ZERO, |&(_, offset)| {
                    let towards = offset.normalize_or_zero();
                    towards * (offset.length() - range).clamp(-0.6, 1.0)
                        + towards.perp() * 0.4 * circling
                });
        let allies = crowd
            .iter()
            .filter(|(_, other, _)| other.class.team() == bot.class.team());
        let spread: Vec2 = allies
            .map(|(_, other, _)| bot.position - other.position)
            .map(|away| away.normalize_or_zero() * (ELBOW_ROOM - away.length()).max(0.0))
            .sum();
        let inward = bot.position.clamp(-COMFORT, COMFORT) - bot.position;
        input.set_if_neq(encode_direction(
            (chase + spread + inward).clamp_length_max(1.0) * PACE,
        ));
    }
}

pub fn fight(
    bots: Query<(Entity, &Fighter), Without<Owner>>,
    crowd: Crowd,
    spellwire: Res<Spellwire>,
    mut commands: Commands,
) {
    let Some(world) = spellwire.world() else {
        return;
    };
    for (entity, bot) in &bots {
        let is_turn =
            (world.tick().0 + 13 * u64::from(bot.number)).is_multiple_of(TICKS_BETWEEN_CHOICES);
        if is_turn && let Some((ability, aim)) = choose(entity, bot, &crowd, &spellwire) {
            commands.entity(entity).activate(ability, aim);
        }
    }
}

fn choose(
    entity: Entity,
    bot: &Fighter,
    crowd: &Crowd,
    spellwire: &Spellwire,
) -> Option<(String, Aim)> {
    let world = spellwire.world()?;
    let actor = spellwire.actor(entity)?;
    let rules = world.rules();
    let list = rules.priority(rules.archetype(bot.class.name()).ok()?);
    let enemies = enemies_nearest_first(bot, crowd);
    let enemies = enemies
        .iter()
        .filter_map(|&(enemy, _)| spellwire.actor(enemy));
    let command = spellwire::Bot::new(list).choose(world, world, actor, enemies)?;
    let Action::Activate(target) = command.action else {
        return None;
    };
    let aim = match (target.as_point(), target.as_actors()) {
        (Some(point), _) => super::floor_at(Vec2::new(point.x as f32, point.y as f32)),
        (None, &[other]) => spellwire.entity(other)?.into(),
        _ => Aim::None,
    };
    Some((rules.name(command.ability).to_owned(), aim))
}
