//! Positions, and the seam through which a game answers for them.

use serde::{Deserialize, Serialize};

use crate::{ActorId, Tick};

/// A position or a direction, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vec3 {
    /// The first axis.
    pub x: f64,
    /// The second axis.
    pub y: f64,
    /// The third axis.
    pub z: f64,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);

    /// The vector with these coordinates.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// The straight distance to another position.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let (x, y, z) = (self.x - other.x, self.y - other.y, self.z - other.z);
        (x * x + y * y + z * z).sqrt()
    }

    /// Whether no coordinate is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }
}

impl From<[f64; 3]> for Vec3 {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f64; 3] {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}

/// A game's own answer to where actors are, in place of the world's built-in grid.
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
}
