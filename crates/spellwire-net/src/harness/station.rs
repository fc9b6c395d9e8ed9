//! One player's machine and its links.

use std::time::Duration;

use spellwire::Seed;

use super::Turn;
use crate::{Client, ClientId, Conditions, Link, PlayerId};

#[derive(Debug)]
pub(super) struct Station {
    player: PlayerId,
    pub id: ClientId,
    pub client: Client,
    pub up: Link,
    pub down: Link,
    pub hung_until: Duration,
    pub clock_rate: f64,
    /// The machine's own time, and the harness's when that was read.
    clock: (Duration, Duration),
}

impl Station {
    pub fn new(
        (player, id): (PlayerId, ClientId),
        client: Client,
        conditions: Conditions,
        seed: Seed,
        now: Duration,
    ) -> Self {
        let link = |direction| {
            Link::new(
                conditions,
                Seed(seed.0.rotate_left(32) ^ (2 * id.get() + direction)),
            )
        };
        let (up, down, clock) = (link(0), link(1), (Duration::ZERO, now));
        Self {
            player,
            id,
            client,
            up,
            down,
            hung_until: Duration::ZERO,
            clock_rate: 1.0,
            clock,
        }
    }

    /// One frame of the player's game.
    pub fn run(&mut self, now: Duration, turn: &mut impl FnMut(Turn<'_>)) {
        let local = self.clock.0 + (now - self.clock.1).mul_f64(self.clock_rate);
        self.clock = (local, now);
        if now < self.hung_until {
            return;
        }
        while let Some(packet) = self.down.receive(now) {
            self.client.handle_packet(local, &packet);
        }
        while self.client.step(local) {
            turn(Turn::Client(self.player, &mut self.client));
        }
        if let Some(packet) = self.client.poll_packet(local) {
            self.up.send(now, packet.into());
        }
    }
}
