//! What is drawn on the floor of the arena, all of it with shapes. It follows the match, and decides nothing.

mod aim;
mod bodies;
mod bursts;
mod camera;
mod field;
mod numbers;
mod plates;
mod shots;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use crate::display::Look;

/// What is drawn over what.
mod layer {
    pub const FLOOR: f32 = -9.0;
    pub const ZONES: f32 = -5.0;
    pub const AIM: f32 = -3.0;
    pub const BURSTS: f32 = -2.0;
    pub const WALLS: f32 = -1.0;
    pub const BODIES: f32 = 1.0;
    pub const SHOTS: f32 = 6.0;
}

/// Something that shows an actor. It goes when the actor does, or when the rules change.
#[derive(Component)]
#[relationship(relationship_target = Depictions)]
pub struct Depicts(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = Depicts, linked_spawn)]
pub struct Depictions(Vec<Entity>);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, read_looks)
        .add_observer(forget_looks)
        .add_plugins((
            aim::plugin,
            bodies::plugin,
            bursts::plugin,
            camera::plugin,
            field::plugin,
            numbers::plugin,
            plates::plugin,
            shots::plugin,
        ));
}

/// The rest of the view and the HUD dress an actor as it gets its [`Look`].
fn read_looks(
    new: Query<Entity, (With<Pose>, Without<Look>)>,
    spellwire: Res<Spellwire>,
    mut commands: Commands,
) {
    for entity in &new {
        if let Some((rules, name)) = spellwire.rules().zip(spellwire.archetype(entity))
            && let (Ok(archetype), Some(body)) = (rules.archetype(name), spellwire.body(entity))
        {
            commands
                .entity(entity)
                .insert(Look::of(rules, archetype, body.radius as f32));
        }
    }
}

fn forget_looks(_: On<RulesReloaded>, actors: Query<Entity, With<Look>>, mut commands: Commands) {
    for actor in &actors {
        commands
            .entity(actor)
            .remove::<Look>()
            .despawn_related::<Depictions>();
    }
}

/// Makes flat shapes. Those with a direction point along y.
#[derive(SystemParam)]
struct Brush<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

type Shape = (Mesh2d, MeshMaterial2d<ColorMaterial>, Transform);

impl Brush<'_> {
    fn shape(&mut self, shape: impl Into<Mesh>, color: Color, layer: f32) -> Shape {
        (
            Mesh2d(self.meshes.add(shape)),
            MeshMaterial2d(self.materials.add(color)),
            Transform::from_xyz(0.0, 0.0, layer),
        )
    }

    fn disc(&mut self, radius: f32, color: Color, layer: f32) -> Shape {
        self.shape(Circle::new(radius).mesh().resolution(48), color, layer)
    }

    fn ring(&mut self, radius: f32, width: f32, color: Color, layer: f32) -> Shape {
        let ring = Annulus::new((radius - width).max(0.0), radius);
        self.shape(ring.mesh().resolution(64), color, layer)
    }

    /// A thick line with round ends.
    fn stroke(&mut self, [from, to]: [Vec2; 2], radius: f32, color: Color, layer: f32) -> Shape {
        let (mesh, material, _) =
            self.shape(Capsule2d::new(radius, from.distance(to)), color, layer);
        (mesh, material, heading(from.midpoint(to), to - from, layer))
    }
}

/// Puts a shape at a place, pointing a way.
fn heading(at: Vec2, way: Vec2, layer: f32) -> Transform {
    let turn = Quat::from_rotation_z(way.to_angle() - std::f32::consts::FRAC_PI_2);
    Transform::from_translation(at.extend(layer)).with_rotation(turn)
}
