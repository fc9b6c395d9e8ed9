//! What each phase puts on the screen: loading, the countdown, the clock and the scores.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::round::Round;
use super::{Stage, backing, column, cover, label, panel};
use crate::game::{COUNTDOWN, FIGHT, LOADING, SCORES};
use crate::palette;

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

/// What is wrong with the rules, until they are mended.
#[derive(Component)]
struct Mistakes;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Phase::NONE), connecting)
        .add_systems(OnEnter(LOADING), loading)
        .add_systems(OnEnter(COUNTDOWN), countdown)
        .add_systems(OnEnter(FIGHT), clock)
        .add_systems(OnEnter(SCORES), scores)
        .add_systems(Update, update)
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
    let tasks = (Live::Tasks, label("", 16.0, palette::TEXT));
    commands.spawn((curtain(LOADING), children![title(), tasks]));
}

fn countdown(stage: Res<Stage>, mut commands: Commands) {
    let number = (Live::Countdown, label("", 120.0, palette::GOLD));
    commands.spawn((
        DespawnOnExit(COUNTDOWN),
        ChildOf(stage.0),
        Node {
            bottom: px(30),
            ..cover()
        },
        children![number],
    ));
}

fn clock(stage: Res<Stage>, mut commands: Commands) {
    let node = Node {
        justify_content: JustifyContent::Start,
        top: px(8),
        ..cover()
    };
    let plate = Node {
        padding: UiRect::axes(px(8), px(4)),
        border_radius: BorderRadius::all(px(6)),
        ..default()
    };
    commands.spawn((
        DespawnOnExit(FIGHT),
        ChildOf(stage.0),
        node,
        children![(
            plate,
            backing(),
            children![(Live::Clock, label("", 18.0, palette::TEXT))]
        )],
    ));
}

fn scores(stage: Res<Stage>, mut commands: Commands) {
    let lines = children![
        (Live::Verdict, label("", 34.0, palette::GOLD)),
        (Live::Scores, label("", 17.0, palette::TEXT)),
        (Live::NextRound, label("", 15.0, palette::FAINT)),
    ];
    commands.spawn((
        DespawnOnExit(SCORES),
        ChildOf(stage.0),
        cover(),
        children![(card(), lines)],
    ));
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
        GlobalZIndex(5),
        children![report],
    ));
}

fn clear_mistakes(old: Query<Entity, With<Mistakes>>, mut commands: Commands) {
    old.iter().for_each(|it| commands.entity(it).despawn());
}

fn update(mut texts: Query<(&Live, &mut Text)>, round: Round) {
    for (live, mut text) in &mut texts {
        let seconds = round.seconds_left();
        let [won, lost] = round.kills();
        text.set_if_neq(Text(match live {
            Live::Connection => round.connection(),
            Live::Tasks => round
                .spellwire
                .tasks()
                .map(|task| format!("... {task}\n"))
                .collect(),
            Live::Countdown => seconds.max(1).to_string(),
            Live::Clock => format!(
                "Kills {won:<3} {}:{:02} {lost:>3} Deaths",
                seconds / 60,
                seconds % 60
            ),
            Live::Verdict => round.verdict(),
            Live::Scores => round.table(),
            Live::NextRound => format!("Next round in {seconds}"),
        }));
    }
}
