//! A pool of values whose places are used again, newest first, while they are still in cache.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// A place in a [`Slab`].
pub(crate) struct Ref<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Ref<T> {
    #[inline]
    pub fn raw(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub fn from_raw(raw: u32) -> Option<Self> {
        Some(Self(NonZeroU32::new(raw)?, PhantomData))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<T> {}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A released value stays readable until its place is taken, so a stale [`Ref`] is safe to test.
pub(crate) struct Slab<T> {
    values: Vec<T>,
    free: Vec<Ref<T>>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            free: Vec::new(),
        }
    }
}

impl<T> Slab<T> {
    #[inline(always)]
    pub fn insert_with(&mut self, value: impl FnOnce() -> T) -> Ref<T> {
        let Some(place) = self.free.pop() else {
            return self.grow(value());
        };
        self[place] = value();
        place
    }

    /// A released value as it was left, with its buffers, or else a new one.
    pub fn recycle(&mut self, new: impl FnOnce() -> T) -> Ref<T> {
        self.free.pop().unwrap_or_else(|| self.grow(new()))
    }

    #[inline(never)]
    fn grow(&mut self, value: T) -> Ref<T> {
        self.values.push(value);
        Ref(
            NonZeroU32::MIN.saturating_add(self.values.len() as u32 - 1),
            PhantomData,
        )
    }

    #[inline]
    pub fn release(&mut self, place: Ref<T>) {
        self.free.push(place);
    }

    #[inline]
    pub fn get(&self, place: Ref<T>) -> Option<&T> {
        self.values.get(place.index())
    }
}

impl<T> Index<Ref<T>> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: Ref<T>) -> &T {
        &self.values[place.index()]
    }
}

impl<T> IndexMut<Ref<T>> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, place: Ref<T>) -> &mut T {
        &mut self.values[place.index()]
    }
}
