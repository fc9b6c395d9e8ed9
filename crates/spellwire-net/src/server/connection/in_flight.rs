//! The packets that have been sent, until their fate is known.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use smallvec::SmallVec;
use spellwire_wire::WireError;

use crate::protocol::{Ack, Low};
use crate::server::replication::frame::FieldKey;

/// Just below the wrap, so that every connection meets it in its first seconds.
const FIRST_SEQUENCE: i64 = 65_436;
/// A round trip that holds for this long is the route's own. A queue would have grown or drained.
const STEADY_FOR: Duration = Duration::from_secs(10);
/// A round trip this much above the quickest means that packets wait in a queue.
const CONGESTION_DELAY: Duration = Duration::from_millis(300);

/// What a packet carried that must be sent again if it is lost.
#[derive(Debug, Default)]
pub(in crate::server) struct Payload {
    pub segments: SmallVec<[Range<i64>; 1]>,
    /// The group's changes, which all its clients share.
    pub shared: Option<Arc<[FieldKey]>>,
    /// Changes that were encoded for this client alone.
    pub own: Vec<FieldKey>,
}

#[derive(Debug)]
struct Sent {
    sequence: i64,
    at: Duration,
    payload: Payload,
}

#[derive(Debug)]
pub(in crate::server) struct InFlight {
    next: i64,
    sent: VecDeque<Sent>,
    /// The smoothed round trip, once a packet has been acknowledged.
    round_trip: Option<Duration>,
    deviation: Duration,
    /// The quickest round trip of the present route.
    quickest: Duration,
    /// The smoothed round trip has stayed near `level` since `level_since`.
    level: Duration,
    level_since: Duration,
}

impl InFlight {
    pub fn new() -> Self {
        Self {
            next: FIRST_SEQUENCE,
            sent: VecDeque::new(),
            round_trip: None,
            deviation: Duration::ZERO,
            quickest: Duration::MAX,
            level: Duration::MAX,
            level_since: Duration::ZERO,
        }
    }

    /// Numbers a packet.
    pub fn launch(&mut self, at: Duration, payload: Payload) -> Low<16> {
        self.sent.push_back(Sent {
            sequence: self.next,
            at,
            payload,
        });
        self.next += 1;
        Low::of(self.next - 1)
    }

    pub fn forget_updates(&mut self) {
        for Sent { payload, .. } in &mut self.sent {
            payload.shared = None;
            payload.own = Vec::new();
        }
    }

    pub fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    /// When the oldest packet of unknown fate was sent.
    pub fn oldest(&self) -> Option<Duration> {
        self.sent.front().map(|sent| sent.at)
    }

    pub fn is_congested(&self) -> bool {
        self.round_trip
            .is_some_and(|trip| trip.saturating_sub(self.quickest) > CONGESTION_DELAY)
    }

    /// Calls `settle` with each packet whose fate `ack` decides, and whether it arrived. A packet
    /// is lost once one has arrived that left too much later to have merely overtaken it.
    pub fn acknowledge(
        &mut self,
        now: Duration,
        ack: Ack,
        mut settle: impl FnMut(&Payload, bool),
    ) -> Result<(), WireError> {
        let newest = ack.newest.expand(self.next);
        if newest >= self.next {
            return Err(WireError::Invalid(
                "a packet was acknowledged before it was sent",
            ));
        }
        let covered = self.sent.partition_point(|sent| sent.sequence <= newest);
        let latest = self
            .sent
            .range(..covered)
            .next_back()
            .filter(|sent| sent.sequence == newest);
        let latest = latest.map(|sent| sent.at);
        if let Some(at) = latest {
            self.measure(now, now.saturating_sub(at));
        }
        let overtaking = 2 * self.deviation;
        let mut index = 0;
        for _ in 0..covered {
            let sent = &self.sent[index];
            let arrived = ack.has(newest - sent.sequence);
            if arrived || latest.is_some_and(|at| at.saturating_sub(sent.at) > overtaking) {
                settle(&sent.payload, arrived);
                // Mostly it is the oldest, which is far cheaper to take out.
                if index == 0 {
                    self.sent.pop_front();
                } else {
                    self.sent.remove(index);
                }
            } else {
                index += 1;
            }
        }
        Ok(())
    }

    fn measure(&mut self, now: Duration, trip: Duration) {
        let smoothed = self.round_trip.unwrap_or(trip);
        self.deviation = smooth(self.deviation, smoothed.abs_diff(trip));
        let smoothed = smooth(smoothed, trip);
        self.round_trip = Some(smoothed);
        self.quickest = self.quickest.min(trip);
        if smoothed.abs_diff(self.level) > CONGESTION_DELAY {
            self.level = smoothed;
            self.level_since = now;
        } else if now.saturating_sub(self.level_since) > STEADY_FOR {
            self.quickest = trip;
            self.level_since = now;
        }
    }
}

/// Moves an average an eighth of the way to a sample.
fn smooth(average: Duration, sample: Duration) -> Duration {
    let nanos = (7 * average.as_nanos() + sample.as_nanos()) / 8;
    Duration::from_nanos(nanos.try_into().unwrap_or(u64::MAX))
}
