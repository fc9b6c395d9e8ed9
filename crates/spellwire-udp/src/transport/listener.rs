//! The server's side of the transport.

use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::{Endpoint, Incoming, ServerConfig};
use spellwire_net::DisconnectReason;

use super::admission::Admission;
use super::hub::Hub;
use super::peer::Peer;
use super::socket::Socket;
use super::{Event, PeerId, SendError, Traffic, tuning};
use crate::limits::{JOIN_TIMEOUT, MAX_CONNECTIONS};
use crate::{JoinKey, PendingMatch, Security, SetupError};

/// Handshakes that one `receive` begins. Each costs a signature, and a crowd
/// that arrives at once must not make the tick late.
const HANDSHAKES_AT_ONCE: usize = 16;

/// Requests that wait for their turn. Any more are turned away, and dial again.
const MAX_WAITING: usize = 2048;

/// With this many handshakes open, a client must first show that its address is its own.
const BUSY_HANDSHAKES: usize = 256;

/// Accepts clients on one UDP socket, and exchanges datagrams with them.
pub struct Listener {
    hub: Hub,
    key: Option<JoinKey>,
    /// Until this match has a name, no handshake begins.
    pending: Option<PendingMatch>,
}

impl Listener {
    /// Listens on `address`. Port 0 stands for any free one.
    ///
    /// # Errors
    ///
    /// If the address is taken, or `security` is only good for loopback and the address is not.
    pub fn bind(address: SocketAddr, security: Security) -> Result<Self, SetupError> {
        security.check(address)?;
        let mut config = ServerConfig::with_crypto(security.certificate.tls);
        config
            .transport_config(tuning::connection(1))
            .max_incoming(MAX_WAITING)
            .incoming_buffer_size(8 << 10);
        let endpoint = Endpoint::new(tuning::endpoint(), Some(Arc::new(config)), false, None);
        Ok(Self {
            hub: Hub::new(Socket::listen(address)?, endpoint),
            key: security.key,
            pending: security.pending,
        })
    }

    /// The address that clients dial.
    pub fn local_address(&self) -> SocketAddr {
        self.hub.socket.local_address
    }

    /// Where a client's packets come from.
    pub fn peer_address(&self, peer: PeerId) -> Option<SocketAddr> {
        Some(self.hub.peer(peer)?.connection.remote_address())
    }

    /// What has passed through the socket.
    pub fn traffic(&self) -> Traffic {
        self.hub.socket.traffic
    }

    /// Reads the packets that have arrived.
    pub fn receive(&mut self, now: Instant) {
        self.hub.receive(now);
        if self.hub.incoming.is_empty() {
            return;
        }
        if let Some(pending) = &self.pending {
            let Some(id) = pending.id().cloned() else {
                for incoming in self.hub.incoming.drain(..) {
                    self.hub.endpoint.ignore(incoming);
                }
                return;
            };
            self.key = self.key.take().map(|key| key.for_match(id));
            self.pending = None;
        }
        let busy = self.hub.peers().filter(|peer| !peer.is_joined()).count() >= BUSY_HANDSHAKES;
        let mut begun = 0;
        while begun < HANDSHAKES_AT_ONCE
            && let Some(incoming) = self.hub.incoming.pop_front()
        {
            begun += usize::from(self.answer(now, incoming, busy));
        }
    }

    /// Says whether that took a handshake's work.
    fn answer(&mut self, now: Instant, incoming: Incoming, busy: bool) -> bool {
        let Hub {
            endpoint, buffer, ..
        } = &mut self.hub;
        buffer.clear();
        let response = if endpoint.open_connections() >= MAX_CONNECTIONS {
            Some(endpoint.refuse(incoming, buffer))
        } else if busy && !incoming.remote_address_validated() {
            let retry = endpoint.retry(incoming, buffer);
            retry
                .map_err(|error| endpoint.ignore(error.into_incoming()))
                .ok()
        } else {
            self.accept(now, incoming);
            return true;
        };
        if let Some(transmit) = response {
            self.hub.respond(now, &transmit);
        }
        false
    }

    fn accept(&mut self, now: Instant, incoming: Incoming) {
        let address = incoming.remote_address();
        match self
            .hub
            .endpoint
            .accept(incoming, now, &mut self.hub.buffer, None)
        {
            Ok((handle, connection)) => {
                let admission = Admission::new(now + JOIN_TIMEOUT, "", self.key.clone());
                let peer = Peer::new(self.hub.new_id(), connection, admission);
                self.hub.add(now, handle, peer);
            }
            Err(error) => {
                tracing::debug!(%address, cause = ?error.cause, "a handshake failed");
                if let Some(transmit) = error.response {
                    self.hub.respond(now, &transmit);
                }
            }
        }
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.hub.events.pop_front()
    }

    /// Queues a datagram for the next [`flush`](Self::flush).
    ///
    /// # Errors
    ///
    /// If the client is not connected, or the datagram is too large.
    pub fn send(&mut self, peer: PeerId, bytes: &[u8]) -> Result<(), SendError> {
        self.hub.send(peer, bytes)
    }

    /// Sends what is queued, and runs the connections' timers.
    pub fn flush(&mut self, now: Instant) {
        self.hub.flush(now);
    }

    /// As [`flush`](Self::flush), for at most so many of the clients that have joined. The others
    /// wait for the next call, which spreads the work of a send over several ticks.
    pub fn flush_some(&mut self, now: Instant, most: usize) {
        self.hub.flush_some(now, most);
    }

    /// Throws a client out, and tells it why.
    pub fn close(&mut self, now: Instant, peer: PeerId, reason: &str) {
        self.hub.close(now, peer, Some(reason));
    }

    /// Closes a client's connection so that [`CloseReason::on_client`](super::CloseReason::on_client)
    /// says there that the server stopped, or else gives this reason's text.
    pub fn close_with_reason(&mut self, now: Instant, peer: PeerId, reason: &DisconnectReason) {
        match reason {
            DisconnectReason::ServerStopped => self.hub.close(now, peer, None),
            DisconnectReason::Kicked(why) => self.close(now, peer, why),
            other => self.close(now, peer, &other.to_string()),
        }
    }

    /// Says goodbye to every client, and blocks for up to 3 s to repeat any
    /// goodbye that is lost. Dropping the listener says it once.
    pub fn shut_down(mut self) {
        Hub::shut_down([&mut self.hub]);
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Listener({})", self.local_address())
    }
}
