//! Each fighter's shape, and the rings that show its state.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use super::{Brush, RADIUS};
use crate::controls::Cursor;
use crate::game::{self, Class, FIGHT, Fighter};
use crate::palette;

/// The part of a fighter that turns, and shrinks when it dies.
#[derive(Component)]
struct Body;

/// Shown for as long as the looping cue plays.
#[derive(Component)]
struct Bubble;

pub fn plugin(app: &mut App) {
    app.add_observer(dress)
        .add_observer(raise_shield)
        .add_observer(lower_shield)
        .add_systems(
            Update,
            (pose, draw_states, draw_aim.run_if(in_state(FIGHT))),
        );
}

fn dress(
    new: On<Add, Fighter>,
    fighters: Query<&Fighter>,
    mut brush: Brush,
    mut commands: Commands,
) {
    let Ok(&Fighter { class, .. }) = fighters.get(new.entity) else {
        return;
    };
    let (sides, radius) = match class {
        Class::Player => (40, RADIUS),
        Class::Knight => (6, RADIUS * 1.1),
        Class::Warrior => (4, RADIUS * 1.25),
        Class::Ranger => (3, RADIUS * 1.25),
        Class::Elementalist => (5, RADIUS * 1.1),
    };
    let color = palette::of_class(class);
    let outline = |scale: f32| RegularPolygon::new(radius * scale, sides);
    let nose = Triangle2d::new(
        Vec2::new(0.0, 0.45),
        Vec2::new(-0.26, -0.2),
        Vec2::new(0.26, -0.2),
    );
    let parts = children![
        brush.shape(outline(1.4), color.with_alpha(0.05), 1.0),
        brush.shape(outline(1.0), color, 2.0),
        brush.shape(outline(0.78), color.mix(&palette::NIGHT, 0.68), 3.0),
        brush.shape(nose, color, 4.0),
    ];
    let body = (Body, Transform::default(), Visibility::default(), parts);
    commands
        .entity(new.entity)
        .insert_if_new(Visibility::default())
        .with_child(body);
}

fn raise_shield(cue: On<CueAdded>, mut brush: Brush, mut commands: Commands) {
    if cue.name == "Cue.Shield" {
        let rim = brush.shape(Annulus::new(1.22, 1.3), palette::SHIELD, 0.1);
        let glow = brush.shape(Circle::new(1.3), palette::SHIELD.with_alpha(0.08), 5.0);
        commands
            .entity(cue.entity)
            .insert_if_new(Visibility::default())
            .with_child((Bubble, glow, children![rim]));
    }
}

fn lower_shield(
    cue: On<CueRemoved>,
    bubbles: Query<(Entity, &ChildOf), With<Bubble>>,
    mut commands: Commands,
) {
    let bubble = bubbles.iter().find(|(_, of)| of.parent() == cue.entity);
    if let Some((bubble, _)) = bubble.filter(|_| cue.name == "Cue.Shield") {
        commands.entity(bubble).despawn();
    }
}

/// The player faces the cursor, and the others their nearest enemy.
fn pose(
    mut bodies: Query<(&mut Transform, &ChildOf), With<Body>>,
    fighters: Query<(&Fighter, &Tags, Has<LocalActor>)>,
    cursor: Res<Cursor>,
    time: Res<Time>,
) {
    for (mut body, of) in &mut bodies {
        let Ok((fighter, tags, is_local)) = fighters.get(of.parent()) else {
            continue;
        };
        let enemies = fighters.iter().filter(|(other, tags, _)| {
            other.class.team() != fighter.class.team() && game::is_alive(tags)
        });
        let offsets = enemies.map(|(other, ..)| other.position - fighter.position);
        let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length()));
        let aimed = is_local.then_some(cursor.point - fighter.position);
        if let Some(facing) = aimed.or(nearest) {
            let turned = Quat::from_rotation_z(facing.to_angle() - std::f32::consts::FRAC_PI_2);
            body.rotation.smooth_nudge(&turned, 14.0, time.delta_secs());
        }
        let scale = Vec3::splat(if game::is_alive(tags) { 1.0 } else { 0.3 });
        body.scale.smooth_nudge(&scale, 9.0, time.delta_secs());
    }
}

fn draw_states(fighters: Query<(&Transform, &Tags)>, time: Res<Time>, mut gizmos: Gizmos) {
    for (transform, tags) in &fighters {
        let debuffs = tags
            .iter()
            .filter_map(|(tag, _)| tag.strip_prefix("Debuff."));
        for (index, debuff) in debuffs.enumerate() {
            for mote in 0..3 {
                let angle = 4.0 * time.elapsed_secs() + 2.1 * mote as f32 + 0.6 * index as f32;
                let at = transform.translation.xy() + Vec2::from_angle(angle) * (RADIUS + 0.35);
                gizmos
                    .circle_2d(at, 0.07, palette::of_magic(debuff))
                    .resolution(8);
            }
        }
    }
}

fn draw_aim(cursor: Res<Cursor>, places: Query<&Transform>, time: Res<Time>, mut gizmos: Gizmos) {
    gizmos.circle_2d(cursor.point, 0.25, palette::TEXT.with_alpha(0.6));
    let Some(enemy) = cursor.enemy.and_then(|enemy| places.get(enemy).ok()) else {
        return;
    };
    for quarter in 0..4 {
        let turn = Rot2::degrees(90.0 * quarter as f32 + 50.0 * time.elapsed_secs());
        gizmos.arc_2d(
            Isometry2d::new(enemy.translation.xy(), turn),
            0.8,
            RADIUS + 0.6,
            palette::GOLD,
        );
    }
}
