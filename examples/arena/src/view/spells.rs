//! Bolts, blasts and lightning. They follow cues, and decide nothing.

use bevy::prelude::*;
use bevy_spellwire::WorldEvent;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::EventKind;

use super::{Brush, RADIUS};
use crate::controls::Cursor;
use crate::palette;

/// As in the rules.
const METEOR_RADIUS: f32 = 3.0;
const FIRE_BOLT_SPEED: f32 = 25.0;
const ZAP_SECONDS: f32 = 0.42;

#[derive(Component)]
struct Missile {
    target: Entity,
    speed: f32,
    color: Color,
}

/// A disc that grows and fades.
#[derive(Component)]
struct Burst(Timer);

#[derive(Component)]
struct Zap {
    ends: [Entity; 2],
    life: Timer,
}

/// Until then, a fighter's hits are lightning. Later ones are the ticks of its debuff.
#[derive(Component)]
struct ChargedUntil(f32);

pub fn plugin(app: &mut App) {
    app.add_observer(charge)
        .add_observer(play)
        .add_systems(Update, (launch_own, fly, fade, crackle));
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

fn burst(commands: &mut Commands, brush: &mut Brush, at: Vec2, radius: f32, color: Color) {
    let life = Burst(Timer::from_seconds(0.3 + 0.2 * radius, TimerMode::Once));
    let disc = brush.shape(
        Circle::new(radius).mesh().resolution(64),
        color.with_alpha(0.5),
        0.0,
    );
    commands
        .spawn((life, disc))
        .insert(Transform::from_translation(at.extend(0.5)));
}

fn zap(from: Entity, to: Entity) -> Zap {
    Zap {
        ends: [from, to],
        life: Timer::from_seconds(ZAP_SECONDS, TimerMode::Once),
    }
}

fn is_lightning(ability: &str) -> bool {
    matches!(ability, "Electrocute" | "Shock")
}

fn charge(
    cast: On<CastStarted>,
    own: Query<(), With<LocalActor>>,
    (cursor, time): (Res<Cursor>, Res<Time>),
    mut commands: Commands,
) {
    if is_lightning(&cast.ability) {
        let until = time.elapsed_secs() + cast.time.as_secs_f32() + ZAP_SECONDS;
        commands.entity(cast.entity).insert(ChargedUntil(until));
        if let Some(victim) = cursor.victim.filter(|_| own.contains(cast.entity)) {
            commands.spawn(zap(cast.entity, victim));
        }
    }
}

fn play(
    cue: On<Cue>,
    fighters: Query<(&Transform, Option<&ChargedUntil>, Has<LocalActor>)>,
    (spellwire, time): (Res<Spellwire>, Res<Time>),
    mut brush: Brush,
    mut commands: Commands,
) {
    let Ok((place, ..)) = fighters.get(cue.entity) else {
        return;
    };
    let here = place.translation.xy();
    let mut flash = |at, radius, color| burst(&mut commands, &mut brush, at, radius, color);
    match (cue.name.as_str(), cue.context.hit()) {
        ("Cue.Meteor", Some(hit)) => {
            let at = Vec2::new(hit.point.x as f32, hit.point.y as f32);
            flash(at, METEOR_RADIUS, palette::FIRE);
            flash(at, METEOR_RADIUS / 2.0, palette::GOLD);
        }
        ("Cue.Damage", _) => flash(here, RADIUS, palette::TEXT),
        ("Cue.Heal", _) => flash(here, 1.8, palette::HEAL),
        ("Cue.Death", _) => flash(here, 1.8, palette::HOSTILE),
        ("Cue.LevelUp", _) => flash(here, 2.5, palette::GOLD),
        _ => {}
    }

    let Some(caster) = cue.instigator else { return };
    let Ok((from, charged, is_own)) = fighters.get(caster) else {
        return;
    };
    if let Some(kind) = cue.name.strip_prefix("Cue.Launch.").filter(|_| !is_own) {
        let (target, speed, color) = (cue.entity, cue.value as f32, palette::of_magic(kind));
        commands.spawn(missile(
            &mut brush,
            from.translation.xy(),
            Missile {
                target,
                speed,
                color,
            },
        ));
    } else if cue.name == "Cue.Damage"
        && let Some((rules, ability)) = spellwire.rules().zip(cue.context.ability())
        && is_lightning(rules.name(ability))
        && charged.is_some_and(|it| time.elapsed_secs() < it.0)
    {
        commands.spawn(zap(caster, cue.entity));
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
        let (way, step) = (
            target - transform.translation,
            missile.speed * time.delta_secs(),
        );
        if way.length() <= step {
            commands.entity(entity).despawn();
        } else {
            transform.translation += way.clamp_length_max(step);
            transform.rotation = Quat::from_rotation_z(way.xy().to_angle());
        }
    }
}

fn fade(
    mut bursts: Query<(
        Entity,
        &mut Burst,
        &mut Transform,
        &MeshMaterial2d<ColorMaterial>,
    )>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut burst, mut transform, material) in &mut bursts {
        let left = burst.0.tick(time.delta()).fraction_remaining();
        transform.scale = Vec3::splat(1.0 - 0.6 * left.powi(4));
        if let Some(mut material) = materials.get_mut(material) {
            material.color.set_alpha(0.5 * left * left);
        }
        if burst.0.is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

fn crackle(
    mut zaps: Query<(Entity, &mut Zap)>,
    places: Query<&Transform>,
    time: Res<Time>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for (entity, mut zap) in &mut zaps {
        if let Ok(ends) = places.get_many(zap.ends) {
            let [from, to] = ends.map(|place| place.translation.xy());
            let across = (to - from).normalize_or_zero().perp();
            for (strand, color) in [
                (0.0, palette::LIGHTNING),
                (7.0, palette::TEXT.with_alpha(0.5)),
            ] {
                let flicker = (time.elapsed_secs() * 20.0).floor() + strand;
                let kink = |step: u8| {
                    let (along, noise) = (
                        f32::from(step) / 14.0,
                        (f32::from(step).powi(2) * 1.7 + flicker * 2.3).sin(),
                    );
                    from.lerp(to, along) + across * noise * (along * (1.0 - along)).sqrt()
                };
                gizmos.linestrip_2d((0..=14).map(kink), color);
            }
        }
        if zap.life.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
