//! Target data in Bevy's terms.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use spellwire::{ActorId, Hit, Target};

use crate::Error;

/// What is under the cursor. An `Entity`, a `Vec3` and `()` convert to it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// Nothing, or nothing yet.
    #[default]
    None,
    /// An actor.
    Entity(Entity),
    /// Several actors.
    Entities(Vec<Entity>),
    /// A point.
    Point(Vec3),
    /// Where a ray struck.
    Hit {
        /// The actor struck, unless it was the scenery.
        entity: Option<Entity>,
        /// The point of impact.
        point: Vec3,
        /// The surface's normal there.
        normal: Vec3,
    },
}

impl From<()> for Aim {
    fn from((): ()) -> Self {
        Self::None
    }
}

impl From<Entity> for Aim {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<Vec3> for Aim {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl Aim {
    pub(crate) fn resolve(
        self,
        mut find: impl FnMut(Entity) -> Result<ActorId, Error>,
    ) -> Result<Target, Error> {
        let precise = |vector: Vec3| vector.as_dvec3().to_array();

        Ok(match self {
            Self::None => Target::none(),
            Self::Entity(entity) => Target::actor(find(entity)?),
            Self::Entities(all) => {
                Target::actors(all.into_iter().map(find).collect::<Result<Vec<_>, _>>()?)
            }
            Self::Point(point) => Target::point(precise(point)),
            Self::Hit {
                entity,
                point,
                normal,
            } => {
                let actor = entity.map(find).transpose()?;
                Target::hit(Hit::new(actor, precise(point), precise(normal)))
            }
        })
    }
}
