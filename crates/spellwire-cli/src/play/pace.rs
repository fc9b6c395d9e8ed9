//! Ticks in real time.

use std::time::{Duration, Instant};

use spellwire::{Tick, TickRate};

/// Keeps to a tick rate without drifting: after a delay, ticks catch up.
pub struct Pace {
    start: Instant,
    rate: TickRate,
    next: Tick,
}

impl Pace {
    pub fn new(rate: TickRate) -> Self {
        Self {
            start: Instant::now(),
            rate,
            next: Tick(0),
        }
    }

    /// When the next tick is due.
    pub fn due(&self) -> Instant {
        self.start + Duration::from(self.rate.time_of(self.next))
    }

    /// Sleeps until the next tick is due, and returns when that was.
    pub fn wait(&mut self) -> Instant {
        let due = self.due();
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        self.next = self.next.next();
        due
    }

    /// Forgets the ticks that were missed.
    pub fn skip_missed(&mut self) {
        self.next = self
            .next
            .max(self.rate.tick_at(self.start.elapsed().into()));
    }
}
