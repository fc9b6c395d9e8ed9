//! Flashes, blasts and swings. They follow cues.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::{Brush, Shape, aim, heading, layer};
use crate::display::{Look, Reach};
use crate::palette;

/// A shape that fades away, from this opacity.
#[derive(Component)]
pub struct Fading {
    life: Timer,
    alpha: f32,
}

impl Fading {
    pub fn new(seconds: f32, alpha: f32) -> Self {
        Self {
            life: Timer::from_seconds(seconds, TimerMode::Once),
            alpha,
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_observer(play).add_systems(Update, fade);
}

/// A large one lasts longer, and is fainter.
pub fn flash(brush: &mut Brush, at: Vec2, radius: f32, color: Color) -> (Fading, Shape) {
    let alpha = (0.25 / radius).clamp(0.1, 0.3);
    let mut disc = brush.disc(radius, color.with_alpha(alpha), 0.0);
    disc.2.translation = at.extend(layer::BURSTS);
    (Fading::new(0.25 + 0.1 * radius.min(6.0), alpha), disc)
}

fn play(
    cue: On<Cue>,
    actors: Query<(&Pose, &Look)>,
    own: Query<Entity, With<LocalActor>>,
    spellwire: Res<Spellwire>,
    mut brush: Brush,
    mut commands: Commands,
) {
    let Ok((pose, look)) = actors.get(cue.entity) else {
        return;
    };
    let here = pose.position.xy();
    let cause = cue.instigator.and_then(|it| actors.get(it).ok());
    let color = cause.map_or(look.color, |it| it.1.color);
    let (radius, color) = match cue.name.as_str() {
        "Cue.Damage" if look.radius > 1.0 => return,
        "Cue.Damage" => (look.radius + 0.3, palette::TEXT),
        "Cue.Heal" => (look.radius + 0.3, palette::HEAL),
        "Cue.Death" => (look.radius + 1.5, palette::HOSTILE),
        "Cue.Blast" => (cue.value as f32, color),
        "Cue.Swing" => {
            let ability = spellwire
                .rules()
                .zip(cue.context.ability())
                .map(|(rules, it)| rules.name(it));
            if let Some((own, ability)) = own.single().ok().zip(ability)
                && let Some(reach) = Reach::of(&spellwire, own, ability)
            {
                let (mesh, material, _) = aim::cone(&mut brush, reach, color.with_alpha(0.3));
                let place = heading(here, pose.facing.xy(), layer::AIM);
                commands.spawn((Fading::new(0.5, 0.3), mesh, material, place));
            }
            return;
        }
        _ => (look.radius + 0.8, color),
    };
    commands.spawn(flash(&mut brush, here, radius, color));
}

fn fade(
    mut shapes: Query<(Entity, &mut Fading, &MeshMaterial2d<ColorMaterial>)>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut fading, material) in &mut shapes {
        if fading.life.is_finished() {
            commands.entity(entity).despawn();
        } else if let Some(mut material) = materials.get_mut(material) {
            material
                .color
                .set_alpha(fading.alpha * fading.life.fraction_remaining().powi(2));
        }
        fading.life.tick(time.delta());
    }
}
