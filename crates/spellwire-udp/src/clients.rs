//! Spellwire's clients on UDP sockets.

use std::collections::HashMap;
use std::fmt;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use spellwire::Rules;
use spellwire_net::{Client, ClientConfig, Conditions, DisconnectReason, Status};

use crate::transport::{Dialer, Disconnect, Event, PeerId, Traffic};
use crate::{SetupError, Trust};

/// This many clients' packets of one send tick fit even a small socket buffer.
const CLIENTS_PER_SOCKET: usize = 64;

/// Any number of [`Client`]s of one server, on few sockets: a crowd of bots.
/// A game uses [`UdpClient`](crate::UdpClient).
///
/// On each frame, call [`receive`](Self::receive), step and command each
/// client at [`now`](Self::now), and call [`send`](Self::send).
pub struct UdpClients {
    server: SocketAddr,
    trust: Trust,
    rules: Rules,
    config: ClientConfig,
    start: Instant,
    simulated: Option<(Conditions, u64)>,
    /// Each with the numbers of its clients.
    dialers: Vec<(Dialer, HashMap<PeerId, usize>)>,
    members: Vec<Member>,
}

struct Member {
    peer: PeerId,
    /// Made once the server has admitted it, so that its timeout does not count the handshake.
    client: Option<Client>,
    failure: Option<Disconnect>,
}

impl UdpClients {
    /// No clients yet.
    ///
    /// # Errors
    ///
    /// If the settings make no sense.
    pub fn new(
        server: SocketAddr,
        trust: Trust,
        rules: Rules,
        config: ClientConfig,
    ) -> Result<Self, SetupError> {
        Client::new(Duration::ZERO, rules.clone(), config.clone())?;
        Ok(Self {
            server,
            trust,
            rules,
            config,
            start: Instant::now(),
            simulated: None,
            dialers: Vec::new(),
            members: Vec::new(),
        })
    }

    /// From now on delays, loses and repeats every client's packets, in both directions.
    pub fn simulate(&mut self, conditions: Conditions, seed: u64) {
        self.simulated = Some((conditions, seed));
        for ((dialer, _), number) in self.dialers.iter_mut().zip(0..) {
            dialer.simulate(Instant::now(), conditions, seed.wrapping_add(number));
        }
    }

    /// Dials for one more client, and returns its number. They count from 0.
    ///
    /// # Errors
    ///
    /// If there is no route, the trust does not cover the address, or the token is too long.
    pub fn add(&mut self, token: Option<&str>) -> Result<usize, SetupError> {
        let number = self.members.len();
        if self.dialers.len() == number / CLIENTS_PER_SOCKET {
            let dialer = Dialer::new(self.server, &self.trust)?;
            self.dialers.push((dialer, HashMap::new()));
            if let Some((conditions, seed)) = self.simulated {
                self.simulate(conditions, seed);
            }
        }
        let (dialer, numbers) = &mut self.dialers[number / CLIENTS_PER_SOCKET];
        let peer = dialer.dial(Instant::now(), token)?;
        numbers.insert(peer, number);
        self.members.push(Member {
            peer,
            client: None,
            failure: None,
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

    /// A client, once the server has admitted it.
    pub fn client_mut(&mut self, number: usize) -> Option<&mut Client> {
        self.members.get_mut(number)?.client.as_mut()
    }

    /// Why a client could not connect, or what ended its connection.
    pub fn failure(&self, number: usize) -> Option<&Disconnect> {
        self.members.get(number)?.failure.as_ref()
    }

    /// What has passed through all the sockets.
    pub fn traffic(&self) -> Traffic {
        let each = self.dialers.iter().map(|(dialer, _)| dialer.traffic());
        each.fold(Traffic::default(), Traffic::plus)
    }

    /// Hands each client whatever has arrived.
    pub fn receive(&mut self) {
        for (dialer, numbers) in &mut self.dialers {
            let now = Instant::now();
            dialer.receive(now);
            let now = now - self.start;
            while let Some(event) = dialer.poll_event() {
                let member = &mut self.members[numbers[&event.peer()]];
                match (event, &mut member.client) {
                    (Event::Connected { .. }, client) => {
                        *client = Client::new(now, self.rules.clone(), self.config.clone()).ok();
                    }
                    (Event::Datagram { bytes, .. }, Some(client)) => {
                        client.handle_packet(now, &bytes)
                    }
                    (Event::Datagram { .. }, None) => {}
                    (Event::Disconnected { reason, .. }, _) => member.fail(reason),
                }
            }
        }
    }

    /// Sends the packets that are due.
    pub fn send(&mut self) {
        let crowds = self.members.chunks_mut(CLIENTS_PER_SOCKET);
        for ((dialer, _), members) in self.dialers.iter_mut().zip(crowds) {
            let now = Instant::now();
            for Member { peer, client, .. } in members {
                let Some(client) = client else { continue };
                while let Some(packet) = client.poll_packet(now - self.start) {
                    // A closed connection is reported by `receive`.
                    let _ = dialer.send(*peer, packet);
                }
            }
            dialer.flush(now);
        }
    }

    /// Says goodbye for every client, which blocks for up to 3 s. Dropping them
    /// says it once, and does not block.
    pub fn shut_down(self) {
        Dialer::shut_down(self.dialers.into_iter().map(|(dialer, _)| dialer));
    }
}

impl Member {
    fn fail(&mut self, failure: Disconnect) {
        if let Some(client) = &mut self.client
            && !matches!(client.status(), Status::Disconnected(_))
        {
            client.disconnect(match &failure {
                Disconnect::Closed => DisconnectReason::ServerStopped,
                Disconnect::Refused(why) => DisconnectReason::Kicked(why.clone()),
                _ => DisconnectReason::TimedOut,
            });
        }
        self.failure = Some(failure);
    }
}

impl fmt::Debug for UdpClients {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "UdpClients({} of {})", self.members.len(), self.server)
    }
}
