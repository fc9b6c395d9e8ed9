//! Presence masks whose width follows from the list of fields.

use crate::{Archive, WireError};

/// The list of optional fields inside [`Archive::masked`].
///
/// Each call adds one bit to the mask. A field that is absent costs nothing more, and a flag lives
/// in the mask itself. The list may come from data, as long as both ends have the same one.
///
/// ```
/// use spellwire_wire::{Archive, Wire, WireError};
///
/// #[derive(Default)]
/// struct Hit {
///     bone: Option<u32>,
///     overkill: f64,
///     critical: bool,
/// }
///
/// impl Wire for Hit {
///     fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
///         archive.masked(|fields| {
///             fields.option(&mut self.bone, A::varint)?;
///             fields.unless_default(&mut self.overkill, A::number)?;
///             fields.flag(&mut self.critical)
///         })
///     }
/// }
///
/// assert_eq!(Hit { critical: true, ..Hit::default() }.measure()?, 3);
/// assert_eq!(Hit { bone: Some(17), ..Hit::default() }.measure()?, 3 + 8);
/// # Ok::<(), WireError>(())
/// ```
///
/// # Errors
///
/// Every call passes on the error of the archive or of the field's routine.
#[derive(Debug)]
pub struct Fields<'a, A> {
    archive: &'a mut A,
    /// The mask's first 64 bits, and the rest.
    mask: (u64, Vec<u64>),
    /// How many fields this pass has met.
    count: usize,
    /// The first pass makes the mask, and the second follows it.
    is_first_pass: bool,
}

/// What the current pass wants done with a field.
enum Turn {
    Mask,
    Present,
    Absent,
}

#[expect(clippy::missing_errors_doc, reason = "stated once, on the type")]
impl<A: Archive> Fields<'_, A> {
    /// A flag, which is its own bit of the mask.
    #[inline(always)]
    pub fn flag(&mut self, value: &mut bool) -> Result<(), WireError> {
        match self.turn(*value) {
            Turn::Mask => {}
            Turn::Present => *value = true,
            Turn::Absent => *value = false,
        }
        Ok(())
    }

    /// A field that is present when it is `Some`.
    #[inline(always)]
    pub fn option<T: Default>(
        &mut self,
        value: &mut Option<T>,
        body: impl FnOnce(&mut A, &mut T) -> Result<(), WireError>,
    ) -> Result<(), WireError> {
        match self.turn(value.is_some()) {
            Turn::Mask => {}
            Turn::Present => body(self.archive, value.get_or_insert_default())?,
            Turn::Absent => *value = None,
        }
        Ok(())
    }

    /// A field that is present when it differs from its type's default.
    #[inline(always)]
    pub fn unless_default<T: Default + PartialEq>(
        &mut self,
        value: &mut T,
        body: impl FnOnce(&mut A, &mut T) -> Result<(), WireError>,
    ) -> Result<(), WireError> {
        match self.turn(*value != T::default()) {
            Turn::Present => body(self.archive, value)?,
            Turn::Absent if A::READING => *value = T::default(),
            Turn::Mask | Turn::Absent => {}
        }
        Ok(())
    }

    /// A field that is present when the writer says so. A reader ignores `present`, and runs `body`
    /// only if the field is there: this is how a change is sent.
    #[inline(always)]
    pub fn when(
        &mut self,
        present: bool,
        body: impl FnOnce(&mut A) -> Result<(), WireError>,
    ) -> Result<(), WireError> {
        match self.turn(present) {
            Turn::Present => body(self.archive),
            Turn::Mask | Turn::Absent => Ok(()),
        }
    }

    #[inline(always)]
    fn turn(&mut self, present: bool) -> Turn {
        let (word, bit) = (self.count / 64, self.count % 64);
        self.count += 1;
        let word = match word.checked_sub(1) {
            None => &mut self.mask.0,
            Some(later) => later_word(&mut self.mask.1, later),
        };
        if self.is_first_pass {
            *word |= u64::from(present) << bit;
            Turn::Mask
        } else if *word >> bit & 1 == 1 {
            Turn::Present
        } else {
            Turn::Absent
        }
    }
}

#[cold]
fn later_word(words: &mut Vec<u64>, at: usize) -> &mut u64 {
    words.resize(words.len().max(at + 1), 0);
    &mut words[at]
}

#[inline]
pub(crate) fn run<A: Archive>(
    archive: &mut A,
    mut list: impl FnMut(&mut Fields<'_, A>) -> Result<(), WireError>,
) -> Result<(), WireError> {
    let mut fields = Fields {
        archive,
        mask: (0, Vec::new()),
        count: 0,
        is_first_pass: true,
    };
    list(&mut fields)?;
    let (count, (first, later)) = (fields.count, &mut fields.mask);
    fields.archive.bits(first, count.min(64) as u32)?;
    for (word, done) in later.iter_mut().zip((64..).step_by(64)) {
        fields.archive.bits(word, (count - done).min(64) as u32)?;
    }
    (fields.count, fields.is_first_pass) = (0, false);
    list(&mut fields)?;
    if fields.count == count {
        Ok(())
    } else {
        Err(WireError::Invalid(
            "a masked routine changed its list of fields",
        ))
    }
}
