//! The archive that counts.

use super::{Archive, check_fits};
use crate::WireError;

/// Counts the bits that a [`Writer`](crate::Writer) would write, and refuses what it would refuse.
#[derive(Clone, Debug, Default)]
pub struct Measurer {
    position: usize,
}

impl Measurer {
    /// Counts from zero.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Archive for Measurer {
    const READING: bool = false;

    #[inline]
    fn bits(&mut self, value: &mut u64, count: u32) -> Result<(), WireError> {
        check_fits(*value, count)?;
        self.position += count as usize;
        Ok(())
    }

    #[inline]
    fn position(&self) -> usize {
        self.position
    }
}
