//! Who is in each round, and where they start. The rules themselves time its phases.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::Rules;
use bevy_spellwire::spellwire_net::PlayerId;

use super::bots::Bot;
use super::{COUNTDOWN, FIGHT, HEROES, HOST_SEAT, LOADING, NEW_ROUND, Pick, RIVALS, SCORES};
use crate::display::Part;

/// Bots fill the players' side up to so many, against heroes and against a boss.
const SQUAD: usize = 3;
const RAID: usize = 5;
/// How far from the middle of the field each side starts, and how far apart, in metres.
const DEPTH: f32 = 8.0;
const SPACING: f32 = 3.0;

/// The players who have picked, earliest first. The first chooses whom they all fight.
#[derive(Resource, Default)]
struct Picks(Vec<(PlayerId, Pick)>);

/// The task that holds the match until somebody has picked.
#[derive(Component)]
struct Lobby;

/// The round ends when this fighter falls.
#[derive(Component)]
struct Boss;

pub fn plugin(app: &mut App) {
    app.init_resource::<Picks>()
        .add_systems(OnEnter(LOADING), open.run_if(has_authority))
        .add_systems(OnEnter(COUNTDOWN), line_up.run_if(has_authority))
        .add_systems(
            FixedUpdate,
            watch_boss
                .run_if(has_authority)
                .run_if(in_state(FIGHT))
                .in_set(SpellwireSystems::Act),
        )
        .add_observer(take_pick)
        .add_observer(see_off);
}

fn open(mut commands: Commands) {
    commands.spawn((
        Lobby,
        PhaseTask::new(LOADING, "Waiting for a player to pick"),
    ));
}

/// A lone player starts a new round. In company, a newcomer joins this one, and the rest wait.
fn take_pick(
    message: On<PlayerMessage>,
    (mut picks, mut spellwire): (ResMut<Picks>, ResMut<Spellwire>),
    phase: Res<State<Phase>>,
    lobby: Query<Entity, With<Lobby>>,
    mut commands: Commands,
) {
    let player = message.player;
    let Some(pick) = spellwire
        .rules()
        .and_then(|it| Pick::decode(&message.bytes, it))
    else {
        return warn!("player {player} picked what these rules do not offer");
    };
    match picks.0.iter_mut().find(|it| it.0 == player) {
        Some(earlier) => earlier.1 = pick.clone(),
        None => picks.0.push((player, pick.clone())),
    }
    if *phase == LOADING {
        lobby
            .iter()
            .for_each(|task| commands.entity(task).despawn());
    } else if picks.0.len() == 1 {
        enter(&mut spellwire, NEW_ROUND);
    } else if message.actor.is_none() {
        enlist(
            &mut commands,
            &pick.hero,
            Some(player),
            HEROES,
            picks.0.len(),
        );
    }
}

fn see_off(left: On<PlayerLeft>, mut picks: ResMut<Picks>, mut commands: Commands) {
    info!("player {} is gone: {}", left.player, left.reason);
    picks.0.retain(|it| it.0 != left.player);
    if let Some(actor) = left.actor {
        commands.entity(actor).despawn();
    }
}

/// Every round has new actors, so nothing of the last one is left to reset.
fn line_up(
    old: Query<Entity, With<Actor>>,
    (picks, spellwire): (Res<Picks>, Res<Spellwire>),
    mut round: Local<usize>,
    mut commands: Commands,
) {
    let Some(rules) = spellwire.rules() else {
        return;
    };
    old.iter().for_each(|it| commands.entity(it).try_despawn());
    let players = Vec::from_iter(picks.0.iter().filter(|it| it.1.fits(rules)));
    let boss = players.first().and_then(|it| it.1.boss.as_deref());
    let size = players.len().max(if boss.is_some() { RAID } else { SQUAD });
    let taken = Vec::from_iter(players.iter().map(|it| it.1.hero.as_str()));
    let mut bench = bench(rules, &taken, *round);
    *round += 1;

    for (place, (player, pick)) in players.iter().enumerate() {
        enlist(&mut commands, &pick.hero, Some(*player), HEROES, place);
    }
    for (place, hero) in (players.len()..size).zip(&mut bench) {
        enlist(&mut commands, hero, None, HEROES, place);
    }
    if let Some(boss) = boss {
        enlist(&mut commands, boss, None, RIVALS, 0)
            .insert(Boss)
            .apply_effect("Outnumbered");
    } else {
        for (place, hero) in (0..size).zip(bench) {
            enlist(&mut commands, hero, None, RIVALS, place);
        }
    }
}

/// The heroes for bots to play, without end: first those that no player has, in another order each round.
fn bench<'a>(
    rules: &'a Rules,
    taken: &[&str],
    round: usize,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let heroes = Part::Hero.cast(rules).map(|it| rules.name(it));
    let (played, mut free): (Vec<_>, Vec<_>) = heroes.partition(|it| taken.contains(it));
    let turn = round.checked_rem(free.len()).unwrap_or(0);
    free.rotate_left(turn);
    free.into_iter().chain(played).cycle()
}

fn enlist<'a>(
    commands: &'a mut Commands,
    archetype: &str,
    player: Option<PlayerId>,
    team: Team,
    place: usize,
) -> EntityCommands<'a> {
    let seat = match player {
        None => 0.0,
        Some(Role::HOST) => HOST_SEAT,
        Some(PlayerId(number)) => number as f64,
    };
    let x = if team == HEROES { -DEPTH } else { DEPTH };
    let side = if place.is_multiple_of(2) { 1.0 } else { -1.0 };
    let y = side * SPACING * place.div_ceil(2) as f32;
    let actor = Actor::of(archetype.to_owned()).with_attribute("Seat", seat);
    let mut fighter = commands.spawn((actor, team, Transform::from_xyz(x, y, 0.0)));
    match player {
        Some(player) => fighter.insert(Owner(player)),
        None => fighter.insert(Bot),
    };
    fighter.apply_effect("Contender").apply_effect("Truce");
    fighter
}

fn watch_boss(boss: Single<&Tags, With<Boss>>, mut spellwire: ResMut<Spellwire>) {
    if !super::is_alive(&boss) {
        enter(&mut spellwire, SCORES);
    }
}

fn enter(spellwire: &mut Spellwire, phase: Phase) {
    if let Some(world) = spellwire.world_mut()
        && let Ok(phase) = world.rules().phase(phase.name())
        && let Err(error) = world.set_phase(phase)
    {
        warn!("{error}");
    }
}
