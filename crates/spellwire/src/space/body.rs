//! How an actor takes up space.

use serde::{Deserialize, Serialize};

/// An actor's size, and how shots, walls and other teams treat it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// The actor is a sphere this large.
    pub radius: f64,
    /// If false, shots, displacements, auras, areas and `target` steps pass it over.
    pub targetable: bool,
    /// If true, other teams cannot see it or pick it.
    pub hidden: bool,
    /// If true, it is a wall to everyone else.
    pub solid: bool,
    /// If false, only steps whose source it is can move it.
    pub movable: bool,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            radius: 0.0,
            targetable: true,
            hidden: false,
            solid: false,
            movable: true,
        }
    }
}

/// The parts of a body that an archetype, an actor or an effect gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodyChange {
    pub radius: Option<f64>,
    pub targetable: Option<bool>,
    pub hidden: Option<bool>,
    pub solid: Option<bool>,
    pub movable: Option<bool>,
}

impl Body {
    pub(crate) fn with(self, change: BodyChange) -> Self {
        Self {
            radius: change.radius.unwrap_or(self.radius),
            targetable: change.targetable.unwrap_or(self.targetable),
            hidden: change.hidden.unwrap_or(self.hidden),
            solid: change.solid.unwrap_or(self.solid),
            movable: change.movable.unwrap_or(self.movable),
        }
    }
}
