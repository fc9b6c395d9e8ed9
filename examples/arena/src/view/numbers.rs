//! Floating text: damage, healing, and why an ability did not start.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::Rejection;

use super::{Lens, RADIUS};
use crate::hud::label;
use crate::palette;

const SIZE: Vec2 = Vec2::new(240.0, 28.0);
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

/// Text to float off a fighter, with its size and colour.
#[derive(EntityEvent)]
struct Say {
    entity: Entity,
    text: String,
    style: (f32, Color),
}

pub fn plugin(app: &mut App) {
    app.add_observer(show_cue)
        .add_observer(show_rejection)
        .add_observer(show_correction)
        .add_observer(say)
        .add_systems(Update, float);
}

fn show_cue(cue: On<Cue>, own: Query<(), With<LocalActor>>, mut commands: Commands) {
    let amount = cue.value.round();
    let (text, style) = match (cue.name.as_str(), cue.flag("critical"), cue.flag("blocked")) {
        ("Cue.Damage", true, true) => (format!("{amount}! blocked"), (20.0, palette::FIRE)),
        ("Cue.Damage", true, false) => (format!("{amount}!"), (28.0, palette::GOLD)),
        ("Cue.Damage", false, true) => (format!("{amount} blocked"), (16.0, palette::LIGHTNING)),
        ("Cue.Damage", ..) if own.contains(cue.entity) => {
            (amount.to_string(), (19.0, palette::HOSTILE))
        }
        ("Cue.Damage", ..) => (amount.to_string(), (19.0, palette::TEXT)),
        ("Cue.Heal", ..) => (format!("+{amount}"), (22.0, palette::HEAL)),
        ("Cue.LevelUp", ..) => (format!("Level {amount}"), (22.0, palette::GOLD)),
        _ => return,
    };
    commands.trigger(Say {
        entity: cue.entity,
        text,
        style,
    });
}

fn show_rejection(rejected: On<AbilityRejected>, mut commands: Commands) {
    let text = match rejected.reason {
        Rejection::Cooldown => "Not ready",
        Rejection::Cost => "No mana",
        _ => "Not now",
    };
    commands.trigger(Say {
        entity: rejected.entity,
        text: text.into(),
        style: (14.0, palette::FAINT),
    });
}

fn show_correction(corrected: On<AbilityCorrected>, mut commands: Commands) {
    let text = format!("{} taken back", corrected.ability);
    commands.trigger(Say {
        entity: corrected.entity,
        text,
        style: (14.0, palette::ARCANE),
    });
}

fn say(say: On<Say>, places: Query<&Transform>, mut count: Local<usize>, mut commands: Commands) {
    let Ok(place) = places.get(say.entity) else {
        return;
    };
    *count += 1;
    let drift = DRIFTS[*count % DRIFTS.len()];
    let from = place.translation.xy() + drift * RADIUS - Vec2::Y * 0.6;
    commands.spawn((
        Floating {
            from,
            drift,
            life: Timer::from_seconds(SECONDS, TimerMode::Once),
        },
        Node {
            position_type: PositionType::Absolute,
            width: px(SIZE.x),
            left: px(-SIZE.x),
            ..default()
        },
        label(&say.text, say.style.0, say.style.1),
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
