//! The camera, which follows the player within what the HUD leaves free.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use crate::hud::Stage;
use crate::palette;

/// So many metres of the floor are always in view.
const VIEW: Vec2 = Vec2::new(34.0, 20.0);
/// How much is shown beyond the outermost walls.
const MARGIN: f32 = 1.5;
/// How far it looks from the player toward the middle of the field.
const LEAN: f32 = 0.35;
const AGILITY: f32 = 7.0;

/// The place on the floor that is in the middle of the stage.
#[derive(Component, Default)]
struct Gaze(Vec2);

/// What is pinned to the floor comes after this.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Framing;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(palette::NIGHT))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Camera2d, Gaze::default()));
        })
        .add_systems(Update, frame.in_set(Framing));
}

fn frame(
    camera: Single<(&mut Gaze, &mut Transform)>,
    own: Query<&Pose, With<LocalActor>>,
    (stage, nodes, window): (Res<Stage>, Query<&ComputedNode>, Single<&Window>),
    (spellwire, time): (Res<Spellwire>, Res<Time>),
) {
    let (mut gaze, mut transform) = camera.into_inner();
    let free = nodes
        .get(stage.0)
        .map(|it| it.size() * it.inverse_scale_factor());
    let Some(free) = free.ok().filter(|it| it.min_element() > 0.0) else {
        return;
    };
    let metres_per_pixel = (VIEW / free).max_element();
    if let Some((pose, rules)) = own.single().ok().zip(spellwire.rules()) {
        let field = super::field::bounds(rules).inflate(MARGIN);
        let play = (field.half_size() - free * metres_per_pixel / 2.0).max(Vec2::ZERO);
        let goal = pose
            .position
            .xy()
            .lerp(field.center(), LEAN)
            .clamp(field.center() - play, field.center() + play);
        gaze.0.smooth_nudge(&goal, AGILITY, time.delta_secs());
    }
    // The stage is in the window's upper left corner.
    let off_centre = (window.size() - free) / 2.0 * Vec2::new(1.0, -1.0);
    transform.translation = (gaze.0 + off_centre * metres_per_pixel).extend(0.0);
    transform.scale = Vec2::splat(metres_per_pixel).extend(1.0);
}

/// Finds where a place on the floor is in the window.
#[derive(SystemParam)]
pub struct Lens<'w, 's> {
    camera: Single<'w, 's, (&'static Camera, &'static Transform)>,
}

impl Lens<'_, '_> {
    /// Puts the middle of a node's lower edge at a place.
    pub fn pin(&self, node: &mut Node, size: Vec2, place: Vec2) {
        // Its `GlobalTransform` is a frame old.
        let (camera, &eye) = *self.camera;
        if let Ok(at) = camera.world_to_viewport(&eye.into(), place.extend(0.0)) {
            node.left = px(at.x - size.x / 2.0);
            node.top = px(at.y - size.y);
        }
    }
}
