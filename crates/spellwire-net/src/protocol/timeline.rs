//! From the beats of the server's clock to the world's ticks and times.

use std::time::Duration;

use spellwire::{Tick, TickRate, Time};

use crate::protocol::Beat;

/// A world stands still on its first tick until the beat reaches that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeline {
    pub rate: TickRate,
    pub origin: Beat,
}

impl Timeline {
    pub fn tick(self, beat: Beat) -> Tick {
        Tick(beat.max(self.origin).max(0).cast_unsigned())
    }

    pub fn time(self, beat: Beat) -> Time {
        self.rate.time_of(self.tick(beat))
    }

    /// How many beats a span of time has, rounded up.
    pub fn beats(self, span: Duration) -> Beat {
        self.rate.tick_at(span.into()).0.cast_signed()
    }
}
