//! The events that wait to be drained.

use std::mem;

use crate::event::{Note, SPENT};
use crate::{ActorId, Drain, Event, EventKind, Fault, FaultKind, PredictionKey, limits};

/// A queue whose slots outlive their events, so that each event is built in its place. Copying
/// one there, as `Vec::push` may, makes the processor wait for every earlier store.
#[derive(Default)]
pub(crate) struct Events {
    slots: Vec<Event>,
    len: usize,
    /// Whether any waiting event owns memory. The other slots never do.
    owns_memory: bool,
}

impl Events {
    #[inline(always)]
    pub fn raise(
        &mut self,
        actor: impl Into<Option<ActorId>>,
        key: Option<PredictionKey>,
        kind: impl FnOnce() -> EventKind,
    ) {
        self.raise_noted(actor.into(), key, Note::NONE, kind);
    }

    #[inline(always)]
    pub fn raise_noted(
        &mut self,
        actor: Option<ActorId>,
        key: Option<PredictionKey>,
        note: Note,
        kind: impl FnOnce() -> EventKind,
    ) {
        if self.len == self.slots.len() {
            self.grow();
        }
        if let Some(slot) = self.slots.get_mut(self.len) {
            let event = Event {
                actor,
                key,
                kind: kind(),
                note,
            };
            self.owns_memory |= event.kind.owns_memory();
            mem::forget(mem::replace(slot, event));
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
    pub fn drain(&mut self) -> Drain<'_> {
        let waiting = &mut self.slots[..mem::take(&mut self.len)];
        Drain::new(waiting, mem::take(&mut self.owns_memory))
    }
}
