//! Where the numbers that formulas read are kept.

use crate::AttributeId;

/// A position among the values that an effect instance, an activation or a list of steps keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(pub u32);

impl Slot {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Hands out slots, and counts them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slots(pub u32);

impl Slots {
    pub fn fresh(&mut self) -> Slot {
        self.0 += 1;
        Slot(self.0 - 1)
    }

    pub fn count(self) -> usize {
        self.0 as usize
    }
}

/// How many actors' rows are interleaved.
pub(crate) const LANES: usize = 8;

impl Slot {
    /// How far from the start of an actor's row this slot of it is.
    #[inline]
    pub fn in_row(self) -> Self {
        Self(self.0 * LANES as u32)
    }

    #[inline]
    pub fn out_of_row(self) -> Self {
        Self(self.0 / LANES as u32)
    }
}

impl AttributeId {
    #[inline]
    pub(crate) fn current_slot(self) -> Slot {
        Slot(2 * self.0)
    }

    #[inline]
    pub(crate) fn base_slot(self) -> Slot {
        Slot(2 * self.0 + 1)
    }

    #[inline]
    pub(crate) fn with_current_slot(slot: Slot) -> Self {
        Self(slot.0 / 2)
    }
}
