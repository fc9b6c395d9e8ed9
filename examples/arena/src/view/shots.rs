//! Shots in flight, and the beams of those that arrive at once. Each has its shooter's colour.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_spellwire::WorldEvent;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{ActorId, EventKind, Shot, ShotId};

use super::bursts::{Fading, flash};
use super::{Brush, heading, layer};
use crate::display::{Look, on_floor};
use crate::palette;

const LEAST_RADIUS: f32 = 0.16;
/// A tail shows so many seconds of flight.
const TAIL: f32 = 0.09;

/// A shot that arrived at once, with its shooter.
#[derive(Component)]
struct Beam(Option<ActorId>, Shot);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (fly, (launch_beams, stop).chain()));
}

fn tint(shooter: Option<Entity>, looks: &Query<&Look>) -> Color {
    let look = shooter.and_then(|it| looks.get(it).ok());
    look.map_or(palette::TEXT, |it| it.color.lighter(0.08))
}

fn fly(
    mut drawn: Local<HashMap<(Option<Entity>, ShotId), Entity>>,
    looks: Query<&Look>,
    spellwire: Res<Spellwire>,
    mut brush: Brush,
    mut commands: Commands,
) {
    let mut flying = HashMap::new();
    for (shooter, shot) in spellwire.shots() {
        let place = heading(
            on_floor(shot.from),
            on_floor(shot.to - shot.from),
            layer::SHOTS,
        );
        let entity = drawn.remove(&(shooter, shot.id)).unwrap_or_else(|| {
            commands
                .spawn(missile(&mut brush, &shot, tint(shooter, &looks)))
                .id()
        });
        commands.entity(entity).insert(place);
        if let Some(twin) = flying.insert((shooter, shot.id), entity) {
            commands.entity(twin).despawn();
        }
    }
    for (_, gone) in std::mem::replace(&mut *drawn, flying) {
        commands.entity(gone).despawn();
    }
}

fn missile(brush: &mut Brush, shot: &Shot, color: Color) -> impl Bundle + use<> {
    let radius = (shot.radius as f32).max(LEAST_RADIUS);
    let tail = Triangle2d::new(
        Vec2::X * radius,
        Vec2::NEG_X * radius,
        Vec2::NEG_Y * shot.speed as f32 * TAIL,
    );
    let parts = children![
        brush.shape(tail, color.with_alpha(0.35), 0.0),
        brush.disc(radius, color, 0.1),
        brush.disc(radius / 2.0, palette::TEXT, 0.2),
    ];
    (Transform::default(), Visibility::default(), parts)
}

fn launch_beams(
    mut events: MessageReader<WorldEvent>,
    looks: Query<&Look>,
    mut brush: Brush,
    mut commands: Commands,
) {
    for WorldEvent { entity, event, .. } in events.read() {
        if let EventKind::ShotLaunched { shot } = &event.kind
            && shot.speed == 0.0
        {
            let ends = [shot.from, shot.to].map(on_floor);
            let stroke = brush.stroke(
                ends,
                0.07,
                tint(*entity, &looks).with_alpha(0.9),
                layer::SHOTS,
            );
            commands.spawn((Beam(event.actor, **shot), Fading::new(0.5, 0.9), stroke));
        }
    }
}

/// A beam that was predicted is cut short once the server has said what it met.
fn stop(
    mut events: MessageReader<WorldEvent>,
    mut beams: Query<(&Beam, &mut Transform)>,
    looks: Query<&Look>,
    mut brush: Brush,
    mut commands: Commands,
) {
    for WorldEvent { entity, event, .. } in events.read() {
        let EventKind::ShotStopped { shot: id, at } = event.kind else {
            continue;
        };
        commands.spawn(flash(&mut brush, on_floor(at), 0.6, tint(*entity, &looks)));
        for (Beam(shooter, shot), mut transform) in &mut beams {
            if *shooter == event.actor && shot.id == id {
                let middle = on_floor(shot.from).midpoint(on_floor(at));
                transform.translation = middle.extend(layer::SHOTS);
                transform.scale.y =
                    (shot.from.distance(at) / shot.from.distance(shot.to)).min(1.0) as f32;
            }
        }
    }
}
