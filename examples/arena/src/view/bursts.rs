//! Flashes and blasts. They follow cues, and decide nothing.

use bevy::prelude::*;

use bevy_spellwire::prelude::*;

use super::{Brush, RADIUS};

use crate::palette;

/// As in the rules.
const METEOR_RADIUS: f32 = 3.0;

/// A disc that grows and fades.
#[derive(Component)]
struct Burst(Timer);

pub fn plugin(app: &mut App) {
    app.add_observer(play).add_systems(Update, fade);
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

fn play(cue: On<Cue>, places: Query<&Transform>, mut brush: Brush, mut commands: Commands) {
    let Ok(place) = places.get(cue.entity) else {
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
