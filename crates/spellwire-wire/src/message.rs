//! The trait of types that travel.

use crate::{Archive, Measurer, Reader, WireError, Writer};

/// A type with one routine that writes, reads and measures it.
pub trait Wire {
    /// Passes each field through `archive`, in order.
    ///
    /// # Errors
    ///
    /// Whatever the archive refuses. After a failed read, `self` is valid but unspecified.
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError>;

    /// The value's bytes, the last one padded with zeros.
    ///
    /// # Errors
    ///
    /// If a field is out of its range.
    fn to_bytes(&mut self) -> Result<Vec<u8>, WireError> {
        let mut bytes = Vec::new();
        self.wire(&mut Writer::new(&mut bytes))?;
        Ok(bytes)
    }

    /// The value that `bytes` holds.
    ///
    /// # Errors
    ///
    /// If the bytes are cut short, malformed, or more than one value.
    fn from_bytes(bytes: &[u8]) -> Result<Self, WireError>
    where
        Self: Default,
    {
        let mut value = Self::default();
        let mut reader = Reader::new(bytes);
        value.wire(&mut reader)?;
        reader.finish()?;
        Ok(value)
    }

    /// The value's size in bits.
    ///
    /// # Errors
    ///
    /// If a field is out of its range.
    fn measure(&mut self) -> Result<usize, WireError> {
        let mut measurer = Measurer::new();
        self.wire(&mut measurer)?;
        Ok(measurer.position())
    }
}
