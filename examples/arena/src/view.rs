//! What is drawn on the floor of the arena, all of it with shapes.

mod bodies;
mod bursts;
mod lightning;
mod missiles;
mod numbers;
mod plates;

use bevy::camera::ScalingMode;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::game::HALF_SIZE;
use crate::palette;

/// A fighter's radius, in metres.
const RADIUS: f32 = 0.75;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(palette::NIGHT))
        .add_systems(Startup, set_stage)
        .add_plugins((
            bodies::plugin,
            bursts::plugin,
            lightning::plugin,
            missiles::plugin,
            numbers::plugin,
            plates::plugin,
        ));
}

/// Makes flat shapes.
#[derive(SystemParam)]
struct Brush<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

impl Brush<'_> {
    fn shape<M: Into<Mesh>>(&mut self, shape: M, color: Color, layer: f32) -> impl Bundle + use<M> {
        (
            Mesh2d(self.meshes.add(shape)),
            MeshMaterial2d(self.materials.add(color)),
            Transform::from_xyz(0.0, 0.0, layer),
        )
    }
}

/// Finds where a place on the floor is in the window.
#[derive(SystemParam)]
struct Lens<'w, 's> {
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
}

impl Lens<'_, '_> {
    /// Puts the middle of a node's lower edge at a place.
    fn pin(&self, node: &mut Node, size: Vec2, place: Vec2) {
        let (camera, eye) = *self.camera;
        if let Ok(at) = camera.world_to_viewport(eye, place.extend(0.0)) {
            node.left = px(at.x - size.x / 2.0);
            node.top = px(at.y - size.y);
        }
    }
}

fn set_stage(mut brush: Brush, mut gizmos: ResMut<GizmoConfigStore>, mut commands: Commands) {
    let size = HALF_SIZE * 2.0;
    let scaling_mode = ScalingMode::AutoMin {
        min_width: size.x + 3.0,
        min_height: size.y + 6.5,
    };
    let projection = OrthographicProjection {
        scaling_mode,
        ..OrthographicProjection::default_2d()
    };
    // The action bar needs more room below than the clock does above.
    commands.spawn((
        Camera2d,
        Projection::from(projection),
        Transform::from_xyz(0.0, -1.0, 0.0),
    ));
    gizmos.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 2.5;

    commands.spawn(brush.shape(Rectangle::from_size(size), palette::FLOOR, -9.0));
    let mut line = |size: Vec2, at: Vec2, color, layer| {
        commands
            .spawn(brush.shape(Rectangle::from_size(size), color, layer))
            .insert(Transform::from_translation(at.extend(layer)));
    };
    for step in -9..=9 {
        let offset = 2.0 * step as f32;
        line(
            Vec2::new(0.05, size.y),
            Vec2::X * offset,
            palette::TILE,
            -8.0,
        );
        if offset.abs() < HALF_SIZE.y {
            line(
                Vec2::new(size.x, 0.05),
                Vec2::Y * offset,
                palette::TILE,
                -8.0,
            );
        }
    }
    for side in [-1.0, 1.0] {
        let team = if side < 0.0 {
            palette::MANA
        } else {
            palette::HOSTILE
        };
        line(
            Vec2::new(size.x, 0.1),
            Vec2::Y * side * HALF_SIZE.y,
            palette::EDGE,
            -7.0,
        );
        line(
            Vec2::new(0.2, size.y + 0.1),
            Vec2::X * side * HALF_SIZE.x,
            team,
            -6.0,
        );
    }
    let rune = palette::EDGE.mix(&palette::FLOOR, 0.6);
    for radius in [1.5, 5.0, 5.4] {
        commands.spawn(brush.shape(
            Annulus::new(radius - 0.08, radius).mesh().resolution(96),
            rune,
            -7.0,
        ));
    }
}
