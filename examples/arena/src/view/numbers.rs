//! Floating numbers: the damage and healing that the player deals and takes.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::camera::{Framing, Lens};
use crate::display::Look;
use crate::hud::label;
use crate::palette;

const SIZE: Vec2 = Vec2::new(240.0, 12.0);
const SECONDS: f32 = 1.3;
/// Successive numbers fly these ways, so that they do not cover each other.
const DRIFTS: [Vec2; 4] = [
    Vec2::new(1.6, 0.9),
    Vec2::new(-1.6, 0.9),
    Vec2::new(1.4, -0.7),
    Vec2::new(-1.4, -0.7),
];

#[derive(Component)]
struct Floating {
    from: Vec2,
    drift: Vec2,
    life: Timer,
}

pub fn plugin(app: &mut App) {
    app.add_observer(show)
        .add_systems(Update, float.after(Framing));
}

fn show(
    cue: On<Cue>,
    actors: Query<(&Pose, &Look)>,
    own: Single<Entity, With<LocalActor>>,
    mut count: Local<usize>,
    mut commands: Commands,
) {
    let is_taken = cue.entity == *own;
    let concerns_player = is_taken || cue.instigator == Some(*own);
    let Some((pose, look)) = actors.get(cue.entity).ok().filter(|_| concerns_player) else {
        return;
    };
    let amount = cue.value.round();
    let text = match cue.name.as_str() {
        "Cue.Damage" if cue.flag("critical") => label(format!("{amount}!"), 26.0, palette::GOLD),
        "Cue.Damage" if is_taken => label(amount.to_string(), 18.0, palette::HOSTILE),
        "Cue.Damage" => label(amount.to_string(), 19.0, palette::TEXT),
        "Cue.Heal" => label(format!("+{amount}"), 18.0, palette::HEAL),
        _ => return,
    };
    *count += 1;
    let drift = DRIFTS[*count % DRIFTS.len()];
    commands.spawn((
        Floating {
            from: pose.position.xy() + drift * look.radius.min(1.0),
            drift,
            life: Timer::from_seconds(SECONDS, TimerMode::Once),
        },
        Node {
            position_type: PositionType::Absolute,
            width: px(SIZE.x),
            left: px(-SIZE.x),
            ..default()
        },
        text,
        TextLayout::justify(Justify::Center),
        GlobalZIndex(-1),
    ));
}

fn float(
    mut texts: Query<(Entity, &mut Floating, &mut Node, &mut TextColor)>,
    lens: Lens,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut floating, mut node, mut color) in &mut texts {
        let left = floating.life.tick(time.delta()).fraction_remaining();
        lens.pin(
            &mut node,
            SIZE,
            floating.from + floating.drift * (1.0 - left * left),
        );
        color.0.set_alpha((3.0 * left).min(1.0));
        if floating.life.is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
