//! One player's machine and its links.

use std::time::Duration;

use spellwire::Seed;

use super::Turn;
use crate::{Client, ClientId, Conditions, Link, PlayerId};

#[derive(Debug)]
pub(super) struct Peer {
    player: PlayerId,
    pub id: ClientId,
    pub client: Client,
    pub up: Link,
    pub down: Link,
    pub hung_until: Duration,
    pub clock_rate: f64,
    /// The machine's own time, and the harness's when that was read.
    local_time: Duration,
    read_at: Duration,
}

impl Peer {
    pub fn new(
        player: PlayerId,
        id: ClientId,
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

        Self {
            player,
            id,
            client,
            up: link(0),
            down: link(1),
            hung_until: Duration::ZERO,
            clock_rate: 1.0,
            local_time: Duration::ZERO,
            read_at: now,
        }
    }

    /// One frame of the player's game.
    pub fn run(&mut self, now: Duration, turn: &mut impl FnMut(Turn<'_>)) {
        self.local_time += (now - self.read_at).mul_f64(self.clock_rate);
        self.read_at = now;
        let local = self.local_time;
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
