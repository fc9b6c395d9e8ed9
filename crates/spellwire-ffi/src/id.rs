//! Ids as plain numbers that can be checked.

use std::num::NonZeroU32;

use spellwire::{
    AbilityId, ActorId, ArchetypeId, AttributeId, EffectHandle, EffectId, FieldId, PhaseId, Rules,
    ShotKind, TagId,
};

use crate::{Failure, Fallible, SwStatus};

/// Something that rules define, such as an attribute or an ability; 0 is none. An id knows its kind
/// and its rules, so one in the wrong place is refused. Rules that say the same have the same ids.
pub type SwId = u64;

/// An actor; 0 is none. Once the actor has gone, its id names nobody in that world, ever. The lower
/// 32 bits are a small number that no two living actors share.
pub type SwActor = u64;

/// The kinds of thing that rules define.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwKind {
    /// An attribute.
    Attribute = 0,
    /// An effect.
    Effect = 1,
    /// An ability.
    Ability = 2,
    /// A tag, a cue or a gameplay event.
    Tag = 3,
    /// An archetype.
    Archetype = 4,
    /// A phase.
    Phase = 5,
    /// A field of the context.
    Field = 6,
    /// What an `emit` step calls its shots.
    Shot = 7,
}

pub(crate) trait Defined: Copy {
    const KIND: SwKind;
    fn at(index: usize) -> Self;
    fn position(self) -> usize;
}

macro_rules! defined {
    ($($kind:ident: $id:ident, $word:literal;)*) => {
        $(impl Defined for $id {
            const KIND: SwKind = SwKind::$kind;

            fn at(index: usize) -> Self {
                Self::from_index(index)
            }

            fn position(self) -> usize {
                self.index()
            }
        })*

        impl SwKind {
            pub(crate) const ALL: [Self; 8] = [$(Self::$kind),*];

            fn word(self) -> &'static str {
                match self { $(Self::$kind => $word,)* }
            }
        }
    };
}

defined! {
    Attribute: AttributeId, "an attribute";
    Effect: EffectId, "an effect";
    Ability: AbilityId, "an ability";
    Tag: TagId, "a tag";
    Archetype: ArchetypeId, "an archetype";
    Phase: PhaseId, "a phase";
    Field: FieldId, "a context field";
    Shot: ShotKind, "a kind of shot";
}

/// Translates the ids of one ruleset. From the top, an id has 32 bits of the rules' hash, 4 of its
/// kind and 28 of its position.
#[derive(Clone, Debug)]
pub(crate) struct Ids {
    pub rules: Rules,
    stamp: u64,
    counts: [u32; 8],
}

const KIND_SHIFT: u32 = 28;

impl Ids {
    pub fn new(rules: &Rules) -> Self {
        let counts = SwKind::ALL.map(|kind| match kind {
            SwKind::Attribute => rules.all::<AttributeId>().len(),
            SwKind::Effect => rules.all::<EffectId>().len(),
            SwKind::Ability => rules.all::<AbilityId>().len(),
            SwKind::Tag => rules.all::<TagId>().len(),
            SwKind::Archetype => rules.all::<ArchetypeId>().len(),
            SwKind::Phase => rules.all::<PhaseId>().len(),
            SwKind::Field => rules.all::<FieldId>().len(),
            SwKind::Shot => rules.shot_kinds().len(),
        });
        Self {
            rules: rules.clone(),
            // The top bit tells an id from 0, and from an actor.
            stamp: (rules.hash() | 1 << 63) >> 32 << 32,
            counts: counts.map(|count| count as u32),
        }
    }

    #[inline]
    fn first(&self, kind: SwKind) -> SwId {
        self.stamp | (kind as u64) << KIND_SHIFT
    }

    pub fn all(&self, kind: SwKind) -> impl Iterator<Item = SwId> + use<> {
        self.first(kind)..self.first(kind) + u64::from(self.counts[kind as usize])
    }

    #[inline]
    pub fn write<T: Defined>(&self, id: T) -> SwId {
        self.first(T::KIND) | id.position() as u64
    }

    #[inline]
    pub fn write_optional<T: Defined>(&self, id: Option<T>) -> SwId {
        id.map_or(0, |id| self.write(id))
    }

    #[inline]
    pub fn read<T: Defined>(&self, id: SwId) -> Fallible<T> {
        let position = id ^ self.first(T::KIND);
        if position < u64::from(self.counts[T::KIND as usize]) {
            Ok(T::at(position as usize))
        } else {
            Err(self.refuse(id, T::KIND.word()))
        }
    }

    pub fn read_optional<T: Defined>(&self, id: SwId) -> Fallible<Option<T>> {
        (id != 0).then(|| self.read(id)).transpose()
    }

    pub fn kind(&self, id: SwId) -> Fallible<SwKind> {
        self.own_kind(id).ok_or_else(|| self.refuse(id, "an id"))
    }

    fn own_kind(&self, id: SwId) -> Option<SwKind> {
        let has = |&kind: &SwKind| id ^ self.first(kind) < u64::from(self.counts[kind as usize]);
        SwKind::ALL.into_iter().find(has)
    }

    #[cold]
    pub fn refuse(&self, id: SwId, wanted: &str) -> Failure {
        let given = match self.own_kind(id) {
            Some(kind) => kind.word(),
            None if id == 0 => "0, which names nothing",
            None => "not of these rules; after a reload, look its name up again",
        };
        SwStatus::ForeignId.because(format_args!("{wanted} is needed, and this id is {given}"))
    }
}

#[inline]
pub(crate) fn write_actor(actor: impl Into<Option<ActorId>>) -> SwActor {
    let bits = |it: ActorId| u64::from(it.generation().get()) << 32 | it.index() as u64;
    // A source that is hidden from a client has an index that no actor can have.
    actor
        .into()
        .filter(|it| it.index() < spellwire::limits::ACTORS)
        .map_or(0, bits)
}

#[inline]
pub(crate) fn read_actor(actor: SwActor) -> Fallible<ActorId> {
    match NonZeroU32::new((actor >> 32) as u32) {
        Some(generation) => Ok(ActorId::new(actor as u32, generation)),
        None => Err(SwStatus::Gone.because(format_args!("{actor} is no actor's id"))),
    }
}

#[inline]
pub(crate) fn read_optional_actor(actor: SwActor) -> Fallible<Option<ActorId>> {
    (actor != 0).then(|| read_actor(actor)).transpose()
}

pub(crate) fn read_instance(actor: SwActor, instance: u32) -> Fallible<EffectHandle> {
    Ok(EffectHandle::new(read_actor(actor)?, instance))
}
