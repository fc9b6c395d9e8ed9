//! The server of a match: it seats whoever joins, and keeps count.

use std::collections::{HashMap, HashSet};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use spellwire::{ActorId, Event, EventKind, Rules, Seed, World};
use spellwire_net::{ClientId, DisconnectReason, PlayerId, Server, ServerConfig, ServerEvent};
use spellwire_udp::transport::Listener;
use spellwire_udp::{Security, UdpServer};

use super::MAX_BOTS;
use super::seats::{Seat, Seats};

const SEND_RATE: u32 = 30;

/// By then the next packets are due too.
const OVERDUE: Duration = Duration::from_millis(1000 / SEND_RATE as u64);

pub struct Host {
    pub udp: UdpServer,
    pub stats: HostStats,
    /// How long an actor waits for its player to come back.
    pub grace: Duration,
    seats: Seats,
    joined: HashSet<ClientId>,
    /// When each absent player's grace ends.
    absent: HashMap<PlayerId, Instant>,
    events: Vec<Event>,
}

#[derive(Clone, Copy, Default)]
pub struct HostStats {
    pub clients: usize,
    pub clients_peak: usize,
    /// Not those that left cleanly.
    pub clients_dropped: u64,
    /// The sum of the game time for which each client was there.
    pub client_time: Duration,
    pub ticks: u64,
    pub casts_started: u64,
}

impl Host {
    pub fn bind(
        rules: Rules,
        seed: Seed,
        address: SocketAddr,
        security: Security,
    ) -> anyhow::Result<Self> {
        Self::new(rules, seed, Listener::bind(address, security)?)
    }

    pub fn new(rules: Rules, seed: Seed, listener: Listener) -> anyhow::Result<Self> {
        let config = ServerConfig::new()
            .with_send_rate(SEND_RATE)
            .with_max_clients(MAX_BOTS as usize);
        let server = Server::new(World::new(rules, seed), config)?;
        Ok(Self {
            udp: UdpServer::new(server, listener),
            stats: HostStats::default(),
            grace: Duration::ZERO,
            seats: Seats::default(),
            joined: HashSet::new(),
            absent: HashMap::new(),
            events: Vec::new(),
        })
    }

    pub fn world(&self) -> &World {
        self.udp.server().world()
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.udp.server_mut().world_mut()
    }

    /// Every player's actor, in no particular order.
    pub fn seated(&self) -> impl Iterator<Item = (ActorId, Seat)> {
        let actor = |(player, seat)| Some((self.udp.server().actor_of(player)?, seat));
        self.seats.taken().filter_map(actor)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Runs the whole tick that was `due`, in which `direct` gets the game's turn.
    pub fn tick(
        &mut self,
        due: Instant,
        direct: impl FnOnce(&mut World) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.events.clear();
        self.udp.receive();
        // A world is made in the middle of its first tick.
        if self.stats.ticks > 0 {
            self.events.extend(self.udp.server_mut().start_tick());
        }
        self.attend_to_clients()?;
        direct(self.world_mut())?;
        if due.elapsed() > OVERDUE {
            self.udp.finish_overdue_tick();
        } else {
            self.udp.finish_tick();
        }
        self.events.extend(self.udp.server_mut().drain_events());
        self.count();
        Ok(())
    }

    fn attend_to_clients(&mut self) -> anyhow::Result<()> {
        while let Some(event) = self.udp.poll_event() {
            match event {
                ServerEvent::Joined {
                    client,
                    player,
                    actor,
                    ..
                } => {
                    tracing::debug!(player = player.0, "joined");
                    self.joined.insert(client);
                    self.absent.remove(&player);
                    if actor.is_none() {
                        self.seats.seat(self.udp.server_mut(), player)?;
                    }
                }
                ServerEvent::Left {
                    client,
                    player,
                    reason,
                    ..
                } => self.part(client, player, &reason),
                _ => {}
            }
        }
        let now = Instant::now();
        let mut gone: Vec<_> = self.absent.extract_if(|_, end| *end <= now).collect();
        gone.sort_by_key(|(player, _)| player.0);
        for (player, _) in gone {
            self.seats.vacate(self.udp.server_mut(), player);
        }
        Ok(())
    }

    fn part(&mut self, client: ClientId, player: PlayerId, reason: &DisconnectReason) {
        if !self.joined.remove(&client) {
            return tracing::info!(player = player.0, %reason, "refused");
        }
        match reason {
            DisconnectReason::Replaced => return tracing::debug!(player = player.0, "replaced"),
            DisconnectReason::Left => tracing::debug!(player = player.0, "left"),
            _ => {
                tracing::warn!(player = player.0, %reason, "dropped");
                self.stats.clients_dropped += 1;
            }
        }
        self.absent.insert(player, Instant::now() + self.grace);
    }

    fn count(&mut self) {
        let tick = Duration::from_secs(1) / self.world().rules().tick_rate().get();
        let is_cast = |event: &&Event| matches!(event.kind, EventKind::CastStarted { .. });
        let stats = &mut self.stats;
        stats.ticks += 1;
        stats.clients = self.joined.len();
        stats.clients_peak = stats.clients_peak.max(stats.clients);
        stats.client_time += tick * stats.clients as u32;
        stats.casts_started += self.events.iter().filter(is_cast).count() as u64;
    }
}
