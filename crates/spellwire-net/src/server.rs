//! The authoritative server.

mod admission;
mod connection;
mod event;
mod game_data;
mod id;
mod messages;
mod players;
mod receive;
mod reload;
mod replication;
mod send;
mod visibility;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use admission::{Goodbye, Handshake};
use connection::Connection;
pub use event::{ConnectionStats, ReloadError, ServerError, ServerEvent};
use foldhash::HashMap;
pub use id::{ClientId, Group, PlayerId};
use players::Player;
use replication::Replicator;
use replication::phases::PhaseReplicator;
use spellwire::internals::Replication;
use spellwire::{ActorId, Event, World};

use crate::protocol::Beat;
use crate::protocol::timeline::Timeline;
use crate::{ConfigError, ServerConfig};

/// Runs a [`World`] for many clients: it takes their commands, and tells each what it may know.
///
/// It has no socket and no clock. A transport hands it datagrams, which may be lost, repeated or
/// out of order, and sends those that it makes. `now` is the time since any fixed moment.
///
/// | Call | When |
/// |---|---|
/// | [`connect`](Self::connect), [`handle_packet`](Self::handle_packet) | as connections and datagrams come |
/// | [`step`](Self::step) | once a tick |
/// | [`poll_event`](Self::poll_event), [`world_mut`](Self::world_mut) | between steps |
pub struct Server {
    world: World,
    config: ServerConfig,
    timeline: Timeline,
    beat: Beat,
    /// Gains the send rate on each beat, and pays the tick rate for each send.
    send_credit: u32,
    tick_finished: bool,

    next_client: u64,
    handshakes: BTreeMap<ClientId, Handshake>,
    connections: BTreeMap<ClientId, Box<Connection>>,
    goodbyes: BTreeMap<ClientId, Goodbye>,
    /// The clients that have commands, inputs or messages waiting for their turn.
    busy: BTreeSet<ClientId>,
    players: HashMap<PlayerId, Player>,

    replicator: Replicator,
    phase_replicator: PhaseReplicator,
    /// The record that carries the rules, once they have been replaced.
    rules_record: Vec<u8>,
    scratch: send::Scratch,

    world_events: Vec<Event>,
    /// The actors that have changed since the game last asked, once it has.
    changed: Option<BTreeSet<ActorId>>,
    events: VecDeque<ServerEvent>,
}

impl Server {
    /// A server for `world`, which is at the start of a tick. Nobody is connected yet, so the keys
    /// that players held in a saved world come up, and their actors stop walking.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range.
    pub fn new(mut world: World, config: ServerConfig) -> Result<Self, ConfigError> {
        config.check(world.rules())?;
        let origin = world.tick().0.cast_signed();
        world.track_changes(true);
        for actor in Vec::from_iter(world.actors().filter(|&it| world.is_player(it))) {
            players::let_go(&mut world, actor);
        }
        Ok(Self {
            timeline: Timeline {
                rate: world.rules().tick_rate(),
                origin,
            },
            beat: origin,
            send_credit: 0,
            tick_finished: false,
            next_client: 0,
            handshakes: BTreeMap::new(),
            connections: BTreeMap::new(),
            goodbyes: BTreeMap::new(),
            busy: BTreeSet::new(),
            players: HashMap::default(),
            replicator: Replicator::new(&world),
            phase_replicator: PhaseReplicator::default(),
            rules_record: Vec::new(),
            scratch: send::Scratch::default(),
            world_events: Vec::new(),
            changed: None,
            events: VecDeque::new(),
            world,
            config,
        })
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for the game to act on; the host of a listen server gives its commands here.
    ///
    /// Leave stepping it and draining its events and changes to the server, or clients miss them.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Ends this tick and starts the next: [`Self::finish_tick`], then [`Self::start_tick`].
    pub fn step<F: FnMut(ClientId, &[u8])>(
        &mut self,
        now: Duration,
        send: F,
    ) -> impl Iterator<Item = Event> + use<'_, F> {
        self.finish_tick(now, send);
        self.start_tick()
    }

