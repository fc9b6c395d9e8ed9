//! Presence masks whose width follows from the list of fields.

use smallvec::SmallVec;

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
    mask: SmallVec<[bool; 32]>,
    /// The next bit of the mask to consult, once the mask is complete.
    cursor: Option<usize>,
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
    #[inline]
    pub fn flag(&mut self, value: &mut bool) -> Result<(), WireError> {
        match self.turn(*value)? {
            Turn::Mask => {}
            Turn::Present => *value = true,
            Turn::Absent => *value = false,
        }
        Ok(())
    }

    /// A field that is present when it is `Some`.
    #[inline]
    pub fn option<T: Default>(
        &mut self,
        value: &mut Option<T>,
        body: impl FnOnce(&mut A, &mut T) -> Result<(), WireError>,
    ) -> Result<(), WireError> {
        match self.turn(value.is_some())? {
            Turn::Mask => {}
            Turn::Present => body(self.archive, value.get_or_insert_default())?,
            Turn::Absent => *value = None,
        }
        Ok(())
    }

    /// A field that is present when it differs from its type's default.
    #[inline]
    pub fn unless_default<T: Default + PartialEq>(
        &mut self,
        value: &mut T,
        body: impl FnOnce(&mut A, &mut T) -> Result<(), WireError>,
    ) -> Result<(), WireError> {
        match self.turn(*value != T::default())? {
            Turn::Present => body(self.archive, value)?,
            Turn::Absent if A::READING => *value = T::default(),
            Turn::Mask | Turn::Absent => {}
        }
        Ok(())
    }

    /// A field that is present when the writer says so. A reader ignores `present`, and runs `body`
    /// only if the field is there: this is how a change is sent.
    #[inline]
    pub fn when(
        &mut self,
        present: bool,
        body: impl FnOnce(&mut A) -> Result<(), WireError>,
    ) -> Result<(), WireError> {
        match self.turn(present)? {
            Turn::Present => body(self.archive),
            Turn::Mask | Turn::Absent => Ok(()),
        }
    }

    #[inline]
    fn turn(&mut self, mut present: bool) -> Result<Turn, WireError> {
        let Some(cursor) = &mut self.cursor else {
            self.archive.flag(&mut present)?;
            self.mask.push(present);
            return Ok(Turn::Mask);
        };
        let present = *self.mask.get(*cursor).ok_or(UNSTEADY)?;
        *cursor += 1;
        Ok(if present { Turn::Present } else { Turn::Absent })
    }
}

const UNSTEADY: WireError = WireError::Invalid("a masked routine changed its list of fields");

#[inline]
pub(crate) fn run<A: Archive>(
    archive: &mut A,
    mut list: impl FnMut(&mut Fields<'_, A>) -> Result<(), WireError>,
) -> Result<(), WireError> {
    let mut fields = Fields {
        archive,
        mask: SmallVec::new(),
        cursor: None,
    };
    list(&mut fields)?;
    fields.cursor = Some(0);
    list(&mut fields)?;
    if fields.cursor == Some(fields.mask.len()) {
        Ok(())
    } else {
        Err(UNSTEADY)
    }
}
