//! Many connections on one socket: what listeners and dialers share.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{ConnectionHandle, DatagramEvent, Endpoint, Incoming, Transmit};

use super::peer::Peer;
use super::socket::Socket;
use super::system::Route;
use super::{Event, MAX_DATAGRAM_BYTES, PeerId, SendError};

/// The most packets that one `receive` reads, so that a flood cannot hold up the tick for ever.
const MAX_PACKETS_AT_ONCE: usize = 16_384;

/// The longest that a shutdown waits to repeat goodbyes that were lost.
const MAX_LINGER: Duration = Duration::from_secs(3);

/// How long acknowledgements and timers wait for a datagram to travel with.
const MAX_QUIET: Duration = Duration::from_millis(100);

pub(super) struct Hub {
    pub(super) socket: Socket,
    pub(super) endpoint: Endpoint,
    pub(super) events: VecDeque<Event>,
    /// Requests to connect, for a listener to answer.
    pub(super) incoming: VecDeque<Incoming>,
    /// Where QUIC writes each packet.
    pub(super) buffer: Vec<u8>,
    /// By QUIC's handle, which it reuses.
    peers: Vec<Option<Box<Peer>>>,
    /// Until when `flush` may pass over each peer. It is kept apart from the
    /// peers, so that doing so touches none of their memory.
    quiet_until: Vec<Option<Instant>>,
    handles: HashMap<PeerId, ConnectionHandle>,
    last_id: u64,
}

impl Hub {
    pub(super) fn new(socket: Socket, endpoint: Endpoint) -> Self {
        Self {
            socket,
            endpoint,
            events: VecDeque::new(),
            incoming: VecDeque::new(),
            buffer: Vec::new(),
            peers: Vec::new(),
            quiet_until: Vec::new(),
            handles: HashMap::new(),
            last_id: 0,
        }
    }

    pub(super) fn new_id(&mut self) -> PeerId {
        self.last_id += 1;
        PeerId(self.last_id)
    }

    pub(super) fn add(&mut self, now: Instant, handle: ConnectionHandle, peer: Peer) {
        if self.peers.len() <= handle.0 {
            self.peers.resize_with(handle.0 + 1, || None);
            self.quiet_until.resize(handle.0 + 1, None);
        }
        self.handles.insert(peer.id, handle);
        self.quiet_until[handle.0] = None;
        self.peers[handle.0] = Some(Box::new(peer));
        self.settle(now, handle);
    }

    pub(super) fn peers(&self) -> impl Iterator<Item = &Peer> {
        self.peers.iter().flatten().map(Box::as_ref)
    }

    pub(super) fn peer(&self, id: PeerId) -> Option<&Peer> {
        self.peers[self.handles.get(&id)?.0].as_deref()
    }

