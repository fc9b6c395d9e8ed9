//! The archive that writes.

use super::{Archive, check_fits};
use crate::WireError;

/// Appends bits to a buffer, starting on a fresh byte.
///
/// The buffer is complete after every operation, with its last byte padded with zeros.
#[derive(Debug)]
pub struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    position: usize,
}

impl<'a> Writer<'a> {
    /// Writes after whatever `bytes` holds.
    #[inline]
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, position: 0 }
    }
}

impl Archive for Writer<'_> {
    const READING: bool = false;

    #[inline]
    fn bits(&mut self, value: &mut u64, count: u32) -> Result<(), WireError> {
        check_fits(*value, count)?;
        let free = (self.position.wrapping_neg() % 8) as u32;
        if let Some(last) = self.bytes.last_mut() {
            *last |= (*value << (8 - free)) as u8;
        }
        if count > free {
            // A copy of fixed size and a cut is faster than a copy of varying size.
            let length = self.bytes.len() + (count - free).div_ceil(8) as usize;
            self.bytes
                .extend_from_slice(&(*value >> free).to_le_bytes());
            self.bytes.truncate(length);
        }
        self.position += count as usize;
        Ok(())
    }

    #[inline]
    fn flag(&mut self, value: &mut bool) -> Result<(), WireError> {
        match (self.position % 8, self.bytes.last_mut()) {
            (used @ 1.., Some(last)) => *last |= u8::from(*value) << used,
            _ => self.bytes.push(u8::from(*value)),
        }
        self.position += 1;
        Ok(())
    }

    #[inline]
    fn position(&self) -> usize {
        self.position
    }
}
