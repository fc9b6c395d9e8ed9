//! The combat log: the latest hits that the player dealt and took, and what was behind each.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::{Stage, backing, label};
use crate::display::{self, Look};
use crate::game::COUNTDOWN;
use crate::palette;

const LINES: usize = 5;

#[derive(Component)]
struct Log;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build)
        .add_systems(OnEnter(COUNTDOWN), clear)
        .add_observer(record);
}

fn build(stage: Res<Stage>, mut commands: Commands) {
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(12),
        bottom: px(8),
        ..default()
    };
    commands.spawn((
        Log,
        node,
        backing(),
        ChildOf(stage.0),
        label("", 11.0, palette::FAINT),
    ));
}

fn clear(mut log: Single<&mut Text, With<Log>>) {
    log.0.clear();
}

fn record(
    cue: On<Cue>,
    own: Single<Entity, With<LocalActor>>,
    looks: Query<&Look>,
    spellwire: Res<Spellwire>,
    mut log: Single<&mut Text, With<Log>>,
) {
    let concerns_player = cue.entity == *own || cue.instigator == Some(*own);
    let (Some(rules), "Cue.Damage", true) = (spellwire.rules(), cue.name.as_str(), concerns_player)
    else {
        return;
    };
    let name = |actor: Option<Entity>| match actor {
        Some(actor) if actor == *own => "you",
        _ => actor
            .and_then(|it| looks.get(it).ok())
            .map_or("someone", |it| it.name.as_str()),
    };
    // A burn's ticks go by the burn's name, and a shot's nameless effect by its ability's.
    let effect = cue
        .context
        .effect()
        .and_then(|it| rules.display(it).get_str("name"));
    let cause = effect.or_else(|| Some(display::title(rules, cue.context.ability()?)));
    let line = format!(
        "{} hit {} for {:.0} ({})",
        name(cue.instigator),
        name(Some(cue.entity)),
        cue.value,
        cause.unwrap_or("a blow"),
    );
    let lines = Vec::from_iter(log.0.lines().chain([line.as_str()]));
    log.0 = lines[lines.len().saturating_sub(LINES)..].join("\n");
}
