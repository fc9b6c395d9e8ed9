//! From the beats of the server's clock to the world's ticks and times.

use std::time::Duration;

use spellwire::{Action, Command, PredictionKey, Tick, TickRate, Time};

use crate::limits::MAX_VIEW_AGE;
use crate::protocol::{Beat, Order};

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

    /// The command of `order` as it runs on `beat`. The server and a replay both use this, and so
    /// run the same command.
    pub fn command(self, order: &Order, number: u32, beat: Beat) -> Command {
        let mut command = order
            .command
            .clone()
            .with_lateness(self.time(beat) - self.time(order.beat));
        command.key = PredictionKey::new(number);
        if let Action::Activate(target) | Action::Aim(target, _) = &mut command.action
            && let Some(seen) = target.view_tick()
        {
            let oldest = self.tick(beat - self.beats(MAX_VIEW_AGE));
            *target = std::mem::take(target).with_view_tick(seen.clamp(oldest, self.tick(beat)));
        }
        command
    }
}
