//! The wire routines of Spellwire's own types.

mod command;
mod context;
pub(crate) mod event;
mod state;

use std::num::NonZeroU32;

pub(crate) use command::command;
pub use context::ContextCodec;
use spellwire::{
    AbilityId, ActorId, ArchetypeId, AttributeId, EffectId, Named, PhaseId, PredictionKey, Rules,
    TagId, Time,
};
use spellwire_wire::{Archive, WireError};
pub(crate) use state::StateCodec;

/// What a reader holds before it has read an actor.
pub(crate) const PLACEHOLDER_ACTOR: ActorId = ActorId::new(0, NonZeroU32::MIN);

/// An id that no actor has. It stands in for one that a client may not know of.
pub(crate) const NOBODY: ActorId = ActorId::new(u32::MAX, NonZeroU32::MAX);

/// An id that counts from 0 within its ruleset.
pub(crate) trait Dense: Named {
    const FIRST: Self;

    fn position(self) -> u32;
    fn from_position(position: u32) -> Self;
}

macro_rules! dense {
    ($($id:ty),*) => {$(
        impl Dense for $id {
            const FIRST: Self = Self::from_index(0);

            fn position(self) -> u32 {
                self.index() as u32
            }

            fn from_position(position: u32) -> Self {
                Self::from_index(position as usize)
            }
        }
    )*};
}

dense!(
    ArchetypeId,
    AbilityId,
    AttributeId,
    EffectId,
    PhaseId,
    TagId
);

/// An id in as few bits as the rules' count of its kind needs. No id outside them can be read.
pub(crate) fn id<A: Archive, Id: Dense>(
    archive: &mut A,
    rules: &Rules,
    id: &mut Id,
) -> Result<(), WireError> {
    let mut position = id.position();
    archive.below(&mut position, rules.all::<Id>().len() as u32)?;
    *id = Id::from_position(position);
    Ok(())
}

/// A bit, and an [`id`] if it is set.
pub(crate) fn optional_id<A: Archive, Id: Dense>(
    archive: &mut A,
    rules: &Rules,
    value: &mut Option<Id>,
) -> Result<(), WireError> {
    let mut is_present = value.is_some();
    archive.flag(&mut is_present)?;
    *value = is_present.then_some(value.unwrap_or(Id::FIRST));
    value.as_mut().map_or(Ok(()), |it| id(archive, rules, it))
}

/// An actor's whole id, which needs no package map and can never name another actor.
pub(crate) fn actor<A: Archive>(archive: &mut A, actor: &mut ActorId) -> Result<(), WireError> {
    let mut index = actor.index() as u32;
    let mut generation = actor.generation().get();
    archive.varint(&mut index)?;
    archive.small(&mut generation)?;
    *actor = ActorId::new(
        index,
        NonZeroU32::new(generation).ok_or(WireError::OutOfRange)?,
    );
    Ok(())
}

/// A prediction key's number, or 0 for none.
pub(crate) fn key<A: Archive>(
    archive: &mut A,
    key: &mut Option<PredictionKey>,
) -> Result<(), WireError> {
    let mut number = key.map_or(0, PredictionKey::get);
    archive.varint(&mut number)?;
    *key = PredictionKey::new(number);
    Ok(())
}

/// A length of time, in microseconds.
pub(crate) fn span<A: Archive>(archive: &mut A, time: &mut Time) -> Result<(), WireError> {
    let mut micros = time.micros();
    archive.varint(&mut micros)?;
    *time = Time::from_micros(micros);
    Ok(())
}

/// Which of `kinds` a value is, as a position below `bound`. A reader gets that entry of `kinds`,
/// and goes on to fill in its fields.
#[inline]
pub(crate) fn variant<A: Archive, T: Clone>(
    archive: &mut A,
    value: &mut T,
    kinds: &[T],
    bound: u32,
) -> Result<(), WireError> {
    let is_kind = |kind: &T| std::mem::discriminant(kind) == std::mem::discriminant(value);
    let mut position = kinds
        .iter()
        .position(is_kind)
        .map_or(u32::MAX, |at| at as u32);
    archive.below(&mut position, bound)?;
    if A::READING {
        value.clone_from(kinds.get(position as usize).ok_or(WireError::OutOfRange)?);
    }
    Ok(())
}
