//! What each phase puts on the screen: loading, the countdown, the clock and the scores.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::round::Round;
use super::{column, cover, label, panel};
use crate::game::{COUNTDOWN, FIGHT, HEROES, LOADING, MONSTERS, SCORES};
use crate::palette;

const HELP: &str = "\
W A S D      move
mouse        aim at the monster nearest the cursor
1 or left    FireBolt, a projectile
2 or right   Meteor, an area at the cursor
3, held      Electrocute, a channel
4            Shield
5            Potion
L            try a worse link
I            inspect a fighter";

/// A text that is kept up to date.
#[derive(Component, Clone, Copy)]
enum Live {
    Connection,
    Tasks,
    Countdown,
    Clock,
    Verdict,
    Scores,
    NextRound,
}

/// The task that holds the match until this player is ready.
#[derive(Component)]
struct Reading;

/// What is wrong with the rules, until they are mended.
#[derive(Component)]
struct Mistakes;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Phase::NONE), connecting)
        .add_systems(OnEnter(LOADING), loading)
        .add_systems(OnEnter(COUNTDOWN), countdown)
        .add_systems(OnEnter(FIGHT), clock)
        .add_systems(OnEnter(SCORES), scores)
        .add_systems(
            Update,
            (update, get_ready.run_if(input_just_pressed(KeyCode::Space))),
        )
        .add_observer(show_mistakes)
        .add_observer(|_: On<RulesReloaded>, mut commands: Commands| {
            commands.run_system_cached(clear_mistakes)
        })
        .add_systems(OnExit(Phase::NONE), clear_mistakes);
}

fn curtain(phase: Phase) -> impl Bundle {
    (
        DespawnOnExit(phase),
        Node {
            row_gap: px(28),
            ..cover()
        },
        BackgroundColor(palette::NIGHT),
        GlobalZIndex(2),
    )
}

fn title() -> impl Bundle {
    label("SPELLWIRE ARENA", 52.0, palette::GOLD)
}

fn card() -> impl Bundle {
    panel(
        Node {
            padding: UiRect::axes(px(36), px(24)),
            ..column(18.0)
        },
        palette::EDGE,
    )
}

fn connecting(mut commands: Commands) {
    let status = (Live::Connection, label("", 18.0, palette::TEXT));
    commands.spawn((curtain(Phase::NONE), children![title(), status]));
}

fn loading(mut commands: Commands) {
    commands.spawn((
        Reading,
        DespawnOnExit(LOADING),
        PhaseTask::new(LOADING, "The host is reading the controls"),
    ));
    let prompt = (
        Reading,
        label("Press Space when you are ready", 22.0, palette::TEXT),
    );
    let help = (card(), children![label(HELP, 16.0, palette::FAINT)]);
    let tasks = (Live::Tasks, label("", 16.0, palette::LIGHTNING));
    commands.spawn((curtain(LOADING), children![title(), help, prompt, tasks]));
}

fn get_ready(reading: Query<Entity, With<Reading>>, mut commands: Commands) {
    reading.iter().for_each(|it| commands.entity(it).despawn());
}

fn countdown(mut commands: Commands) {
    let number = (Live::Countdown, label("", 120.0, palette::GOLD));
    commands.spawn((
        DespawnOnExit(COUNTDOWN),
        Node {
            bottom: px(30),
            ..cover()
        },
        children![number],
    ));
}

fn clock(mut commands: Commands) {
    let node = Node {
        justify_content: JustifyContent::Start,
        top: px(20),
        ..cover()
    };
    commands.spawn((
        DespawnOnExit(FIGHT),
        node,
        children![(Live::Clock, label("", 22.0, palette::TEXT))],
    ));
}

fn scores(mut commands: Commands) {
    let lines = children![
        (Live::Verdict, label("", 34.0, palette::GOLD)),
        (Live::Scores, label("", 17.0, palette::TEXT)),
        (Live::NextRound, label("", 15.0, palette::FAINT)),
    ];
    commands.spawn((DespawnOnExit(SCORES), cover(), children![(card(), lines)]));
}

fn show_mistakes(rejected: On<RulesRejected>, mut commands: Commands) {
    commands.run_system_cached(clear_mistakes);
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(48),
        top: px(72),
        padding: UiRect::all(px(12)),
        ..default()
    };
    let report = label(&rejected.report, 13.0, palette::TEXT);
    commands.spawn((
        Mistakes,
        panel(node, palette::HOSTILE),
        GlobalZIndex(3),
        children![report],
    ));
}

fn clear_mistakes(old: Query<Entity, With<Mistakes>>, mut commands: Commands) {
    old.iter().for_each(|it| commands.entity(it).despawn());
}

fn update(mut texts: Query<(&Live, &mut Text)>, round: Round) {
    for (live, mut text) in &mut texts {
        let seconds = round.seconds_left();
        let heroes = round.kills(HEROES);
        let monsters = round.kills(MONSTERS);
        text.set_if_neq(Text(match live {
            Live::Connection => round.connection(),
            Live::Tasks => round
                .spellwire
                .tasks()
                .map(|task| format!("... {task}\n"))
                .collect(),
            Live::Countdown => seconds.max(1).to_string(),
            Live::Clock => format!(
                "  Heroes {heroes:<3}  {}:{:02}  {monsters:>3} Monsters",
                seconds / 60,
                seconds % 60
            ),
            Live::Verdict if heroes == monsters => format!("A draw at {heroes}"),
            Live::Verdict if heroes > monsters => format!("Heroes win, {heroes} to {monsters}"),
            Live::Verdict => format!("Monsters win, {monsters} to {heroes}"),
            Live::Scores => round.table(),
            Live::NextRound => format!("Next round in {seconds}"),
        }));
    }
}
