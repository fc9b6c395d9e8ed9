//! Turns keys and the cursor into walking and abilities.

use bevy::input::InputSystems;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_spellwire::prelude::*;

use crate::display::{self, Aims, Look};
use crate::game::{FIGHT, RIVALS};

/// The key of each slot of the action bar. The first slots have a mouse button too.
pub const KEYS: [KeyCode; 6] = [
    KeyCode::Digit1,
    KeyCode::Digit2,
    KeyCode::Digit3,
    KeyCode::Digit4,
    KeyCode::Digit5,
    KeyCode::Digit6,
];
pub const BUTTONS: [(MouseButton, &str); 2] =
    [(MouseButton::Left, "LMB"), (MouseButton::Right, "RMB")];

/// What the keys and the mouse are for.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Focus {
    #[default]
    Picking,
    Playing,
}

/// What the player points at.
#[derive(Resource, Default)]
pub struct Cursor {
    pub point: Vec2,
    /// The targetable enemy nearest to the point.
    pub enemy: Option<Entity>,
}

impl Cursor {
    pub fn aim(&self, aims: Aims) -> Aim {
        match aims {
            Aims::Line | Aims::Cone | Aims::Circle => self.point.extend(0.0).into(),
            Aims::Actor => self.enemy.map_or(Aim::None, Aim::from),
            Aims::Nowhere => Aim::None,
        }
    }
}

/// The slot whose key is held to aim, and its ability.
#[derive(Resource, Default)]
pub struct Aiming(pub Option<(usize, String)>);

pub fn plugin(app: &mut App) {
    let cast = cast
        .run_if(in_state(FIGHT))
        .run_if(in_state(Focus::Playing));
    app.init_state::<Focus>()
        .init_resource::<Cursor>()
        .init_resource::<Aiming>()
        .add_systems(
            PreUpdate,
            (point, walk.run_if(not(in_state(Phase::NONE))), cast)
                .chain()
                .after(InputSystems),
        )
        .add_systems(OnExit(FIGHT), stop_aiming)
        .add_systems(OnExit(Focus::Playing), stop_aiming)
        .add_systems(
            Update,
            stop_aiming.run_if(input_just_pressed(KeyCode::Escape)),
        );
}

fn point(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    actors: Query<(Entity, &Pose, &Team, &Look)>,
    spellwire: Res<Spellwire>,
    mut cursor: ResMut<Cursor>,
) {
    let (camera, eye) = *camera;
    let seen = window
        .cursor_position()
        .and_then(|at| camera.viewport_to_world_2d(eye, at).ok());
    let point = seen.unwrap_or(cursor.point);
    let enemies = actors.iter().filter(|&(it, _, &team, _)| {
        team == RIVALS
            && spellwire
                .body(it)
                .is_some_and(|body| body.targetable && !body.hidden)
    });
    let gaps =
        enemies.map(|(it, pose, _, look)| (it, pose.position.xy().distance(point) - look.radius));
    cursor.enemy = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0);
    cursor.point = point;
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    own: Single<Entity, (With<LocalActor>, With<Look>)>,
    mut commands: Commands,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};

    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let x = held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]);
    let y = held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]);
    commands.entity(*own).walk(Vec3::new(x, y, 0.0));
}

/// A key aims while it is held, and casts as it comes up. A mouse button casts at once, and an
/// aimed ability again whenever it can.
///
/// It runs once a frame, because a fixed step would miss some presses and see others twice.
fn cast(
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    own: Single<(Entity, &Look), With<LocalActor>>,
    (spellwire, cursor): (Res<Spellwire>, Res<Cursor>),
    mut aiming: ResMut<Aiming>,
    mut commands: Commands,
) {
    let ((own, look), Some(rules)) = (*own, spellwire.rules()) else {
        return;
    };
    let mut hero = commands.entity(own);
    for (index, (slot, key)) in look.slots.iter().zip(KEYS).enumerate() {
        let button = BUTTONS.get(index).map(|it| it.0);
        let is_clicked = button.is_some_and(|it| mouse.just_pressed(it));
        let is_button_held = button.is_some_and(|it| mouse.pressed(it));
        let is_pressed = is_clicked || keys.just_pressed(key);
        let ability = slot.current(&spellwire, own);
        let aims = Aims::of(rules, ability);
        let aim = cursor.aim(aims);
        let is_ready = || matches!(spellwire.why_not(own, ability, aim.clone()), Ok(None));
        let is_let_go = !is_button_held && !keys.pressed(key);
        // A newer key takes the aim over, but not from an ability that waits for its release.
        let is_charging = aiming
            .0
            .as_ref()
            .is_some_and(|it| display::aims_on_release(rules, &it.1));
        let starts_aiming = is_pressed && !is_charging;

        if display::aims_on_release(rules, ability) {
            if starts_aiming {
                hero.activate(ability.to_owned(), ());
                aiming.0 = Some((index, ability.into()));
            }
        } else if aims == Aims::Nowhere {
            if is_pressed {
                hero.activate(ability.to_owned(), ());
            }
        } else if is_clicked || is_pressed && is_let_go || is_button_held && is_ready() {
            hero.activate(ability.to_owned(), aim);
        } else if starts_aiming {
            aiming.0 = Some((index, ability.into()));
        }

        if let Some((_, ability)) = aiming.0.take_if(|it| it.0 == index && is_let_go) {
            let aim = cursor.aim(Aims::of(rules, &ability));
            if display::aims_on_release(rules, &ability) {
                hero.release(ability.clone()).aim(ability, aim);
            } else {
                hero.activate(ability, aim);
            }
        }
    }
}

fn stop_aiming(
    mut aiming: ResMut<Aiming>,
    own: Query<Entity, With<LocalActor>>,
    mut commands: Commands,
) {
    if let Some(((_, ability), own)) = aiming.0.take().zip(own.single().ok()) {
        commands.entity(own).cancel(ability);
    }
}
