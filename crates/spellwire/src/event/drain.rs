//! Events on their way out of a world.

use std::iter::FusedIterator;
use std::{mem, slice};

use crate::{Event, EventKind, PhaseId};

/// What a slot of the queue holds once its event is taken.
pub(crate) const SPENT: Event = Event {
    actor: None,
    key: None,
    kind: EventKind::Phase { phase: PhaseId(0) },
    note: super::Note::NONE,
};

/// The events that a world hands over, oldest first. Those that are not taken go with it.
///
/// Iterating moves each event out. To only look at them, [`Drain::as_slice`] is faster.
#[derive(Debug)]
pub struct Drain<'w> {
    unread: slice::IterMut<'w, Event>,
    owns_memory: bool,
}

impl<'w> Drain<'w> {
    #[inline]
    pub(crate) fn new(events: &'w mut [Event], owns_memory: bool) -> Self {
        Self {
            unread: events.iter_mut(),
            owns_memory,
        }
    }

    /// The events that have not been taken yet.
    #[inline]
    pub fn as_slice(&self) -> &[Event] {
        self.unread.as_slice()
    }
}

impl Iterator for Drain<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        self.unread.next().map(|slot| mem::replace(slot, SPENT))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.unread.size_hint()
    }
}

impl ExactSizeIterator for Drain<'_> {}

impl FusedIterator for Drain<'_> {}

impl Drop for Drain<'_> {
    #[inline]
    fn drop(&mut self) {
        // The queue writes over its slots without a look.
        if self.owns_memory {
            mem::take(&mut self.unread).into_slice().fill(SPENT);
        }
    }
}
