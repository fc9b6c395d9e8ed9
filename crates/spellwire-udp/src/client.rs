//! A game's one client.

use std::net::SocketAddr;
use std::time::Duration;

use spellwire::{Rules, Seed};
use spellwire_net::{Client, ClientConfig, Conditions};

use crate::{CloseReason, SetupError, Traffic, Trust, UdpClientPool};

/// A [`Client`] that reaches its server over QUIC.
///
/// On each frame, call [`receive`](Self::receive), step and command the client
/// at [`now`](Self::now), and call [`send`](Self::send).
#[derive(Debug)]
pub struct UdpClient(UdpClientPool);

impl UdpClient {
    /// Begins to dial. Within a minute there is a [`client`](Self::client) or a
    /// [`close_reason`](Self::close_reason).
    ///
    /// # Errors
    ///
    /// If there is no route, `trust` does not cover the address, the token is
    /// too long, or the settings make no sense.
    pub fn connect(
        server: SocketAddr,
        trust: &Trust,
        token: Option<&str>,
        rules: Rules,
        config: ClientConfig,
    ) -> Result<Self, SetupError> {
        let mut pool = UdpClientPool::new(server, trust, rules, config)?;
        pool.connect(token)?;
        Ok(Self(pool))
    }

    /// From now on delays, loses and repeats packets in both directions.
    pub fn simulate(&mut self, conditions: Conditions, seed: Seed) {
        self.0.simulate(conditions, seed);
    }

    /// The time to give the client's methods.
    pub fn now(&self) -> Duration {
        self.0.now()
    }

    /// The client, once the server has admitted it.
    pub fn client(&self) -> Option<&Client> {
        self.0.client(0)
    }

    /// The client, to step, command and poll, once the server has admitted it.
    pub fn client_mut(&mut self) -> Option<&mut Client> {
        self.0.client_mut(0)
    }

    /// Why the client could not connect, or what ended its connection.
    pub fn close_reason(&self) -> Option<&CloseReason> {
        self.0.close_reason(0)
    }

    /// What has passed through the socket.
    pub fn traffic(&self) -> Traffic {
        self.0.traffic()
    }

    /// Hands the client whatever has arrived.
    pub fn receive(&mut self) {
        self.0.receive();
    }

    /// Sends the packet that is due.
    pub fn send(&mut self) {
        self.0.send();
    }

    /// Says goodbye, which blocks for up to 3 s. Dropping the client says it
    /// once, and does not block.
    pub fn shut_down(self) {
        UdpClientPool::shut_down_all([self.0]);
    }
}
