//! Keeps the predicted tick up with the client's clock.

use std::time::Duration;

use super::{Client, ClientEvent, ClientStatus};
use crate::DisconnectReason;
use crate::limits::MAX_CLOCK_LEAD;
use crate::protocol::Beat;
use crate::protocol::timeline::Timeline;

/// A client that is further behind its clock than this catches up in one step.
const CATCH_UP: Duration = Duration::from_millis(250);

impl Client {
    /// Starts the next predicted tick if one is due at `now`, and says whether it did.
    ///
    /// After a stall of more than a quarter of a second, one step covers all the ticks missed.
    pub fn step(&mut self, now: Duration) -> bool {
        self.note_time(now);
        let Some((timeline, due)) = self.timeline.zip(self.due_beat(now)) else {
            return false;
        };
        let has_stepped = self.step_toward(due.floor() as Beat, timeline);
        self.draw_at(self.now, due);
        has_stepped
    }

    fn step_toward(&mut self, due: Beat, timeline: Timeline) -> bool {
        if due - self.beat > timeline.beats(MAX_CLOCK_LEAD) {
            self.disconnect(DisconnectReason::TooSlow);
            return false;
        }
        if self.status == ClientStatus::Connecting {
            self.status = ClientStatus::Connected;
            self.outbox.push(ClientEvent::Connected);
        }
        while self.beat < due {
            let has_stalled = due - self.beat > timeline.beats(CATCH_UP);
            self.beat = if has_stalled { due } else { self.beat + 1 };
            if let Some(prediction) = &mut self.prediction {
                prediction.advance(self.beat, &mut self.outbox, &mut self.stats);
            }
            if self.beat >= timeline.origin {
                return true;
            }
        }
        false
    }

    /// Takes every [`step`](Self::step) that is due at `now`, for a game that acts once a frame.
    pub fn update(&mut self, now: Duration) {
        while self.step(now) {}
    }

    /// Ends the predicted tick, so that what follows at the end of a tick can be read. The next
    /// step does this by itself.
    pub fn finish_tick(&mut self) {
        if let Some(prediction) = &mut self.prediction {
            prediction.finish_tick(&mut self.outbox);
        }
    }

    /// The beat that the clock calls for, and its fraction.
    fn due_beat(&mut self, now: Duration) -> Option<f64> {
        if self.is_disconnected() {
            return None;
        }
        let tick_rate = f64::from(self.rules.tick_rate().get());
        let margin = self.uplink.margin(&self.rules);
        let time = self.clock.read(now, margin)?;
        Some(time * tick_rate + 0.5)
    }
}
