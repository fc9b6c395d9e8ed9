//! The game itself. Every app runs these systems, whatever its role.

mod bolts;
mod bots;
mod fighter;
mod movement;
mod round;

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
pub use fighter::{Class, Fighter};
pub use movement::{HALF_SIZE, encode_direction};

pub const LOADING: Phase = Phase::named("Loading");
pub const COUNTDOWN: Phase = Phase::named("PreGameplay");
pub const FIGHT: Phase = Phase::named("Gameplay");
pub const SCORES: Phase = Phase::named("PostGameplay");

pub const HEROES: Team = Team(1);
pub const MONSTERS: Team = Team(2);

/// Players and bots decide, and then the game moves them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decide;

pub fn plugin(app: &mut App) {
    let on_server = (movement::walk, bolts::fly, fighter::describe).chain();
    let on_client = (fighter::recognise, movement::predict, movement::follow).chain();
    app.configure_sets(FixedUpdate, Decide.in_set(SpellwireSystems::Act))
        .add_systems(
            FixedUpdate,
            (bots::steer, bots::fight)
                .run_if(has_authority)
                .in_set(Decide),
        )
        .add_systems(
            FixedUpdate,
            (
                on_server.run_if(has_authority),
                on_client.run_if(not(has_authority)),
            )
                .after(Decide)
                .in_set(SpellwireSystems::Act),
        )
        .add_observer(bolts::launch)
        .add_observer(bolts::fizzle)
        .add_plugins(round::plugin);
}

pub fn is_alive(tags: &Tags) -> bool {
    !tags.has("State.Dead")
}

/// Aims at the floor. A hit, unlike a bare point, goes into the context, so the cue knows where.
pub fn floor_at(point: Vec2) -> Aim {
    Aim::Hit {
        entity: None,
        point: point.extend(0.0),
        normal: Vec3::Z,
    }
}
