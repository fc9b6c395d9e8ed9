//! Spellwire's server on a UDP socket.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::net::SocketAddr;
use std::ops::Range;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use spellwire_net::{ClientId, PlayerId, Server, ServerEvent};

use crate::transport::{Event, Listener, PeerId, Traffic};
use crate::{Security, SetupError};

/// How long overdue ticks may keep their packets back.
const MAX_HOLD: Duration = Duration::from_millis(100);

/// The most clients whose packets always leave in the tick that made them.
const FLUSHED_AT_ONCE: usize = 400;

/// A [`Server`] that clients reach over QUIC.
///
/// On each tick, call [`receive`](Self::receive), act on
/// [`poll_event`](Self::poll_event), run [`Server::start_tick`] and the game's
/// own logic, and call [`finish_tick`](Self::finish_tick).
///
/// A client is the player that its join token names. Without join tokens, each
/// connection is a new player, numbered from 1.
pub struct UdpServer {
    server: Server,
    listener: Listener,
    start: Instant,
    flushed: Instant,
    /// The last tick made no packets, so the next will probably make none either.
    has_rested: bool,
    clients: HashMap<PeerId, ClientId>,
    peers: HashMap<ClientId, PeerId>,
    events: VecDeque<ServerEvent>,
    /// A tick's packets, end to end. They wait here so that the transport can be timed apart.
    bytes: Vec<u8>,
    /// Whom each is for, and where it lies in `bytes`.
    packets: Vec<(ClientId, Range<usize>)>,
    transport_time: Duration,
}

impl UdpServer {
    /// Puts a server that has not had any packets yet on `address`. Port 0 stands for any free one.
    ///
    /// # Errors
    ///
    /// If the address is taken, or `security` is only good for loopback and the address is not.
    pub fn bind(
        server: Server,
        address: SocketAddr,
        security: Security,
    ) -> Result<Self, SetupError> {
        Ok(Self::new(server, Listener::bind(address, security)?))
    }

    /// Puts a server that has not had any packets yet on a listener that has not admitted anyone.
    pub fn new(server: Server, listener: Listener) -> Self {
        Self {
            server,
            listener,
            start: Instant::now(),
            flushed: Instant::now(),
            has_rested: false,
            clients: HashMap::new(),
            peers: HashMap::new(),
            events: VecDeque::new(),
            bytes: Vec::new(),
            packets: Vec::new(),
            transport_time: Duration::ZERO,
        }
    }

    /// The server.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// The server. Take its events, and finish its ticks, through this type instead.
    pub fn server_mut(&mut self) -> &mut Server {
        &mut self.server
    }

    /// The address that clients dial.
    pub fn local_address(&self) -> SocketAddr {
        self.listener.local_address()
    }

    /// Where a client's packets come from.
    pub fn client_address(&self, client: ClientId) -> Option<SocketAddr> {
        self.listener.peer_address(*self.peers.get(&client)?)
    }

    /// What has passed through the socket.
    pub fn traffic(&self) -> Traffic {
        self.listener.traffic()
    }

    /// The processor time spent so far in the socket and in QUIC, as opposed to the server.
    pub fn transport_time(&self) -> Duration {
        self.transport_time
    }

    /// Hands the server whatever has arrived.
    pub fn receive(&mut self) {
        let (now, busy) = (Instant::now(), ThreadTime::now());
        self.listener.receive(now);
        self.transport_time += busy.elapsed();
        while let Some(event) = self.listener.poll_event() {
            self.deliver(now - self.start, event);
        }
        self.take_events();
    }

    fn deliver(&mut self, now: Duration, event: Event) {
        match event {
            Event::Connected { peer, player } => {
                let client = self.server.connect(now, player.unwrap_or(PlayerId(peer.0)));
                self.clients.insert(peer, client);
                self.peers.insert(client, peer);
            }
            Event::Datagram { peer, bytes } => {
                if let Some(&client) = self.clients.get(&peer) {
                    self.server.handle_packet(now, client, &bytes);
                }
            }
            Event::Disconnected { peer, reason } => {
                if let Some(client) = self.clients.remove(&peer) {
                    self.peers.remove(&client);
                    self.server.disconnect(client, reason.on_server());
                }
            }
        }
    }

    /// The next thing that has happened to a client.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.events.pop_front()
    }

    /// Ends the tick, and sends its packets. Past 400 clients, and if the server does not send on
    /// every tick, those of up to three fifths of the clients leave with the next tick.
    pub fn finish_tick(&mut self) {
        self.end_tick(true);
    }

    /// Ends a tick when the next one is already due. Its packets wait, for
    /// 100 ms at most, to share UDP packets with those of the following ticks,
    /// so that a server that has fallen behind catches up cheaply.
    pub fn finish_overdue_tick(&mut self) {
        self.end_tick(self.flushed.elapsed() >= MAX_HOLD);
    }

    fn end_tick(&mut self, flush: bool) {
        let Self { bytes, packets, .. } = self;
        bytes.clear();
        self.server
            .finish_tick(self.start.elapsed(), |client, packet| {
                packets.push((client, bytes.len()..bytes.len() + packet.len()));
                bytes.extend_from_slice(packet);
            });
        let busy = ThreadTime::now();
        let is_sending = !packets.is_empty();
        // This tick has also made the packets, so it takes the smaller share.
        let most = if std::mem::replace(&mut self.has_rested, !is_sending) && is_sending {
            FLUSHED_AT_ONCE.max(self.peers.len() * 2 / 5)
        } else {
            usize::MAX
        };
        for (client, range) in packets.drain(..) {
            if let Some(&peer) = self.peers.get(&client) {
                // A packet for a client that has just gone is lost, as any packet may be.
                let _ = self.listener.send(peer, &bytes[range]);
            }
        }
        if flush {
            self.listener.flush_some(Instant::now(), most);
            self.flushed = Instant::now();
        }
        self.transport_time += busy.elapsed();
        self.take_events();
    }

    fn take_events(&mut self) {
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Closed { client, .. } = event
                && let Some(peer) = self.peers.remove(&client)
            {
                self.clients.remove(&peer);
                let reason = "the server ended the connection";
                self.listener.close(Instant::now(), peer, reason);
            }
            self.events.push_back(event);
        }
    }

    /// Tells every client that the server stops, which blocks for up to 3 s, and closes the socket.
    pub fn shut_down(mut self) -> Server {
        self.server.stop();
        self.listener.shut_down();
        self.server
    }
}

impl fmt::Debug for UdpServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UdpServer")
            .field("server", &self.server)
            .field("listener", &self.listener)
            .finish_non_exhaustive()
    }
}
