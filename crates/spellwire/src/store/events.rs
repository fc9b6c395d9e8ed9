//! The events that wait to be drained.

use std::{mem, slice};

use crate::{ActorId, Event, EventKind, Fault, FaultKind, PhaseId, PredictionKey, limits};

/// What a drained slot holds. It owns nothing, so it is written over without a look.
const SPENT: Event = Event {
    actor: None,
    key: None,
    kind: EventKind::Phase { phase: PhaseId(0) },
};

/// A queue whose slots outlive their events, so that each event is built in its place. Copying
/// one there, as `Vec::push` may, makes the processor wait for every earlier store.
#[derive(Default)]
pub(crate) struct Events {
    slots: Vec<Event>,
    len: usize,
}

impl Events {
    #[inline(always)]
    pub fn raise(
        &mut self,
        actor: impl Into<Option<ActorId>>,
        key: Option<PredictionKey>,
        kind: impl FnOnce() -> EventKind,
    ) {
        if self.len == self.slots.len() {
            self.grow();
        }
        if let Some(slot) = self.slots.get_mut(self.len) {
            mem::forget(mem::replace(slot, Event::new(actor.into(), key, kind())));
            self.len += 1;
        }
    }

    /// Raises an `error` event.
    #[cold]
    pub fn fault(&mut self, actor: Option<ActorId>, kind: FaultKind, message: String) {
        self.raise(actor, None, || {
            EventKind::Error(Box::new(Fault { kind, message }))
        });
    }

    /// Adds a slot or, at the limit, makes the last event say that the rest are dropped.
    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        if self.len < limits::EVENTS {
            return self.slots.push(SPENT);
        }
        let last = &self.slots[self.len - 1];
        if last.actor.is_some() || !matches!(last.kind, EventKind::Error(_)) {
            self.truncate(self.len - 1);
            let message = format!(
                "{} events wait to be drained, so the rest are dropped",
                limits::EVENTS
            );
            self.fault(None, FaultKind::Limit, message);
        }
    }

    pub fn waiting(&self) -> &[Event] {
        &self.slots[..self.len]
    }

    pub fn truncate(&mut self, len: usize) {
        let end = mem::replace(&mut self.len, len);
        self.slots[len..end].fill(SPENT);
    }

    #[inline]
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = Event> {
        let waiting = &mut self.slots[..mem::take(&mut self.len)];
        Unread(waiting.iter_mut()).map(|slot| mem::replace(slot, SPENT))
    }
}

/// The slots that a drain has still to give. Those that it never gives are spent all the same.
struct Unread<'a>(slice::IterMut<'a, Event>);

impl<'a> Iterator for Unread<'a> {
    type Item = &'a mut Event;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Unread<'_> {}

impl Drop for Unread<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.by_ref().for_each(|slot| *slot = SPENT);
    }
}
