//! Movement, which the server decides and a client predicts with the same function.

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{Tick, View};

use super::Fighter;

/// From the centre of the floor to its corner, in metres.
pub const HALF_SIZE: Vec2 = Vec2::new(19.0, 8.5);
const SPEED: &str = "MoveSpeed";
/// A client that has heard nothing for this many ticks stops predicting.
const MAX_REPLAY: usize = 300;
/// A fighter that is further off than this has been put there, and does not glide.
const LEAP: f32 = 6.0;

pub fn encode_direction(direction: Vec2) -> GameInput {
    let axes = (direction.clamp_length_max(1.0) * 127.0).to_array();
    GameInput::new(axes.map(|axis| (axis as i8).cast_unsigned()))
}

/// One tick's movement. No input, however made, moves faster than `MoveSpeed`.
fn stride(from: Vec2, input: &[u8], speed: f64, time: &Time) -> Vec2 {
    let &[x, y] = input else { return from };
    let direction = Vec2::new(x.cast_signed().into(), y.cast_signed().into()) / 127.0;
    let pace = speed as f32 * time.delta_secs();
    let reach = HALF_SIZE - 0.8;
    (from + direction.clamp_length_max(1.0) * pace).clamp(-reach, reach)
}

pub fn walk(mut fighters: Query<(&mut Transform, &GameInput, &Attributes)>, time: Res<Time>) {
    for (mut transform, input, attributes) in &mut fighters {
        let speed = attributes.get(SPEED).unwrap_or(0.0);
        let to = stride(transform.translation.xy(), input.bytes(), speed, &time);
        transform.set_if_neq(Transform::from_translation(to.extend(0.0)));
    }
}

/// Starts from the server's last word, and replays every tick since with its input and its speed.
pub fn predict(
    own: Single<(&mut Transform, &Fighter, &GameState, &GameInput), With<LocalActor>>,
    spellwire: Res<Spellwire>,
    time: Res<Time>,
) {
    let (mut transform, fighter, state, input) = own.into_inner();
    let Some((client, heard)) = spellwire.client().zip(state.tick()) else {
        return;
    };
    let Ok(speed) = client.rules().attribute(SPEED) else {
        return;
    };
    let ticks = (heard.0 + 1..=client.tick().0).map(Tick).take(MAX_REPLAY);
    let predicted = ticks.fold(fighter.position, |at, tick| {
        let is_past = tick < client.tick();
        let input = if is_past {
            client.game_input_at(tick)
        } else {
            input.bytes()
        };
        stride(at, input, client.value_at(tick, speed), &time)
    });
    glide(&mut transform, predicted, 40.0, &time);
}

pub fn follow(mut others: Query<(&mut Transform, &Fighter), Without<LocalActor>>, time: Res<Time>) {
    for (mut transform, fighter) in &mut others {
        glide(&mut transform, fighter.position, 14.0, &time);
    }
}

fn glide(transform: &mut Transform, to: Vec2, rate: f32, time: &Time) {
    let to = to.extend(0.0);
    if transform.translation.distance(to) > LEAP {
        transform.translation = to;
    } else {
        transform
            .translation
            .smooth_nudge(&to, rate, time.delta_secs());
    }
}
