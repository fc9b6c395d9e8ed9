//! The clients' side of the transport.

use std::collections::HashMap;
use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::{ClientConfig, Endpoint};
use spellwire::Seed;
use spellwire_net::Conditions;

use super::admission::Admission;
use super::hub::Hub;
use super::peer::Peer;
use super::socket::Socket;
use super::{CloseReason, Event, PeerId, SendError, Traffic, tuning};
use crate::limits::{JOIN_TIMEOUT, MAX_TOKEN_BYTES};
use crate::{SetupError, Trust};

/// QUIC doubles its patience with each lost handshake packet, so after this
/// long a fresh attempt is the quicker. Later ones get longer, for very slow links.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(6);

/// How long a closed port is given to open, for a server that is still starting.
const CLOSED_PORT_TIMEOUT: Duration = Duration::from_secs(5);

/// Connects to one server through one UDP socket: once for a game, or many
/// times for a crowd of bots.
pub struct Dialer {
    hub: Hub,
    server: SocketAddr,
    server_name: String,
    config: ClientConfig,
    joining: HashMap<PeerId, Joining>,
}

struct Joining {
    since: Instant,
    token: String,
}

impl Dialer {
    /// Opens a socket toward `server`. Nothing is sent yet.
    ///
    /// # Errors
    ///
    /// If there is no route, or `trust` is only good for loopback and the server is elsewhere.
    pub fn new(server: SocketAddr, trust: &Trust) -> Result<Self, SetupError> {
        let mut config = ClientConfig::new(Arc::new(trust.tls(server)?));
        config.transport_config(tuning::connection(0));
        let endpoint = Endpoint::new(tuning::endpoint(), None, false, None);
        Ok(Self {
            hub: Hub::new(Socket::toward(server)?, endpoint),
            server,
            server_name: trust.server_name.clone(),
            config,
            joining: HashMap::new(),
        })
    }

    /// From now on delays, loses and repeats the socket's packets in both
    /// directions, those of the handshake too.
    pub fn simulate(&mut self, now: Instant, conditions: Conditions, seed: Seed) {
        self.hub.socket.simulate(now, conditions, seed);
    }

    /// Begins a connection. [`Event::Connected`] or [`Event::Disconnected`]
    /// follows within [`JOIN_TIMEOUT`].
    ///
    /// # Errors
    ///
    /// If the token is too long, or the server's address or name is not valid.
    pub fn dial(&mut self, now: Instant, token: Option<&str>) -> Result<PeerId, SetupError> {
        let token = token.unwrap_or_default().to_owned();
        if token.len() > MAX_TOKEN_BYTES {
            return Err(SetupError::TokenTooLong(token.len()));
        }
        let id = self.hub.new_id();
        self.attempt(now, id, Joining { since: now, token })?;
        Ok(id)
    }

    fn attempt(&mut self, now: Instant, id: PeerId, joining: Joining) -> Result<(), SetupError> {
        let (handle, connection) = (self.hub.endpoint)
            .connect(now, self.config.clone(), self.server, &self.server_name)
            .map_err(|error| SetupError::Dial(error.to_string()))?;
        let patience = ATTEMPT_TIMEOUT + (now - joining.since) / 5;
        let deadline = (now + patience).min(joining.since + JOIN_TIMEOUT);
        let admission = Admission::new(deadline, &joining.token, None);
        self.joining.insert(id, joining);
        self.hub
            .add(now, handle, Peer::new(id, connection, admission));
        Ok(())
    }

    /// What has passed through the socket.
    pub fn traffic(&self) -> Traffic {
        self.hub.socket.traffic
    }

    /// Reads the packets that have arrived, and sends those that a simulated link has delayed.
    pub fn receive(&mut self, now: Instant) {
        self.hub.receive(now);
        self.follow_attempts(now);
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.hub.events.pop_front()
    }

    /// Queues a datagram for the next [`flush`](Self::flush).
    ///
    /// # Errors
    ///
    /// If that connection is not open, or the datagram is too large.
    pub fn send(&mut self, peer: PeerId, bytes: &[u8]) -> Result<(), SendError> {
        self.hub.send(peer, bytes)
    }

    /// Sends what is queued, and runs the connections' timers.
    pub fn flush(&mut self, now: Instant) {
        self.hub.flush(now);
        self.follow_attempts(now);
    }

    /// Says goodbye on one connection.
    pub fn close(&mut self, now: Instant, peer: PeerId) {
        self.joining.remove(&peer);
        self.hub.close(now, peer, None);
    }

    /// Says goodbye on every connection of these dialers, and blocks for up to
    /// 3 s to repeat any goodbye that is lost. Dropping a dialer says it once.
    pub fn shut_down(dialers: impl IntoIterator<Item = Self>) {
        let mut dialers: Vec<_> = dialers.into_iter().collect();
        Hub::shut_down(dialers.iter_mut().map(|dialer| &mut dialer.hub));
    }

    /// Dials again where an attempt has timed out, before the caller hears of it.
    fn follow_attempts(&mut self, now: Instant) {
        if self.joining.is_empty() {
            return;
        }
        for event in std::mem::take(&mut self.hub.events) {
            match event {
                Event::Connected { peer, .. } => drop(self.joining.remove(&peer)),
                Event::Disconnected { peer, ref reason } => {
                    if let Some(joining) = self.joining.remove(&peer)
                        && *reason == CloseReason::TimedOut
                        && now < joining.since + JOIN_TIMEOUT
                        && self.attempt(now, peer, joining).is_ok()
                    {
                        continue;
                    }
                }
                Event::Datagram { .. } => {}
            }
            self.hub.events.push_back(event);
        }
        if self.hub.socket.refused && self.traffic().packets_received == 0 {
            self.give_up_on_closed_port(now);
        }
    }

    fn give_up_on_closed_port(&mut self, now: Instant) {
        let overdue =
            |_: &PeerId, joining: &mut Joining| now >= joining.since + CLOSED_PORT_TIMEOUT;
        for (peer, _) in self.joining.extract_if(overdue) {
            self.hub.close(now, peer, None);
            let reason = CloseReason::Unreachable;
            self.hub
                .events
                .push_back(Event::Disconnected { peer, reason });
        }
    }
}

impl fmt::Debug for Dialer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Dialer({})", self.server)
    }
}
