//! The game itself: who fights whom. The server decides that, and the rules do the rest.

mod bots;
mod pick;
mod round;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_spellwire::prelude::*;
pub use pick::Pick;

pub const LOADING: Phase = Phase::named("Loading");
pub const NEW_ROUND: Phase = Phase::named("NewGame");
pub const COUNTDOWN: Phase = Phase::named("PreGameplay");
pub const FIGHT: Phase = Phase::named("Gameplay");
pub const SCORES: Phase = Phase::named("PostGameplay");

/// The players, and the bots on their side.
pub const HEROES: Team = Team(1);
pub const RIVALS: Team = Team(2);

/// The `Seat` of a listen server's own player.
pub const HOST_SEAT: f64 = -1.0;

pub fn plugin(app: &mut App) {
    app.add_plugins((bots::plugin, round::plugin));
}

pub fn is_alive(tags: &Tags) -> bool {
    !tags.has("State.Dead")
}
