//! The archive that reads.

use super::Archive;
use crate::WireError;

/// Takes bits from a slice.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    /// Reads from the first bit of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The bytes of which no bit has been read.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position.div_ceil(8)..]
    }

    /// Skips the padding of the current byte and borrows the next `count` bytes.
    ///
    /// # Errors
    ///
    /// If the padding is not zero, or fewer bytes remain.
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], WireError> {
        self.align()?;
        let taken = self.rest().get(..count).ok_or(WireError::Truncated)?;
        self.position += count * 8;
        Ok(taken)
    }

    /// Checks that the whole slice has been read.
    ///
    /// # Errors
    ///
    /// [`WireError::Trailing`] if anything but zero padding remains.
    pub fn finish(mut self) -> Result<(), WireError> {
        self.align()?;
        if self.rest().is_empty() {
            Ok(())
        } else {
            Err(WireError::Trailing)
        }
    }
}

impl Archive for Reader<'_> {
    const READING: bool = true;

    #[inline]
    fn bits(&mut self, value: &mut u64, count: u32) -> Result<(), WireError> {
        if count > u64::BITS {
            return Err(WireError::OutOfRange);
        }
        let end = self.position + count as usize;
        let source = self.bytes.get(self.position / 8..end.div_ceil(8));
        let window = (source.ok_or(WireError::Truncated)?.iter().rev())
            .fold(0, |window, &byte| window << 8 | u128::from(byte));
        *value = (window >> (self.position % 8) & ((1 << count) - 1)) as u64;
        self.position = end;
        Ok(())
    }

    #[inline]
    fn position(&self) -> usize {
        self.position
    }
}
