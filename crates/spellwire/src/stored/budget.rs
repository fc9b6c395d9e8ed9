//! The limits that keep a small forged file from taking much memory or time.

use std::cell::Cell;

use super::error::SaveError;

/// The most memory that the content of a save, or one entry of a recording, may take once read.
pub const MAX_MEMORY: usize = 256 << 20;

/// The most memory that loading may add to a save: for values that the rules have and it lacks,
/// for the places of actors that have gone, and for misfits.
pub const MAX_GROWTH: usize = 128 << 20;

pub(super) struct Budget {
    what: &'static str,
    limit: usize,
    spent: Cell<usize>,
}

impl Budget {
    pub fn new(what: &'static str, limit: usize) -> Self {
        let spent = Cell::new(0);
        Self { what, limit, spent }
    }

    pub fn memory() -> Self {
        Self::new("the memory that its content takes", MAX_MEMORY)
    }

    pub fn growth() -> Self {
        Self::new("what loading it would add", MAX_GROWTH)
    }

    /// For a running world, which no one has forged.
    pub fn unlimited() -> Self {
        Self::new("", usize::MAX)
    }

    pub fn spend(&self, bytes: usize) -> Result<(), SaveError> {
        self.spent.update(|spent| spent.saturating_add(bytes));
        self.check()
    }

    pub fn check(&self) -> Result<(), SaveError> {
        let Self { what, limit, .. } = *self;
        if self.spent.get() > limit {
            return Err(SaveError::TooLarge { what, limit });
        }
        Ok(())
    }
}
