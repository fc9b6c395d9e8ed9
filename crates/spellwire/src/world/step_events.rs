//! A step's events, kept outside the world.

use std::fmt;

use crate::store::Events;
use crate::{Event, World};

/// The events of the last [`World::step_into`]. Keep one, and use it for every step.
#[derive(Default)]
pub struct StepEvents(Events);

impl StepEvents {
    /// The events, oldest first.
    #[inline]
    pub fn as_slice(&self) -> &[Event] {
        self.0.waiting()
    }
}

impl fmt::Debug for StepEvents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(f)
    }
}

impl World {
    /// As [`World::step`], but the events replace those in `events`, so that you can act on the
    /// world as you go through them. The two trade buffers, and nothing is copied.
    pub fn step_into(&mut self, events: &mut StepEvents) {
        self.leave_tick();
        drop(events.0.drain());
        std::mem::swap(&mut self.store.events, &mut events.0);
    }
}
