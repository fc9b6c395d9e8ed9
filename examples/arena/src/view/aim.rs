//! Shows what the ability that is being aimed would cover, and which enemy is under the cursor.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::Why;

use super::{Brush, Shape, heading, layer};
use crate::controls::{Aiming, Cursor};
use crate::display::{Aims, Look, Reach};
use crate::game::FIGHT;
use crate::palette;

/// The narrowest lane that is drawn.
const LEAST_RADIUS: f32 = 0.12;

/// Holds what its children show. They are drawn from the hero along y, but for a [`Spot`].
#[derive(Component, Default, PartialEq)]
struct Indicator(Option<(Aims, Reach, Color)>);

/// The circle that follows the cursor, as far as the range allows.
#[derive(Component)]
struct Spot;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| {
        commands.spawn((
            Indicator::default(),
            Transform::default(),
            Visibility::default(),
        ));
    })
    .add_systems(
        Update,
        ((shape, place).chain(), mark_enemy.run_if(in_state(FIGHT))),
    );
}

fn shape(
    indicator: Single<(Entity, &mut Indicator)>,
    own: Query<Entity, With<LocalActor>>,
    (aiming, cursor, spellwire): (Res<Aiming>, Res<Cursor>, Res<Spellwire>),
    mut brush: Brush,
    mut commands: Commands,
) {
    let wanted = aiming.0.as_ref().and_then(|(_, ability)| {
        let (own, rules) = own.single().ok().zip(spellwire.rules())?;
        let aims = Aims::of(rules, ability);
        let denial = spellwire.why_not(own, ability, cursor.aim(aims)).ok()?;
        let would_fail = denial.is_some_and(|it| it.why() != Why::AlreadyActive);
        let color = if would_fail {
            palette::HOSTILE
        } else {
            palette::SHIELD
        };
        Some((aims, Reach::of(&spellwire, own, ability)?, color))
    });
    let (entity, mut indicator) = indicator.into_inner();
    if !indicator.set_if_neq(Indicator(wanted)) {
        return;
    }
    let mut holder = commands.entity(entity);
    holder.despawn_children();
    let Some((aims, reach, color)) = wanted else {
        return;
    };
    let (fill, rim) = (color.with_alpha(0.08), color.with_alpha(0.6));
    let range = brush.ring(reach.range, 0.05, color.with_alpha(0.2), 0.0);
    match aims {
        Aims::Line => {
            let (end, radius) = (Vec2::Y * reach.range, reach.radius.max(LEAST_RADIUS));
            let head = [Vec2::new(-0.5, -0.6), Vec2::new(0.5, -0.6)];
            holder.with_child(brush.stroke([Vec2::ZERO, end], radius, fill, 0.0));
            for barb in head {
                holder.with_child(brush.stroke([end + barb, end], 0.05, rim, 0.1));
            }
            holder.with_child(range)
        }
        Aims::Cone => holder
            .with_child(cone(&mut brush, reach, fill))
            .with_child(range),
        Aims::Circle => {
            let edge = brush.ring(reach.radius, 0.07, rim, 0.1);
            holder
                .with_child((Spot, brush.disc(reach.radius, fill, 0.0), children![edge]))
                .with_child(range)
        }
        Aims::Actor | Aims::Nowhere => holder.with_child(brush.ring(reach.range, 0.07, rim, 0.0)),
    };
}

pub fn cone(brush: &mut Brush, reach: Reach, color: Color) -> Shape {
    brush.shape(
        CircularSector::from_radians(reach.range, reach.angle),
        color,
        0.0,
    )
}

fn place(
    indicator: Single<(&Indicator, &mut Transform)>,
    mut spots: Query<&mut Transform, (With<Spot>, Without<Indicator>)>,
    own: Single<&Pose, With<LocalActor>>,
    cursor: Res<Cursor>,
) {
    let (indicator, mut transform) = indicator.into_inner();
    if let Some((_, reach, _)) = indicator.0 {
        let way = cursor.point - own.position.xy();
        *transform = heading(own.position.xy(), way, layer::AIM);
        for mut spot in &mut spots {
            spot.translation.y = way.length().min(reach.range);
        }
    }
}

fn mark_enemy(
    cursor: Res<Cursor>,
    actors: Query<(&Pose, &Look)>,
    time: Res<Time>,
    mut gizmos: Gizmos,
) {
    gizmos.circle_2d(cursor.point, 0.15, palette::TEXT.with_alpha(0.6));
    let Some((pose, look)) = cursor.enemy.and_then(|enemy| actors.get(enemy).ok()) else {
        return;
    };
    for quarter in 0..4 {
        let turn = Rot2::degrees(90.0 * quarter as f32 + 50.0 * time.elapsed_secs());
        gizmos.arc_2d(
            Isometry2d::new(pose.position.xy(), turn),
            0.7,
            look.radius + 0.45,
            palette::GOLD,
        );
    }
}
