//! The operations that a wire routine is made of.

mod measurer;
mod number;
mod reader;
mod writer;

pub use measurer::Measurer;
pub use reader::Reader;
pub use writer::Writer;

use crate::{Fields, WireError, mask};

/// A stream of bits that is being written, read or measured.
///
/// Every operation takes its value by `&mut`. A [`Reader`] stores what it finds there; a
/// [`Writer`] and a [`Measurer`] leave it as it is. Those three are the only archives.
///
/// # Errors
///
/// Any operation gives [`WireError::Truncated`] when a reader runs out of bits, and
/// [`WireError::OutOfRange`] when a value does not fit its field, in either direction.
#[expect(clippy::missing_errors_doc, reason = "stated once, above")]
pub trait Archive: Sized + sealed::Sealed {
    /// Whether values flow from the bits to the caller.
    const READING: bool;

    /// The lowest `count` bits of `value`, lowest first. `count` is at most 64.
    fn bits(&mut self, value: &mut u64, count: u32) -> Result<(), WireError>;

    /// How many bits have been written, read or measured.
    fn position(&self) -> usize;

    /// One bit.
    #[inline]
    fn flag(&mut self, value: &mut bool) -> Result<(), WireError> {
        let mut bit = u64::from(*value);
        self.bits(&mut bit, 1)?;
        *value = bit == 1;
        Ok(())
    }

    /// A number less than `bound`, in as few bits as that takes.
    #[inline]
    fn below(&mut self, value: &mut u32, bound: u32) -> Result<(), WireError> {
        let mut wide = if Self::READING { 0 } else { u64::from(*value) };
        self.bits(
            &mut wide,
            u32::BITS - bound.saturating_sub(1).leading_zeros(),
        )?;
        if wide >= u64::from(bound) {
            return Err(WireError::OutOfRange);
        }
        *value = wide as u32;
        Ok(())
    }

    /// An unsigned number as LEB128: 8 bits for each 7 that it needs.
    #[inline]
    fn varint<T>(&mut self, value: &mut T) -> Result<(), WireError>
    where
        T: Copy + Into<u64> + TryFrom<u64>,
    {
        number::grouped(self, value, 7)
    }

    /// An unsigned number that is usually tiny: 4 bits for each 3 that it needs.
    #[inline]
    fn small<T>(&mut self, value: &mut T) -> Result<(), WireError>
    where
        T: Copy + Into<u64> + TryFrom<u64>,
    {
        number::grouped(self, value, 3)
    }

    /// A signed number as zigzag, then LEB128.
    #[inline]
    fn signed<T>(&mut self, value: &mut T) -> Result<(), WireError>
    where
        T: Copy + Into<i64> + TryFrom<i64>,
    {
        let mut folded = number::zigzag((*value).into());
        self.varint(&mut folded)?;
        *value = T::try_from(number::unzigzag(folded)).map_err(|_| WireError::OutOfRange)?;
        Ok(())
    }

    /// Any `f64`, bit for bit. Whole numbers and hundredths are short.
    #[inline]
    fn number(&mut self, value: &mut f64) -> Result<(), WireError> {
        number::exact(self, value)
    }

    /// A finite number, read back as the nearest multiple of `step`.
    #[inline]
    fn quantized(&mut self, value: &mut f64, step: f64) -> Result<(), WireError> {
        number::quantized(self, value, step)
    }

    /// Three finite numbers, each read back as the nearest multiple of `step`. They share a width,
    /// so a short vector takes few bits.
    fn vector(&mut self, value: &mut [f64; 3], step: f64) -> Result<(), WireError> {
        number::vector(self, value, step)
    }

    /// A length of at most `limit`, or else [`WireError::TooLong`].
    #[inline]
    fn length(&mut self, value: &mut usize, limit: usize) -> Result<(), WireError> {
        let mut length = *value as u64;
        self.small(&mut length)?;
        if length > limit as u64 {
            return Err(WireError::TooLong { length, limit });
        }
        *value = length as usize;
        Ok(())
    }

    /// A list of at most `limit` items. A reader grows it item by item, so a false length costs no
    /// memory.
    fn list<T: Default>(
        &mut self,
        items: &mut Vec<T>,
        limit: usize,
        mut item: impl FnMut(&mut Self, &mut T) -> Result<(), WireError>,
    ) -> Result<(), WireError> {
        if Self::READING {
            items.clear();
        }
        let mut length = items.len();
        self.length(&mut length, limit)?;
        for index in 0..length {
            if Self::READING {
                items.push(T::default());
            }
            item(self, &mut items[index])?;
        }
        Ok(())
    }

    /// A string of at most `limit` bytes.
    fn bytes(&mut self, value: &mut Vec<u8>, limit: usize) -> Result<(), WireError> {
        if Self::READING {
            value.clear();
        }
        let mut length = value.len();
        self.length(&mut length, limit)?;
        // Seven at a time, which fit a word wherever in a byte they start.
        for start in (0..length).step_by(7) {
            let count = (length - start).min(7);
            let chunk = value.get(start..start + count).unwrap_or_default();
            let mut word = (chunk.iter()).rfold(0, |word, &byte| word << 8 | u64::from(byte));
            self.bits(&mut word, 8 * count as u32)?;
            if Self::READING {
                value.extend_from_slice(&word.to_le_bytes()[..count]);
            }
        }
        Ok(())
    }

    /// UTF-8 text of at most `limit` bytes.
    fn text(&mut self, value: &mut String, limit: usize) -> Result<(), WireError> {
        let mut bytes = std::mem::take(value).into_bytes();
        let outcome = self.bytes(&mut bytes, limit);
        let text = String::from_utf8(bytes).map(|text| *value = text);
        outcome?;
        text.map_err(|_| WireError::Invalid("the text is not UTF-8"))
    }

    /// One bit that says whether the value is there, then the value.
    #[inline]
    fn option<T: Default>(
        &mut self,
        value: &mut Option<T>,
        body: impl FnOnce(&mut Self, &mut T) -> Result<(), WireError>,
    ) -> Result<(), WireError> {
        let mut present = value.is_some();
        self.flag(&mut present)?;
        if !present {
            *value = None;
            return Ok(());
        }
        body(self, value.get_or_insert_default())
    }

    /// A presence mask, then the fields that are present. `fields` runs once for each of the two.
    #[inline]
    fn masked(
        &mut self,
        fields: impl FnMut(&mut Fields<'_, Self>) -> Result<(), WireError>,
    ) -> Result<(), WireError> {
        mask::run(self, fields)
    }

    /// Zero bits up to the next whole byte.
    #[inline]
    fn align(&mut self) -> Result<(), WireError> {
        let mut padding = 0;
        self.bits(&mut padding, (self.position().wrapping_neg() % 8) as u32)?;
        if padding == 0 {
            Ok(())
        } else {
            Err(WireError::Trailing)
        }
    }
}

mod sealed {
    #[expect(unnameable_types, reason = "that is what seals it")]
    pub trait Sealed {}

    impl Sealed for super::Measurer {}
    impl Sealed for super::Reader<'_> {}
    impl Sealed for super::Writer<'_> {}
}

/// Refuses a value that has bits above `count`.
#[inline]
fn check_fits(value: u64, count: u32) -> Result<(), WireError> {
    if count > u64::BITS || value.checked_shr(count).is_some_and(|rest| rest != 0) {
        return Err(WireError::OutOfRange);
    }
    Ok(())
}
