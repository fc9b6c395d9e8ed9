//! The actors and places that contexts and target data refer to.

use std::num::NonZeroU32;

use spellwire::{ActorId, Hit, Vec3};
use spellwire_wire::{Archive, Fields, NetIndex, Wire, WireError};

use super::{ContextCodec, Naming};
use crate::protocol::codec::{self, NOBODY, PLACEHOLDER_ACTOR};

/// Positions and normals are rounded to this, so they come back within 4 mm. It is a power of two,
/// so that what has been rounded once never changes again.
const STEP: f64 = 1.0 / 128.0;

impl ContextCodec<'_> {
    /// The actor, unless there is no index to write for it.
    pub(super) fn nameable(&self, actor: Option<ActorId>) -> Option<ActorId> {
        actor.filter(|&actor| self.index(actor).is_some())
    }

    pub(super) fn all_nameable(&self, actors: &[ActorId]) -> Vec<Option<ActorId>> {
        actors
            .iter()
            .map(|&actor| self.nameable(Some(actor)))
            .filter(Option::is_some)
            .collect()
    }

    pub(super) fn optional_actor<A: Archive>(
        &self,
        fields: &mut Fields<'_, A>,
        actor: &mut Option<ActorId>,
    ) -> Result<(), WireError> {
        fields.when(actor.is_some(), |archive| self.actor(archive, actor))
    }

    /// An actor that is read as nobody if either end cannot name it.
    pub(crate) fn actor_or_nobody<A: Archive>(
        &self,
        archive: &mut A,
        actor: &mut ActorId,
    ) -> Result<(), WireError> {
        let mut named = self.nameable(Some(*actor).filter(|&actor| actor != NOBODY));
        archive.masked(|fields| self.optional_actor(fields, &mut named))?;
        if A::READING {
            *actor = named.unwrap_or(NOBODY);
        }
        Ok(())
    }

    pub(super) fn list<A: Archive>(
        &self,
        archive: &mut A,
        actors: &mut Vec<Option<ActorId>>,
        limit: usize,
    ) -> Result<(), WireError> {
        archive.list(actors, limit, |archive, actor| self.actor(archive, actor))
    }

    pub(super) fn hit<A: Archive>(&self, archive: &mut A, hit: &mut Hit) -> Result<(), WireError> {
        hit.actor = self.nameable(hit.actor);
        archive.masked(|fields| self.optional_actor(fields, &mut hit.actor))?;
        self.vector(archive, &mut hit.point)?;
        self.vector(archive, &mut hit.normal)
    }

    pub(crate) fn vector<A: Archive>(
        &self,
        archive: &mut A,
        vector: &mut Vec3,
    ) -> Result<(), WireError> {
        let mut parts: [f64; 3] = (*vector).into();
        if self.exact {
            parts.iter_mut().try_for_each(|part| archive.number(part))?;
        } else {
            archive.vector(&mut parts, STEP)?;
        }
        *vector = parts.into();
        Ok(())
    }

    /// A writer has an actor here. A reader gets none if its map lacks the index.
    fn actor<A: Archive>(
        &self,
        archive: &mut A,
        actor: &mut Option<ActorId>,
    ) -> Result<(), WireError> {
        if matches!(self.actors, Naming::Whole) {
            return codec::actor(archive, actor.get_or_insert(PLACEHOLDER_ACTOR));
        }
        let mut index = actor
            .and_then(|actor| self.index(actor))
            .unwrap_or_default();
        index.wire(archive)?;
        if A::READING {
            *actor = match self.actors {
                Naming::Mapped(map) => map.key(index).copied(),
                Naming::Unmapped | Naming::Whole => Some(ActorId::new(index.0, NonZeroU32::MIN)),
            };
        }
        Ok(())
    }

    fn index(&self, actor: ActorId) -> Option<NetIndex> {
        match self.actors {
            Naming::Mapped(map) => map.index(&actor),
            Naming::Unmapped | Naming::Whole => Some(NetIndex(actor.index() as u32)),
        }
    }
}
