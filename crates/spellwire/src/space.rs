//! Positions, bodies and walls, and the seam through which a game answers for them.

mod body;
pub(crate) mod foreseen;
pub(crate) mod geometry;
mod vector;
mod walls;

use serde::{Deserialize, Serialize};

pub use body::Body;
pub(crate) use body::BodyChange;
pub use vector::{Up, Vec3};
pub use walls::Wall;
pub(crate) use walls::Walls;

use crate::{ActorId, Tick};

/// Where a moving sphere meets a wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WallHit {
    /// How much of its way it has gone, from 0 to 1.
    pub fraction: f64,
    /// The direction out of the wall there.
    pub normal: Vec3,
}

/// A game's own answer to where actors are, in place of the world's built-in grid, and to
/// where its walls are.
pub trait Space: Send + Sync {
    /// Where an actor is now.
    fn position(&self, actor: ActorId) -> Option<Vec3>;

    /// Adds to `found` every actor within `radius` of `centre`, in any order. More may be added:
    /// the world measures each again.
    fn within(&self, centre: Vec3, radius: f64, found: &mut Vec<ActorId>);

    /// Where an actor was on the tick that a client was looking at when it aimed. Range checks
    /// use this, so a game that keeps a history gets lag compensation.
    fn position_at(&self, actor: ActorId, tick: Tick) -> Option<Vec3> {
        let _ = tick;
        self.position(actor)
    }

    /// The first wall that a sphere meets on its way from one position to another. A wall that it
    /// overlaps at the start counts only if it moves further in. A client's space must answer as the
    /// server's does.
    fn sweep(&self, from: Vec3, to: Vec3, radius: f64) -> Option<WallHit> {
        let _ = (from, to, radius);
        None
    }

    /// False for a space that only has walls. The world then keeps positions itself, and asks
    /// nothing but [`Space::sweep`]. This is asked once, as the space is set.
    fn holds_positions(&self) -> bool {
        true
    }

    /// The rules have moved an actor, or summoned one. [`Space::position`] must give this from now on.
    fn move_to(&mut self, actor: ActorId, position: Vec3) {
        let _ = (actor, position);
    }

    /// The rules have turned an actor. A game that turns one itself calls
    /// [`World::set_facing`](crate::World::set_facing).
    fn turn_to(&mut self, actor: ActorId, facing: Vec3) {
        let _ = (actor, facing);
    }
}
