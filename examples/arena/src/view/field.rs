//! The floor, and the rules' walls on it.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::Rules;

use super::{Brush, layer};
use crate::display::on_floor;
use crate::palette;

const TILE: f32 = 2.0;
/// Bounds the grid of a vast field.
const MOST_TILES: f32 = 200.0;
/// The floor of rules with few walls, or none.
const LEAST_SIZE: Vec2 = Vec2::new(30.0, 18.0);
const LEAST_WALL_WIDTH: f32 = 0.25;

#[derive(Component)]
struct Scenery;

pub fn plugin(app: &mut App) {
    app.add_systems(OnExit(Phase::NONE), build).add_observer(
        |_: On<RulesReloaded>, mut commands: Commands| commands.run_system_cached(build),
    );
}

/// The rectangle that holds every wall.
pub fn bounds(rules: &Rules) -> Rect {
    let ends = rules
        .walls()
        .iter()
        .flat_map(|it| [it.from, it.to])
        .map(on_floor);
    ends.fold(
        Rect::from_center_size(Vec2::ZERO, LEAST_SIZE),
        |all, end| all.union_point(end),
    )
}

fn build(
    old: Query<Entity, With<Scenery>>,
    spellwire: Res<Spellwire>,
    mut brush: Brush,
    mut commands: Commands,
) {
    let Some(rules) = spellwire.rules() else {
        return;
    };
    old.iter().for_each(|it| commands.entity(it).despawn());
    let field = bounds(rules);
    let mut floor = brush.shape(Rectangle::from_size(field.size()), palette::FLOOR, 0.0);
    floor.2.translation = field.center().extend(layer::FLOOR);
    let mut shapes = vec![floor];

    let tile = TILE.max(field.size().max_element() / MOST_TILES);
    for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
        for step in 1..(field.size().dot(across) / tile).ceil() as u32 {
            let from = field.min + across * tile * step as f32;
            let line = [from, from + along * field.size()];
            shapes.push(brush.stroke(line, 0.025, palette::TILE, layer::FLOOR + 1.0));
        }
    }
    for wall in rules.walls() {
        let ends = [wall.from, wall.to].map(on_floor);
        let radius = (wall.width as f32).max(LEAST_WALL_WIDTH) / 2.0;
        let top = palette::EDGE.mix(&palette::NIGHT, 0.25);
        shapes.push(brush.stroke(ends, radius, palette::EDGE.lighter(0.06), layer::WALLS));
        shapes.push(brush.stroke(ends, radius - 0.08, top, layer::WALLS + 0.1));
    }
    commands.spawn_batch(shapes.into_iter().map(|shape| (Scenery, shape)));
}
