//! Spellwire's clients on UDP sockets.

use std::collections::HashMap;
use std::fmt;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use spellwire::{Rules, Seed};
use spellwire_net::{Client, ClientConfig, ClientStatus, Conditions};

use crate::transport::{CloseReason, Dialer, Event, PeerId, Traffic};
use crate::{SetupError, Trust};

/// Several [`Client`]s of one server that share a socket, as bots do. A game
/// uses [`UdpClient`](crate::UdpClient).
///
/// A send tick brings a packet for each, and a system's default socket buffer
/// holds about 250, so give a large crowd several of these.
///
/// On each frame, call [`receive`](Self::receive), step and command each
/// client at [`now`](Self::now), and call [`send`](Self::send).
pub struct UdpClientPool {
    dialer: Dialer,
    rules: Rules,
    config: ClientConfig,
    start: Instant,
    numbers: HashMap<PeerId, usize>,
    members: Vec<Member>,
}

struct Member {
    peer: PeerId,
    /// Made once the server has admitted it, so that its timeout does not count the handshake.
    client: Option<Client>,
    close_reason: Option<CloseReason>,
}

impl UdpClientPool {
    /// Opens a socket toward `server`, with no clients yet.
    ///
    /// # Errors
    ///
    /// If there is no route, `trust` does not cover the address, or the settings make no sense.
    pub fn new(
        server: SocketAddr,
        trust: &Trust,
        rules: Rules,
        config: ClientConfig,
    ) -> Result<Self, SetupError> {
        Client::new(Duration::ZERO, rules.clone(), config.clone())?;
        Ok(Self {
            dialer: Dialer::new(server, trust)?,
            rules,
            config,
            start: Instant::now(),
            numbers: HashMap::new(),
            members: Vec::new(),
        })
    }

    /// From now on delays, loses and repeats every client's packets, in both directions.
    pub fn simulate(&mut self, conditions: Conditions, seed: Seed) {
        self.dialer.simulate(Instant::now(), conditions, seed);
    }

    /// Dials for one more client, and returns its number. They count from 0.
    ///
    /// # Errors
    ///
    /// If the token is too long, or the server's address or name is not valid.
    pub fn connect(&mut self, token: Option<&str>) -> Result<usize, SetupError> {
        let number = self.members.len();
        let peer = self.dialer.dial(Instant::now(), token)?;
        self.numbers.insert(peer, number);
        self.members.push(Member {
            peer,
            client: None,
            close_reason: None,
        });
        Ok(number)
    }

    /// The time to give the clients' methods.
    pub fn now(&self) -> Duration {
        self.start.elapsed()
    }

    /// A client, once the server has admitted it.
    pub fn client(&self, number: usize) -> Option<&Client> {
        self.members.get(number)?.client.as_ref()
    }

    /// A client, to step, command and poll, once the server has admitted it.
    pub fn client_mut(&mut self, number: usize) -> Option<&mut Client> {
        self.members.get_mut(number)?.client.as_mut()
    }

    /// Why a client could not connect, or what ended its connection.
    pub fn close_reason(&self, number: usize) -> Option<&CloseReason> {
        self.members.get(number)?.close_reason.as_ref()
    }

    /// What has passed through the socket.
    pub fn traffic(&self) -> Traffic {
        self.dialer.traffic()
    }

    /// Hands each client whatever has arrived.
    pub fn receive(&mut self) {
        self.dialer.receive(Instant::now());
        let now = self.now();
        while let Some(event) = self.dialer.poll_event() {
            let member = &mut self.members[self.numbers[&event.peer()]];
            match (event, &mut member.client) {
                (Event::Connected { .. }, client) => {
                    *client = Client::new(now, self.rules.clone(), self.config.clone()).ok();
                }
                (Event::Datagram { bytes, .. }, Some(client)) => client.handle_packet(now, &bytes),
                (Event::Datagram { .. }, None) => {}
                (Event::Disconnected { reason, .. }, _) => member.close(reason),
            }
        }
    }

    /// Sends the packets that are due.
    pub fn send(&mut self) {
        let now = self.now();
        for Member { peer, client, .. } in &mut self.members {
            let Some(client) = client else { continue };
            while let Some(packet) = client.poll_packet(now) {
                // A closed connection is reported by `receive`.
                let _ = self.dialer.send(*peer, packet);
            }
        }
        self.dialer.flush(Instant::now());
    }

    /// Says goodbye for every client of these pools, which blocks for up to 3 s in all. Dropping a
    /// pool says it once, and does not block.
    pub fn shut_down_all(pools: impl IntoIterator<Item = Self>) {
        Dialer::shut_down(pools.into_iter().map(|pool| pool.dialer));
    }
}

impl Member {
    fn close(&mut self, close_reason: CloseReason) {
        if let Some(client) = &mut self.client
            && !matches!(client.status(), ClientStatus::Disconnected(_))
        {
            client.disconnect(close_reason.on_client());
        }
        self.close_reason = Some(close_reason);
    }
}

impl fmt::Debug for UdpClientPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UdpClientPool")
            .field("dialer", &self.dialer)
            .field("clients", &self.members.len())
            .finish_non_exhaustive()
    }
}
