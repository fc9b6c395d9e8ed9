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
/// No round trip counts as longer than the smoothed one by more than this.
const OUTLIER: Duration = Duration::from_millis(250);

/// Follows the tick on which a packet sent now would reach the server, plus a margin.
///
/// All reckoning is in seconds of the server's time, which are ticks over the tick rate.
#[derive(Debug, Default)]
pub(crate) struct Clock {
    /// For recent packets, the server's time on arrival less the local time of sending.
    trips: VecDeque<f64>,
    /// The one of them that the lead covers.
    slowest: Option<f64>,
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
        self.slowest = Some(slowest_but_one(&self.trips));
        // A packet that waited for a hung client says nothing of the link.
        let old = self.round_trip.unwrap_or(round_trip);
        self.round_trip = Some((old * 7 + round_trip.min(old + OUTLIER)) / 8);
    }

    /// The time that the server is thought to have at `now`.
    pub fn server_time(&self, now: Duration) -> Option<f64> {
        Some(now.as_secs_f64() + self.trips.back()? - self.round_trip?.as_secs_f64() / 2.0)
    }

    pub fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    /// The server's time that the client should be predicting at `now`. It never runs backwards.
    pub fn read(&mut self, now: Duration, margin: f64) -> Option<f64> {
        if let Some((_, time)) = self.reading.filter(|(then, _)| now <= *then) {
            return Some(time);
        }
        let target = now.as_secs_f64() + self.slowest? + margin;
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

/// One stray packet must not throw the clock forward, since coming back takes ten times as long.
fn slowest_but_one(trips: &VecDeque<f64>) -> f64 {
    let (mut first, mut second) = (f64::MIN, f64::MIN);
    for &trip in trips {
        second = second.max(first.min(trip));
        first = first.max(trip);
    }
    if trips.len() < SAMPLES / 4 {
        first
    } else {
        second
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_stray_packet_does_not_move_the_clock_and_two_do() {
        let mut clock = Clock::default();
        let second = Duration::from_secs(1);
        (0..SAMPLES).for_each(|_| clock.sample(Duration::ZERO, 0.5, second));
        assert_eq!(clock.read(second, 0.0), Some(1.5));
        clock.sample(Duration::ZERO, 3.5, second);
        assert_eq!(clock.read(2 * second, 0.0), Some(2.5));
        clock.sample(Duration::ZERO, 3.5, second);
        assert_eq!(clock.read(3 * second, 0.0), Some(6.5));
    }
}
