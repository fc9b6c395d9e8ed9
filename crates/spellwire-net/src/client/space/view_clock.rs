//! The clock by which other actors are drawn, just far enough behind the news to have some left.

use std::collections::VecDeque;
use std::time::Duration;

use spellwire::TickRate;

use crate::limits::MAX_EXTRA_VIEW_DELAY;
use crate::protocol::Beat;

/// The delay covers the worst wait in so many stretches of so many packets.
const STRETCHES: usize = 8;
const PACKETS_PER_STRETCH: u32 = 30;
/// The most by which the clock runs fast or slow while it closes a gap.
const SLEW: f64 = 0.1;
/// A clock that is out by more seconds than this jumps.
const JUMP: f64 = 1.0;

/// A lag is the local time at which news came, less the server's time of the news before it: how
/// far behind the clock had to be, not to run out in between. All are in seconds.
#[derive(Debug, Default)]
pub(in crate::client) struct ViewClock {
    /// The least and the greatest lag of each stretch.
    lags: VecDeque<(f64, f64)>,
    packets: u32,
    /// The local time of the last reading, and what it gave.
    reading: Option<(Duration, f64)>,
}

impl ViewClock {
    /// Learns from a packet that is the newest so far, in place of that of the beat `before`.
    pub fn note_packet(&mut self, now: Duration, before: Beat, rate: TickRate) {
        if self.packets.is_multiple_of(PACKETS_PER_STRETCH) {
            if self.lags.len() == STRETCHES {
                self.lags.pop_front();
            }
            self.lags.push_back((f64::INFINITY, f64::NEG_INFINITY));
        }
        self.packets = self.packets.wrapping_add(1);
        self.note_wait(now, before, rate);
    }

    /// Learns from any news that follows on that of the beat `before`.
    pub fn note_wait(&mut self, now: Duration, before: Beat, rate: TickRate) {
        let lag = now.as_secs_f64() - before as f64 / f64::from(rate.get());
        if let Some((least, greatest)) = self.lags.back_mut() {
            (*least, *greatest) = (least.min(lag), greatest.max(lag));
        }
    }

    /// The beat to draw at `now`, with its fraction.
    pub fn read(&mut self, now: Duration, rate: TickRate) -> Option<f64> {
        let rate = f64::from(rate.get());
        let lags = self.lags.iter().copied();
        let (least, greatest) = lags.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let lag = greatest.min(least + MAX_EXTRA_VIEW_DELAY.as_secs_f64());
        let target = now.as_secs_f64() - lag - rate.recip();
        let time = self.reading.map_or(target, |(then, time)| {
            let elapsed = now.saturating_sub(then).as_secs_f64();
            let gap = target - (time + elapsed);
            if gap.abs() > JUMP {
                target
            } else {
                time + elapsed + gap.clamp(-SLEW * elapsed, SLEW * elapsed)
            }
        });
        self.reading = Some((now, time));
        Some(time * rate)
    }
}
