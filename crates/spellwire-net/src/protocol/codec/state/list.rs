//! The pieces of a state that hold other pieces.

use spellwire_wire::{Archive, WireError};

use super::{Part, StateCodec};

/// The longest list in a state. It is above anything that a world allows.
const MAX_ITEMS: usize = 1 << 20;

impl<T: Part> Part for Option<T> {
    fn blank() -> Self {
        None
    }

    fn same(&self, other: &Self) -> bool {
        all_same(self.as_slice(), other.as_slice())
    }

    fn wire<A: Archive>(
        &mut self,
        a: &mut A,
        old: &Self,
        c: StateCodec<'_>,
    ) -> Result<(), WireError> {
        let mut present = self.is_some();
        a.flag(&mut present)?;
        if !present {
            *self = None;
            return Ok(());
        }
        self.get_or_insert_with(T::blank)
            .wire(a, old.as_ref().unwrap_or(&T::blank()), c)
    }
}

impl<T: Part, U: Part> Part for (T, U) {
    fn blank() -> Self {
        (T::blank(), U::blank())
    }

    fn same(&self, other: &Self) -> bool {
        self.0.same(&other.0) && self.1.same(&other.1)
    }

    fn wire<A: Archive>(
        &mut self,
        a: &mut A,
        old: &Self,
        c: StateCodec<'_>,
    ) -> Result<(), WireError> {
        self.0.wire(a, &old.0, c)?;
        self.1.wire(a, &old.1, c)
    }
}

/// A list travels as edits that walk along the old one: keep so many items, then change, drop or
/// insert one, or end.
impl<T: Part> Part for Vec<T> {
    fn blank() -> Self {
        Self::new()
    }

    fn same(&self, other: &Self) -> bool {
        all_same(self, other)
    }

    fn wire<A: Archive>(
        &mut self,
        a: &mut A,
        old: &Self,
        c: StateCodec<'_>,
    ) -> Result<(), WireError> {
        let (mut old, mut done) = (old.as_slice(), 0);
        if A::READING {
            self.clear();
        }
        while done <= MAX_ITEMS {
            let mut kept = self[done..]
                .iter()
                .zip(old)
                .take_while(|(new, old)| new.same(old))
                .count();
            a.length(&mut kept, old.len())?;
            if A::READING {
                self.extend_from_slice(&old[..kept]);
            }
            old = &old[kept..];
            done += kept;

            let mut edit = Edit::choose(self.get(done), old);
            crate::protocol::codec::variant(
                a,
                &mut edit,
                &[Edit::End, Edit::Change, Edit::Drop, Edit::Insert],
                4,
            )?;
            let before = match edit {
                Edit::End => return Ok(()),
                Edit::Insert => &T::blank(),
                Edit::Change | Edit::Drop => old.split_off_first().ok_or(WireError::OutOfRange)?,
            };
            if edit != Edit::Drop {
                if A::READING {
                    self.push(before.clone());
                }
                self[done].wire(a, before, c)?;
                done += 1;
            }
        }
        Err(WireError::TooLong {
            length: done as u64,
            limit: MAX_ITEMS,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edit {
    End,
    Change,
    Drop,
    Insert,
}

impl Edit {
    /// How far ahead in the old list an item is looked for. Past it, the item is sent whole.
    const LOOKAHEAD: usize = 64;

    fn choose<T: Part>(next: Option<&T>, old: &[T]) -> Self {
        let Some(next) = next else { return Self::End };
        match old
            .iter()
            .take(Self::LOOKAHEAD)
            .position(|old| next.succeeds(old))
        {
            Some(0) => Self::Change,
            Some(_) => Self::Drop,
            None => Self::Insert,
        }
    }
}

fn all_same<T: Part>(one: &[T], other: &[T]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| one.same(other))
}
