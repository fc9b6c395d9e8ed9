//! A simulated network link.

mod conditions;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

pub use conditions::{Conditions, ConditionsError};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use spellwire::Seed;

/// One direction of a network that delays, reorders, loses and repeats packets.
///
/// It has no clock: time is an argument, so it serves on a virtual clock and in front of a real
/// socket alike. The same seed and calls give the same result. It holds at most
/// [`Link::CAPACITY`] packets and drops any more, as a router would.
///
/// ```
/// use std::time::Duration;
/// use spellwire::Seed;
/// use spellwire_net::Link;
///
/// let mut link = Link::new("200ms".parse()?, Seed(7));
/// link.send(Duration::ZERO, b"hello".to_vec());
/// assert_eq!(link.receive(Duration::from_millis(99)), None);
/// assert_eq!(link.receive(Duration::from_millis(100)), Some(b"hello".to_vec()));
/// # Ok::<(), spellwire_net::ConditionsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Link {
    conditions: Conditions,
    random: Pcg32,
    /// Arrival time, order of sending, and the packet.
    in_flight: BinaryHeap<Reverse<(Duration, u64, Vec<u8>)>>,
    sent: u64,
    down_until: Duration,
}

impl Link {
    /// The most packets in flight.
    pub const CAPACITY: usize = 65_536;

    /// An empty link. Give each direction a seed of its own.
    pub fn new(conditions: Conditions, seed: Seed) -> Self {
        Self {
            conditions,
            random: Pcg32::seed_from_u64(seed.0),
            in_flight: BinaryHeap::new(),
            sent: 0,
            down_until: Duration::ZERO,
        }
    }

    /// How the link treats packets.
    pub fn conditions(&self) -> Conditions {
        self.conditions
    }

    /// Changes how packets are treated from now on. Those in flight arrive as planned.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
    }

    /// Loses every packet that is sent before `time`.
    pub fn fail_until(&mut self, time: Duration) {
        self.down_until = self.down_until.max(time);
    }

    /// Puts a packet on the link at `now`.
    pub fn send(&mut self, now: Duration, packet: Vec<u8>) {
        if now < self.down_until || self.roll() < self.conditions.loss() {
            return;
        }
        if self.roll() < self.conditions.duplicates() {
            self.launch(now, packet.clone());
        }
        self.launch(now, packet);
    }

    /// The next packet that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        if self.next_arrival()? > now {
            return None;
        }
        self.in_flight.pop().map(|Reverse((_, _, packet))| packet)
    }

    /// When the next packet arrives.
    pub fn next_arrival(&self) -> Option<Duration> {
        self.in_flight.peek().map(|Reverse((arrival, ..))| *arrival)
    }

    fn launch(&mut self, now: Duration, packet: Vec<u8>) {
        if self.in_flight.len() == Self::CAPACITY {
            return;
        }
        let jitter = self.conditions.jitter();
        let slowest = self.conditions.round_trip() / 2 + jitter;
        let trip = slowest.saturating_sub(jitter.mul_f64(2.0 * self.roll()));
        self.sent += 1;
        self.in_flight
            .push(Reverse((now.saturating_add(trip), self.sent, packet)));
    }

    /// A number from 0 up to but not including 1.
    fn roll(&mut self) -> f64 {
        f64::from(self.random.next_u32()) / (f64::from(u32::MAX) + 1.0)
    }
}
