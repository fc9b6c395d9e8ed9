//! An optional id in four bytes, which keeps contexts and events small.

use serde::{Deserialize, Serialize};

/// No ruleset has as many definitions as the value that stands for none.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "Option<u32>", into = "Option<u32>")]
pub(super) struct Packed(u32);

impl Packed {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn get(self) -> Option<u32> {
        (self != Self::NONE).then_some(self.0)
    }
}

impl Default for Packed {
    fn default() -> Self {
        Self::NONE
    }
}

impl From<Option<u32>> for Packed {
    /// An id that is out of range stays so, and is refused where it is used.
    #[inline]
    fn from(id: Option<u32>) -> Self {
        id.map_or(Self::NONE, |id| Self(id.min(u32::MAX - 1)))
    }
}

impl From<Packed> for Option<u32> {
    fn from(packed: Packed) -> Self {
        packed.get()
    }
}

impl std::fmt::Debug for Packed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(f)
    }
}
