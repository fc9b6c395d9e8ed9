//! Ids for what a ruleset defines, and handles for what lives in a world.

use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

macro_rules! dense_ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its position among its kind, counted from 0. Only the same rules give the same one.
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// The id at a position. A world refuses one that its rules do not have.
            pub const fn from_index(index: usize) -> Self {
                Self(if index > u32::MAX as usize { u32::MAX } else { index as u32 })
            }
        }
    )*};
}

dense_ids! {
    /// An attribute of a ruleset.
    AttributeId,
    /// An effect of a ruleset.
    EffectId,
    /// An ability of a ruleset.
    AbilityId,
    /// A tag of a ruleset. Cues and gameplay events are tags too.
    TagId,
    /// An archetype of a ruleset.
    ArchetypeId,
    /// A phase of a ruleset.
    PhaseId,
    /// What an `emit` step calls its shots. [`Rules::shot_name`](crate::Rules::shot_name) gives the name.
    ShotKind,
    /// A field that a ruleset's `[context]` table adds to every context.
    FieldId,
}

/// An actor in a world. Once the actor is gone, its id names nobody, ever.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId {
    pub(crate) index: u32,
    pub(crate) generation: NonZeroU32,
}

impl ActorId {
    /// An id that no actor has: the holder of a formula that has none.
    pub(crate) const NOBODY: Self = Self::new(u32::MAX, NonZeroU32::MAX);

    /// Builds an id from its parts, as a packet carries them.
    pub const fn new(index: u32, generation: NonZeroU32) -> Self {
        Self { index, generation }
    }

    /// A small number that no two living actors share. A later actor may get it again.
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// Counts, from 1, the actors that have had this index.
    pub const fn generation(self) -> NonZeroU32 {
        self.generation
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.generation.get() {
            1 => write!(f, "#{}", self.index),
            generation => write!(f, "#{}v{generation}", self.index),
        }
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ActorId({self})")
    }
}

/// An actor's own count of the effects and activations it has had. Lower is older.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Age(pub u32);

/// One instance of a lasting effect on one actor: this ring, not the identical one beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EffectHandle {
    pub(crate) actor: ActorId,
    pub(crate) age: Age,
    #[serde(skip)]
    pub(crate) place: Hint,
}

/// Where the instance was stored when the handle was made. It only saves a search, so it takes
/// no part in comparing handles.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub(crate) struct Hint(pub u32);

impl PartialEq for Hint {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::hash::Hash for Hint {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl EffectHandle {
    /// Builds a handle from its parts, as another language carries them.
    pub const fn new(actor: ActorId, number: u32) -> Self {
        Self {
            actor,
            age: Age(number),
            place: Hint(0),
        }
    }

    /// Tells the instance from the others that its actor has had. It is never 0.
    pub const fn number(self) -> u32 {
        self.age.0
    }

    /// The actor that holds, or held, the instance.
    pub const fn actor(self) -> ActorId {
        self.actor
    }
}

/// Names a player's command, and all that follows from it on that player's actor.
///
/// A client numbers its commands, so the client and the server give the same key to the same
/// activation without having to agree on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PredictionKey(NonZeroU32);

impl PredictionKey {
    /// The key with this number. There is none for 0.
    pub const fn new(number: u32) -> Option<Self> {
        match NonZeroU32::new(number) {
            Some(number) => Some(Self(number)),
            None => None,
        }
    }

    /// Its number.
    pub const fn get(self) -> u32 {
        self.0.get()
    }
}

/// Tells a shot from the others of the actor that fired it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ShotId(pub u32);

/// A task that holds a phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskId(pub u64);

/// A side. Actors on the same team are allies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Team(pub i32);

impl Default for Team {
    fn default() -> Self {
        Self(1)
    }
}

/// What a world's rolls start from. The same rules, seed and inputs give the same world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(pub u64);
