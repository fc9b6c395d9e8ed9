//! The client's clock, which runs just far enough ahead of the server's.

use std::collections::VecDeque;
use std::time::Duration;

/// How many of the latest trips the lead must cover.
const SAMPLES: usize = 24;
/// The most by which the clock runs fast or slow while it closes a small gap.
const SLEW: f64 = 0.1;
/// A clock that is behind by more seconds than this jumps.
const JUMP: f64 = 0.25;
/// A clock that is ahead by more seconds than this waits.
const STALL: f64 = 1.0;

/// Follows the tick on which a packet sent now would reach the server, plus a margin.
///
/// All reckoning is in seconds of the server's time, which are ticks over the tick rate.
#[derive(Debug, Default)]
pub(crate) struct Clock {
    /// For recent packets, the server's time on arrival less the local time of sending.
    trips: VecDeque<f64>,
    round_trip: Option<Duration>,
    /// The local time of the last reading, and what it gave.
    reading: Option<(Duration, f64)>,
}

impl Clock {
    /// Learns from a packet that left at `sent` and arrived at the server's time `arrived`.
    pub fn sample(&mut self, sent: Duration, arrived: f64, round_trip: Duration) {
        if self.trips.len() == SAMPLES {
            self.trips.pop_front();
        }
        self.trips.push_back(arrived - sent.as_secs_f64());
        self.round_trip = Some(
            self.round_trip
                .map_or(round_trip, |old| (old * 7 + round_trip) / 8),
        );
    }

    pub fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    /// The server's time that the client should be predicting at `now`. It never runs backwards.
    pub fn read(&mut self, now: Duration, margin: f64) -> Option<f64> {
        if let Some((_, time)) = self.reading.filter(|(then, _)| now <= *then) {
            return Some(time);
        }
        let slowest = self.trips.iter().copied().reduce(f64::max)?;
        let target = now.as_secs_f64() + slowest + margin;
        let time = self.reading.map_or(target, |(then, time)| {
            let elapsed = (now - then).as_secs_f64();
            let gap = target - (time + elapsed);
            if gap > JUMP {
                target
            } else if gap < -STALL {
                time.max(target + STALL)
            } else {
                time + elapsed + gap.clamp(-SLEW * elapsed, SLEW * elapsed)
            }
        });
        self.reading = Some((now, time));
        Some(time)
    }
}
