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

    /// Forgets all but the last of the ticks that were missed, so that a loop
    /// that is behind goes on at once instead of sleeping.
    pub fn skip_missed(&mut self) {
        let coming = self.rate.tick_at(self.start.elapsed().into());
        self.next = self.next.max(Tick(coming.0.saturating_sub(1)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_long_frame_the_next_is_due_at_once() {
        let mut pace = Pace::new(TickRate::new(1).unwrap());
        pace.start -= Duration::from_millis(5100);
        pace.skip_missed();
        assert!(pace.next >= Tick(5) && pace.due() <= Instant::now());
    }
}
