//! A server and its clients over simulated links, on a virtual clock.

mod peer;

use std::collections::BTreeMap;
use std::time::Duration;

use peer::Peer;
use spellwire::{ActorId, Seed, Tick, World};

use crate::{
    Client, ClientConfig, ClientId, Conditions, ConfigError, DisconnectReason, PlayerId, Server,
    ServerConfig, ServerError,
};

/// Whose tick has just started. Its timers have fired; act now.
#[derive(Debug)]
#[non_exhaustive]
pub enum Turn<'a> {
    /// The server's. The clients' commands for this tick have run.
    Server(&'a mut Server),
    /// A client's predicted tick, which is ahead of the server's.
    Client(PlayerId, &'a mut Client),
}

/// A whole match in memory, through the real packets: for tests and simulations.
///
/// Nothing depends on real time, so a seed gives the same match on every run. The world stands
/// still during a short countdown, so that the players added before the first run are in step when
/// its first tick comes.
///
/// # Panics
///
/// A method that takes a [`PlayerId`] panics if this harness did not give that id.
#[derive(Debug)]
pub struct Harness {
    server: Server,
    client_config: ClientConfig,
    conditions: Conditions,
    seed: Seed,
    beats: u64,
    peers: Vec<Peer>,
    /// The peer of each open connection.
    routes: BTreeMap<ClientId, usize>,
}

impl Harness {
    /// A server for `world`, and no players yet. `seed` decides what the links do to each packet.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range.
    pub fn new(
        world: World,
        config: ServerConfig,
        conditions: Conditions,
        seed: Seed,
    ) -> Result<Self, ConfigError> {
        let mut server = Server::new(world, config)?;
        let slowest =
            conditions.round_trip() + 2 * conditions.jitter() + Duration::from_millis(100);
        server.count_down(slowest.mul_f64(4.0 + 40.0 * conditions.loss()));
        Ok(Self {
            server,
            client_config: ClientConfig::new(),
            conditions,
            seed,
            beats: 0,
            peers: Vec::new(),
            routes: BTreeMap::new(),
        })
    }

    /// Sets how the clients that connect from now on are configured.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range.
    pub fn with_client_config(self, client_config: ClientConfig) -> Result<Self, ConfigError> {
        client_config.check()?;
        Ok(Self {
            client_config,
            ..self
        })
    }

    /// Adds a player who owns `actor`, and starts to connect its client. Players count from 0.
    ///
    /// # Errors
    ///
    /// If the actor is gone.
    pub fn add_player(&mut self, actor: ActorId) -> Result<PlayerId, ServerError> {
        let player = PlayerId(self.peers.len() as u64);
        self.server.assign(player, actor)?;
        let peer = self.dial(player);
        self.peers.push(peer);
        Ok(player)
    }

    /// Runs until the server has ended every tick before `tick`, and calls `turn` as each tick
    /// starts on the server and on each client.
    ///
    /// The world's events are dropped unless the server's turn takes them; a client's wait until
    /// they are polled.
    pub fn run_to(&mut self, tick: Tick, mut turn: impl FnMut(Turn<'_>)) {
        while self.server.beat() < tick.0.try_into().unwrap_or(i64::MAX) {
            self.run_beat(&mut turn);
        }
    }

    /// Runs the world on for `span`, with nobody acting.
    pub fn run_for(&mut self, span: Duration) {
        let ticks = self.server.timeline().beats(span).cast_unsigned();
        self.run_to(
            Tick(self.server.world().tick().0.saturating_add(ticks)),
            |_| {},
        );
    }

    /// The virtual time, which began with the countdown.
    pub fn now(&self) -> Duration {
        self.server.timeline().rate.time_of(Tick(self.beats)).into()
    }

    /// The server.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// The server, to act on. Its tick has started, and has not had its turn.
    pub fn server_mut(&mut self) -> &mut Server {
        &mut self.server
    }

    /// A player's latest client.
    pub fn client(&self, player: PlayerId) -> &Client {
        &self.peer(player).client
    }

    /// A player's latest client, to act on.
    pub fn client_mut(&mut self, player: PlayerId) -> &mut Client {
        &mut self.peer_mut(player).client
    }

    /// Changes every link from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
        for peer in &mut self.peers {
            peer.up.set_conditions(conditions);
            peer.down.set_conditions(conditions);
        }
    }

    /// Loses all that a player sends or is sent for `span`.
    pub fn outage(&mut self, player: PlayerId, span: Duration) {
        let until = self.now().saturating_add(span);
        let peer = self.peer_mut(player);
        peer.up.fail_until(until);
        peer.down.fail_until(until);
    }

    /// Freezes a player's client for `span`. Its packets wait for it.
    pub fn hang(&mut self, player: PlayerId, span: Duration) {
        self.peer_mut(player).hung_until = self.now().saturating_add(span);
    }

    /// Makes a player's clock run at `rate` times the server's, from 0 to 100: 1.02 is 2% fast.
    pub fn set_clock_rate(&mut self, player: PlayerId, rate: f64) {
        self.peer_mut(player).clock_rate = if rate > 0.0 { rate.min(100.0) } else { 0.0 };
    }

    /// Ends a player's connection at both ends. Its actor stays.
    pub fn disconnect(&mut self, player: PlayerId) {
        self.client_mut(player).disconnect(DisconnectReason::Left);
        let id = self.peer(player).id;
        self.server.disconnect(id, DisconnectReason::Left);
    }

    /// Gives a player a new client on new links, which starts to connect.
    pub fn reconnect(&mut self, player: PlayerId) {
        let old = self.peer(player).id;
        self.routes.remove(&old);
        *self.peer_mut(player) = self.dial(player);
    }

    fn peer(&self, player: PlayerId) -> &Peer {
        &self.peers[self.place(player)]
    }

    fn peer_mut(&mut self, player: PlayerId) -> &mut Peer {
        let place = self.place(player);
        &mut self.peers[place]
    }

    fn place(&self, player: PlayerId) -> usize {
        let is_known = player.0 < self.peers.len() as u64;
        assert!(is_known, "this harness has no player {player}");
        player.0 as usize
    }

    fn dial(&mut self, player: PlayerId) -> Peer {
        let id = self.server.connect(self.now(), player);
        self.routes.insert(id, player.0 as usize);
        let rules = self.server.world().rules().clone();
        let client = Client::checked(Duration::ZERO, rules, self.client_config.clone());
        Peer::new(player, id, client, self.conditions, self.seed, self.now())
    }

    fn run_beat(&mut self, turn: &mut impl FnMut(Turn<'_>)) {
        let now = self.now();
        if self.server.beat() >= self.server.timeline().origin {
            turn(Turn::Server(&mut self.server));
            self.server.drain_events().for_each(drop);
        }
        self.server.finish_tick(now, |client, packet| {
            if let Some(&peer) = self.routes.get(&client) {
                self.peers[peer].down.send(now, packet.into());
            }
        });
        for peer in &mut self.peers {
            peer.run(now, turn);
            while let Some(packet) = peer.up.receive(now) {
                self.server.handle_packet(now, peer.id, &packet);
            }
        }
        self.beats += 1;
        self.server.advance();
    }
}
