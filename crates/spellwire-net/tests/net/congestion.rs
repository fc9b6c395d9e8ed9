//! A link that carries less than the byte budget, and queues the rest.

use std::collections::VecDeque;
use std::time::Duration;

use spellwire::ActorId;
use spellwire_net::{ClientStatus, ServerConfig};

use crate::game::{RULES, spawn};
use crate::wiretap::Wiretap;

const BUDGET: usize = 24_000;
/// A capacity that leaves no queue.
const WIDE: usize = 4 * BUDGET;
const TICK_RATE: usize = 60;

/// A server that always has more to say than its budget, behind a router that never drops.
struct Bottleneck {
    tap: Wiretap,
    crowd: Vec<ActorId>,
    /// Each packet, and when it was sent.
    queue: VecDeque<(Duration, Vec<u8>)>,
    /// The bytes that the router may still pass on.
    credit: usize,
    /// How long the route takes, even with no queue.
    delay: Duration,
}

/// What happened in a stretch of time.
#[derive(Debug, Default)]
struct Stretch {
    sent_per_second: usize,
    longest_wait: Duration,
}

impl Bottleneck {
    fn new() -> Self {
        let config = ServerConfig::new().with_byte_budget(BUDGET as u32);
        let mut tap = Wiretap::new(&RULES, config);
        let crowd = (0..20).map(|_| spawn(tap.server.world_mut())).collect();
        tap.run(60);
        Self {
            tap,
            crowd,
            queue: VecDeque::new(),
            credit: 0,
            delay: Duration::ZERO,
        }
    }

    /// Runs for `seconds` on a link that carries `capacity` bytes a second.
    fn run(&mut self, seconds: usize, capacity: usize) -> Stretch {
        let mut stretch = Stretch::default();
        for _ in 0..seconds * TICK_RATE {
            stretch.sent_per_second += self.tick();
            let wait = self.forward(capacity / TICK_RATE);
            stretch.longest_wait = stretch.longest_wait.max(wait);
        }
        stretch.sent_per_second /= seconds;
        assert_eq!(self.tap.client.status(), &ClientStatus::Connected);
        stretch
    }

    /// Returns the bytes that the server sent.
    fn tick(&mut self) -> usize {
        let Wiretap {
            server,
            client,
            id,
            now,
            ..
        } = &mut self.tap;
        *now += Duration::from_secs(1) / TICK_RATE as u32;
        client.update(*now);
        if let Some(packet) = client.poll_packet(*now) {
            server.handle_packet(*now, *id, packet);
        }
        let state = [server.world().tick().0 as u8; 64];
        for &actor in &self.crowd {
            server.set_game_state(actor, &state).unwrap();
        }
        let mut sent = 0;
        let send = |_, packet: &[u8]| {
            sent += packet.len();
            self.queue.push_back((*now, packet.into()));
        };
        server.step(*now, send).for_each(drop);
        sent
    }

    /// Passes on what `bytes` more allow, and returns how long the next packet has waited.
    fn forward(&mut self, bytes: usize) -> Duration {
        self.credit += bytes;
        let now = self.tap.now;
        while let Some((_, packet)) = self
            .queue
            .pop_front_if(|(sent, next)| *sent + self.delay <= now && next.len() <= self.credit)
        {
            self.credit -= packet.len();
            self.tap.client.handle_packet(self.tap.now, &packet);
        }
        let Some((sent, _)) = self.queue.front() else {
            self.credit = 0;
            return Duration::ZERO;
        };
        self.tap.now - *sent
    }
}

#[test]
fn the_server_backs_off_to_what_the_link_carries_and_returns_when_it_clears() {
    let mut link = Bottleneck::new();
    assert!(link.run(2, WIDE).sent_per_second >= BUDGET);
    let narrow = link.run(20, BUDGET / 2);
    assert!(
        (BUDGET / 4..BUDGET * 6 / 10).contains(&narrow.sent_per_second),
        "{narrow:?}"
    );
    assert!(narrow.longest_wait < Duration::from_secs(2), "{narrow:?}");
    link.run(5, WIDE);
    assert!(link.run(2, WIDE).sent_per_second > BUDGET * 9 / 10);
}

#[test]
fn a_queue_that_is_slow_to_drain_is_not_taken_for_a_longer_route() {
    let mut link = Bottleneck::new();
    link.run(40, BUDGET / 6);
    let settled = link.run(20, BUDGET / 6);
    assert!(settled.longest_wait < Duration::from_secs(4), "{settled:?}");
}

#[test]
fn a_longer_route_is_not_taken_for_a_queue_for_long() {
    let mut link = Bottleneck::new();
    link.delay = Duration::from_secs(1);
    link.run(20, WIDE);
    assert!(link.run(2, WIDE).sent_per_second > BUDGET * 9 / 10);
}
