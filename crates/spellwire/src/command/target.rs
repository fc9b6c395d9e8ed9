//! Target data: what was under a player's cursor.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{ActorId, Tick, Vec3};

/// Where a trace struck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The actor struck, if any.
    pub actor: Option<ActorId>,
    /// The point of impact.
    pub point: Vec3,
    /// The surface's normal there.
    pub normal: Vec3,
}

impl Hit {
    /// A hit on an actor, or on the scenery.
    pub fn new(actor: Option<ActorId>, point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self {
            actor,
            point: point.into(),
            normal: normal.into(),
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.point.is_finite() && self.normal.is_finite()
    }
}

/// Actors, a point, a hit result, or nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub(crate) actors: SmallVec<[ActorId; 2]>,
    pub(crate) point: Option<Vec3>,
    pub(crate) hit: Option<Box<Hit>>,
    pub(crate) seen_at: Option<Tick>,
}

impl Target {
    /// The most actors that one piece of target data may name.
    pub const MAX_ACTORS: usize = 64;

    /// No target data.
    pub fn none() -> Self {
        Self::default()
    }

    /// One actor.
    #[inline]
    pub fn actor(actor: ActorId) -> Self {
        Self {
            actors: SmallVec::from_buf_and_len([actor; 2], 1),
            ..Self::default()
        }
    }

    /// Several actors. One that is named twice counts once.
    pub fn actors(actors: impl IntoIterator<Item = ActorId>) -> Self {
        let mut target = Self::none();
        for actor in actors {
            // Past the limit the data is refused anyway, so the search stays short.
            if target.actors.len() > Self::MAX_ACTORS || !target.actors.contains(&actor) {
                target.actors.push(actor);
            }
        }
        target
    }

    /// A point.
    pub fn point(point: impl Into<Vec3>) -> Self {
        Self::none().with_point(point)
    }

    /// A hit result, which also stands for its actor and its point.
    pub fn hit(hit: Hit) -> Self {
        Self::actors(hit.actor).with_point(hit.point).with_hit(hit)
    }

    /// Sets the point.
    #[must_use]
    pub fn with_point(mut self, point: impl Into<Vec3>) -> Self {
        self.point = Some(point.into());
        self
    }

    /// Sets the hit result alone. It goes into the context of what the ability makes.
    #[must_use]
    pub fn with_hit(mut self, hit: Hit) -> Self {
        self.hit = Some(Box::new(hit));
        self
    }

    /// Sets the tick that the player was looking at, for [`Space::position_at`](crate::Space::position_at).
    #[must_use]
    pub fn with_view_tick(mut self, tick: Tick) -> Self {
        self.seen_at = Some(tick);
        self
    }

    /// The actors.
    pub fn as_actors(&self) -> &[ActorId] {
        &self.actors
    }

    /// The point.
    pub fn as_point(&self) -> Option<Vec3> {
        self.point
    }

    /// The hit result.
    pub fn as_hit(&self) -> Option<Hit> {
        self.hit.as_deref().copied()
    }

    /// The tick that the player was looking at.
    pub fn view_tick(&self) -> Option<Tick> {
        self.seen_at
    }

    /// Whether it names no actor, point or hit.
    pub fn is_empty(&self) -> bool {
        self.actors.is_empty() && self.point.is_none() && self.hit.is_none()
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.actors.len() <= Self::MAX_ACTORS
            && self.point.is_none_or(Vec3::is_finite)
            && self.as_hit().is_none_or(Hit::is_finite)
    }
}

impl From<ActorId> for Target {
    fn from(actor: ActorId) -> Self {
        Self::actor(actor)
    }
}