    pub(super) fn receive(&mut self, now: Instant) {
        for _ in 0..MAX_PACKETS_AT_ONCE {
            let Some((route, packet)) = self.socket.receive(now) else {
                break;
            };
            self.buffer.clear();
            match self.endpoint.handle(
                now,
                route.remote,
                route.local,
                None,
                packet,
                &mut self.buffer,
            ) {
                Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                    if let Some(Some(peer)) = self.peers.get_mut(handle.0) {
                        peer.connection.handle_event(event);
                        self.settle(now, handle);
                    }
                }
                Some(DatagramEvent::NewConnection(incoming)) => self.incoming.push_back(incoming),
                Some(DatagramEvent::Response(transmit)) => self.respond(now, &transmit),
                None => {}
            }
        }
    }

    /// Sends a packet that the endpoint has written to `buffer`.
    pub(super) fn respond(&mut self, now: Instant, transmit: &Transmit) {
        let packet = &self.buffer[..transmit.size];
        self.socket.send(now, Route::of(transmit), packet);
    }

    pub(super) fn send(&mut self, id: PeerId, bytes: &[u8]) -> Result<(), SendError> {
        if bytes.len() > MAX_DATAGRAM_BYTES {
            return Err(SendError::TooLarge(bytes.len()));
        }
        let handle = self.handles.get(&id).ok_or(SendError::NotConnected)?;
        self.quiet_until[handle.0] = None;
        let peer = self.peers[handle.0]
            .as_mut()
            .filter(|peer| peer.is_joined());
        let mut datagrams = peer.ok_or(SendError::NotConnected)?.connection.datagrams();
        let queued = datagrams.send(Bytes::copy_from_slice(bytes), true);
        queued.map_err(|_| SendError::NotConnected)
    }

    pub(super) fn flush(&mut self, now: Instant) {
        self.flush_some(now, usize::MAX);
    }

    /// Leaves the joined peers beyond `most` for the next flush.
    pub(super) fn flush_some(&mut self, now: Instant, mut most: usize) {
        for index in 0..self.peers.len() {
            if self.quiet_until[index].is_some_and(|until| now < until) {
                continue;
            }
            let Some(peer) = &mut self.peers[index] else {
                continue;
            };
            if peer.is_joined() {
                let Some(left) = most.checked_sub(1) else {
                    continue;
                };
                most = left;
            }
            self.quiet_until[index] = peer.is_joined().then(|| now + MAX_QUIET);
            // Sending first restarts the loss timer. The other way round, it
            // would send probes whenever an acknowledgement waits for a send tick.
            peer.transmit(now, &mut self.socket, &mut self.buffer);
            if peer.run_timers(now) || !peer.is_joined() {
                self.settle(now, ConnectionHandle(index));
            }
        }
    }

    /// Acts on whatever a packet or a timer did to a connection.
    fn settle(&mut self, now: Instant, handle: ConnectionHandle) {
        let Some(peer) = &mut self.peers[handle.0] else {
            return;
        };
        let was_joined = peer.is_joined();
        peer.advance(now, &mut self.events);
        let mut drained = false;
        while let Some(event) = peer.connection.poll_endpoint_events() {
            drained |= event.is_drained();
            if let Some(answer) = self.endpoint.handle_event(handle, event) {
                peer.connection.handle_event(answer);
            }
        }
        // Handshakes and goodbyes do not wait for the send tick.
        if !(was_joined && peer.is_joined()) {
            peer.transmit_urgently(now, &mut self.socket, &mut self.buffer);
        }
        if drained {
            // A client that dialled again has kept its id.
            if self.handles.get(&peer.id) == Some(&handle) {
                self.handles.remove(&peer.id);
            }
            self.peers[handle.0] = None;
        }
    }

    /// Closes a connection once what is queued for it has been sent.
    pub(super) fn close(&mut self, now: Instant, id: PeerId, refusal: Option<&str>) {
        let Some(&handle) = self.handles.get(&id) else {
            return;
        };
        if let Some(peer) = &mut self.peers[handle.0] {
            peer.transmit(now, &mut self.socket, &mut self.buffer);
            peer.close(now, refusal);
        }
        self.settle(now, handle);
    }

    pub(super) fn close_all(&mut self, now: Instant) {
        for id in self.peers().map(|peer| peer.id).collect::<Vec<_>>() {
            self.close(now, id, None);
        }
    }

    /// Says goodbye to everyone, and waits until they have had time to hear it.
    pub(super) fn shut_down<'a>(hubs: impl IntoIterator<Item = &'a mut Self>) {
        let start = Instant::now();
        let mut hubs: Vec<_> = hubs.into_iter().collect();
        for hub in &mut hubs {
            hub.endpoint.set_server_config(None);
            hub.close_all(start);
        }
        while !hubs.is_empty() && start.elapsed() < MAX_LINGER {
            std::thread::sleep(Duration::from_millis(5));
            hubs.retain_mut(|hub| {
                hub.receive(Instant::now());
                hub.flush(Instant::now());
                hub.endpoint.open_connections() > 0 || hub.socket.is_sending()
            });
        }
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.close_all(Instant::now());
        for incoming in self.incoming.drain(..) {
            self.endpoint.ignore(incoming);
        }
    }
}
