//! Turns keys and the cursor into movement and abilities.

use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use crate::game::{self, Decide, FIGHT, MONSTERS};

/// One place on the action bar.
pub struct Slot {
    pub ability: &'static str,
    pub label: &'static str,
    key: KeyCode,
    button: Option<MouseButton>,
    aims: Aims,
}

#[derive(Clone, Copy, PartialEq)]
enum Aims {
    Enemy,
    Floor,
    Nowhere,
}

pub const SLOTS: [Slot; 5] = [
    Slot::new(
        "FireBolt",
        "1 LMB",
        KeyCode::Digit1,
        Some(MouseButton::Left),
        Aims::Enemy,
    ),
    Slot::new(
        "Meteor",
        "2 RMB",
        KeyCode::Digit2,
        Some(MouseButton::Right),
        Aims::Floor,
    ),
    Slot::new("Electrocute", "3 hold", KeyCode::Digit3, None, Aims::Enemy),
    Slot::new("Shield", "4", KeyCode::Digit4, None, Aims::Nowhere),
    Slot::new("Potion", "5", KeyCode::Digit5, None, Aims::Nowhere),
];

impl Slot {
    const fn new(
        ability: &'static str,
        label: &'static str,
        key: KeyCode,
        button: Option<MouseButton>,
        aims: Aims,
    ) -> Self {
        Self {
            ability,
            label,
            key,
            button,
            aims,
        }
    }
}

/// What the player points at.
#[derive(Resource, Default)]
pub struct Cursor {
    pub point: Vec2,
    /// The living monster nearest to the point.
    pub enemy: Option<Entity>,
    /// Whom the latest spell was aimed at.
    pub victim: Option<Entity>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Cursor>()
        .add_systems(
            PreUpdate,
            (point, cast.run_if(in_state(FIGHT)))
                .chain()
                .after(InputSystems),
        )
        .add_systems(FixedUpdate, steer.in_set(Decide));
}

fn point(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    actors: Query<(Entity, &Transform, &Team, &Tags)>,
    mut cursor: ResMut<Cursor>,
) {
    let (camera, eye) = *camera;
    let seen = window
        .cursor_position()
        .and_then(|at| camera.viewport_to_world_2d(eye, at).ok());
    let point = seen
        .unwrap_or(cursor.point)
        .clamp(-game::HALF_SIZE, game::HALF_SIZE);
    let enemies = actors
        .iter()
        .filter(|&(.., &team, tags)| team == MONSTERS && game::is_alive(tags));
    let distances = enemies.map(|(it, place, ..)| (it, place.translation.xy().distance(point)));
    cursor.enemy = distances
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(enemy, _)| enemy);
    cursor.point = point;
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut input: Single<&mut GameInput, With<LocalActor>>) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};

    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let x = held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]);
    let y = held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]);
    input.set_if_neq(game::encode_direction(Vec2::new(x, y)));
}

/// Runs once a frame, because a fixed step would miss some presses and see others twice.
fn cast(
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    own: Single<(Entity, &Tags), With<LocalActor>>,
    spellwire: Res<Spellwire>,
    mut cursor: ResMut<Cursor>,
    mut commands: Commands,
) {
    let (entity, tags) = *own;
    let mut is_idle = !tags.has("State");
    // The bolt comes last, so that holding its button leaves room for the others.
    for slot in SLOTS.iter().rev() {
        let is_pressed =
            keys.just_pressed(slot.key) || slot.button.is_some_and(|it| mouse.just_pressed(it));
        let is_held = keys.pressed(slot.key) || slot.button.is_some_and(|it| mouse.pressed(it));
        let aim = match (slot.aims, cursor.enemy) {
            (Aims::Enemy, Some(enemy)) => Some(enemy.into()),
            (Aims::Enemy, None) => None,
            (Aims::Floor, _) => Some(game::floor_at(cursor.point)),
            (Aims::Nowhere, _) => Some(Aim::None),
        };
        let repeats =
            is_held && is_idle && slot.aims != Aims::Nowhere && is_ready(&spellwire, entity, slot);
        if let Some(aim) = aim.filter(|_| is_pressed || repeats) {
            commands.entity(entity).activate(slot.ability, aim);
            cursor.victim = if is_idle { cursor.enemy } else { cursor.victim };
            is_idle &= slot.aims == Aims::Nowhere;
        }
        if keys.just_released(slot.key) {
            commands.entity(entity).release(slot.ability);
        }
    }
}

/// Whether the ability would start now, going by what this app predicts.
pub fn is_ready(spellwire: &Spellwire, entity: Entity, slot: &Slot) -> bool {
    let known = spellwire.world().zip(spellwire.actor(entity));
    known.is_some_and(|(world, actor)| {
        let ability = world.rules().ability(slot.ability);
        ability.is_ok_and(|ability| world.can_activate(actor, ability, &default()))
    })
}
