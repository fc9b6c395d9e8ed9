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
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The bytes of which no bit has been read.
    #[inline]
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
    #[inline]
    pub fn finish(mut self) -> Result<(), WireError> {
        self.align()?;
        if self.rest().is_empty() {
            Ok(())
        } else {
            Err(WireError::Trailing)
        }
    }

    #[inline(never)]
    fn bits_by_byte(&mut self, count: u32) -> Result<u64, WireError> {
        if count > u64::BITS {
            return Err(WireError::OutOfRange);
        }
        let (skipped, end) = (self.position % 8, self.position + count as usize);
        let source = self.bytes.get(self.position / 8..end.div_ceil(8));
        let window = (source.ok_or(WireError::Truncated)?.iter().rev())
            .fold(0, |window, &byte| window << 8 | u128::from(byte));
        self.position = end;
        Ok((window >> skipped & ((1 << count) - 1)) as u64)
    }
}

impl Archive for Reader<'_> {
    const READING: bool = true;

    #[inline]
    fn bits(&mut self, value: &mut u64, count: u32) -> Result<(), WireError> {
        // One load serves if the bits lie within eight bytes. Near the end, those are the last eight.
        let start = (self.position / 8).min(self.bytes.len().wrapping_sub(8));
        let skipped = self.position - 8 * start;
        match self.bytes[start..].first_chunk() {
            Some(&word) if skipped + (count as usize) <= 64 => {
                let ahead = u64::from_le_bytes(word).unbounded_shr(skipped as u32);
                *value = ahead & !u64::MAX.unbounded_shl(count);
                self.position += count as usize;
                Ok(())
            }
            _ => self.bits_by_byte(count).map(|bits| *value = bits),
        }
    }

    #[inline]
    fn flag(&mut self, value: &mut bool) -> Result<(), WireError> {
        let byte = self
            .bytes
            .get(self.position / 8)
            .ok_or(WireError::Truncated)?;
        *value = byte >> (self.position % 8) & 1 == 1;
        self.position += 1;
        Ok(())
    }

    #[inline]
    fn position(&self) -> usize {
        self.position
    }
}