    /// Ends this tick, and calls `send` with each packet if the send rate makes them due. A second
    /// call in one tick does nothing.
    pub fn finish_tick(&mut self, now: Duration, mut send: impl FnMut(ClientId, &[u8])) {
        if std::mem::replace(&mut self.tick_finished, true) {
            return;
        }
        if self.beat >= self.timeline.origin {
            self.world.finish_tick();
        }
        self.collect_events();
        let tick_rate = self.timeline.rate.get();
        self.send_credit += self.config.send_rate.min(tick_rate);
        if self.send_credit >= tick_rate {
            self.send_credit -= tick_rate;
            self.replicate(now, &mut send);
            self.send_goodbyes(now, &mut send);
        }
    }

    /// Starts the next tick: its timers fire, and then the clients' commands that are due run.
    /// Returns the world's events since they were last taken.
    pub fn start_tick(&mut self) -> impl Iterator<Item = Event> + use<'_> {
        self.advance();
        self.drain_events()
    }

    /// As [`Self::start_tick`], but the events stay until they are drained.
    pub(crate) fn advance(&mut self) {
        if self.beat >= self.timeline.origin {
            self.world.finish_tick();
        }
        self.collect_events();
        self.beat += 1;
        self.tick_finished = false;
        if self.beat > self.timeline.origin {
            let known = self.world_events.len();
            self.world_events.extend(self.world.step());
            self.replicator
                .note_events(&self.world, &self.world_events[known..], self.beat);
        }
        self.busy.retain(|client| {
            self.connections.get_mut(client).is_some_and(|connection| {
                let has_commands = connection.play(
                    &mut self.world,
                    &self.replicator.actors,
                    self.timeline,
                    self.beat,
                );
                connection.release_messages(*client, self.beat, &mut self.events);
                has_commands || connection.inbox.is_busy()
            })
        });
    }

    /// The world's events since they were last taken.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<'_> {
        self.collect_events();
        self.world_events.drain(..)
    }

    /// The actors that were spawned or despawned, or may have moved or changed, since the last
    /// call. The first call gives every actor. A game that mirrors actors need look at no others.
    pub fn take_changed(&mut self) -> Vec<ActorId> {
        self.collect_changes();
        match self.changed.replace(BTreeSet::new()) {
            Some(changed) => changed.into_iter().collect(),
            None => self.world.actors().collect(),
        }
    }

    /// The next thing that happened to a connection.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        let event = self.events.pop_front()?;
        if let ServerEvent::Message { client, .. } = &event
            && let Some(connection) = self.connections.get_mut(client)
        {
            connection.inbox.unpolled -= 1;
        }
        Some(event)
    }

    /// The clients that have joined and not left, oldest first.
    pub fn clients(&self) -> impl ExactSizeIterator<Item = (ClientId, PlayerId)> + use<'_> {
        self.connections
            .iter()
            .map(|(&client, connection)| (client, connection.player))
    }

    /// The counts and the round trip of a client that has joined.
    pub fn stats(&self, client: ClientId) -> Option<ConnectionStats> {
        self.connections
            .get(&client)
            .map(|connection| connection.stats())
    }

    /// Holds the world on its tick for `span`, while clients connect and get in step.
    pub(crate) fn count_down(&mut self, span: Duration) {
        self.beat = self.timeline.origin - self.timeline.beats(span);
    }

    pub(crate) fn beat(&self) -> Beat {
        self.beat
    }

    pub(crate) fn timeline(&self) -> Timeline {
        self.timeline
    }

    fn collect_changes(&mut self) {
        let touched = &mut self.replicator.touched;
        let known = touched.len();
        self.world.drain_changed(touched);
        if let Some(changed) = &mut self.changed {
            changed.extend(&touched[known..]);
        }
    }

    fn collect_events(&mut self) {
        let known = self.world_events.len();
        self.world_events.extend(self.world.drain_events());
        self.replicator
            .note_events(&self.world, &self.world_events[known..], self.beat);
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let clients = self.connections.len();
        f.debug_struct("Server")
            .field("beat", &self.beat)
            .field("clients", &clients)
            .finish_non_exhaustive()
    }
}
