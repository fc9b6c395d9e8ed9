//! Bolts in flight. They follow cues, and decide nothing.

use bevy::prelude::*;
use bevy_spellwire::WorldEvent;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::EventKind;

use super::Brush;
use crate::controls::Cursor;
use crate::palette;

/// As in the rules.
const FIRE_BOLT_SPEED: f32 = 25.0;

#[derive(Component)]
struct Missile {
    target: Entity,
    speed: f32,
    color: Color,
}

pub fn plugin(app: &mut App) {
    app.add_observer(launch)
        .add_systems(Update, (launch_own, fly));
}

fn missile(brush: &mut Brush, from: Vec2, missile: Missile) -> impl Bundle + use<> {
    let tail = Triangle2d::new(
        Vec2::new(0.0, 0.2),
        Vec2::new(-2.2, 0.0),
        Vec2::new(0.0, -0.2),
    );
    let parts = children![
        brush.shape(tail, missile.color.with_alpha(0.45), 6.0),
        brush.shape(Circle::new(0.45), missile.color.with_alpha(0.12), 6.1),
        brush.shape(Circle::new(0.22), missile.color, 6.2),
    ];
    (
        missile,
        Transform::from_translation(from.extend(0.0)),
        Visibility::default(),
        parts,
    )
}

fn launch(
    cue: On<Cue>,
    others: Query<&Transform, Without<LocalActor>>,
    mut brush: Brush,
    mut commands: Commands,
) {
    if let Some(kind) = cue.name.strip_prefix("Cue.Launch.")
        && let Some(caster) = cue.instigator
        && let Ok(place) = others.get(caster)
    {
        let bolt = Missile {
            target: cue.entity,
            speed: cue.value as f32,
            color: palette::of_magic(kind),
        };
        commands.spawn(missile(&mut brush, place.translation.xy(), bolt));
    }
}

/// The player's own bolt leaves when it is predicted to, not a round trip later.
fn launch_own(
    mut events: MessageReader<WorldEvent>,
    own: Single<(Entity, &Transform), With<LocalActor>>,
    (spellwire, cursor): (Res<Spellwire>, Res<Cursor>),
    mut brush: Brush,
    mut commands: Commands,
) {
    let (entity, place) = *own;
    for told in events.read().filter(|told| told.entity == Some(entity)) {
        if let EventKind::Committed { ability } = told.event.kind
            && spellwire
                .rules()
                .is_some_and(|rules| rules.name(ability) == "FireBolt")
            && let Some(target) = cursor.victim
        {
            let bolt = Missile {
                target,
                speed: FIRE_BOLT_SPEED,
                color: palette::FIRE,
            };
            commands.spawn(missile(&mut brush, place.translation.xy(), bolt));
        }
    }
}

fn fly(
    mut missiles: Query<(Entity, &Missile, &mut Transform)>,
    places: Query<&Transform, Without<Missile>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, missile, mut transform) in &mut missiles {
        let target = places.get(missile.target).unwrap_or(&transform).translation;
        let way = target - transform.translation;
        let step = missile.speed * time.delta_secs();
        if way.length() <= step {
            commands.entity(entity).despawn();
        } else {
            transform.translation += way.clamp_length_max(step);
            transform.rotation = Quat::from_rotation_z(way.xy().to_angle());
        }
    }
}
