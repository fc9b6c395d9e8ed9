//! A UDP socket that never blocks, counts its traffic, and can pretend to be far away.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::Add;
use std::time::Instant;

use bytes::BytesMut;
use spellwire::Seed;
use spellwire_net::{Conditions, Link};

use super::system::{Route, SystemSocket};
use crate::SetupError;

/// UDP payload through one socket since it was opened, handshakes included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Bytes sent, including those that a simulated link then lost.
    pub bytes_sent: u64,
    /// Packets sent, likewise.
    pub packets_sent: u64,
    /// Bytes received, including those that a simulated link then lost.
    pub bytes_received: u64,
    /// Packets received, likewise.
    pub packets_received: u64,
}

impl Add for Traffic {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            bytes_sent: self.bytes_sent + other.bytes_sent,
            packets_sent: self.packets_sent + other.packets_sent,
            bytes_received: self.bytes_received + other.bytes_received,
            packets_received: self.packets_received + other.packets_received,
        }
    }
}

pub(super) struct Socket {
    udp: SystemSocket,
    pub(super) local_address: SocketAddr,
    pub(super) traffic: Traffic,
    /// Whether the system has been told that the other side's port is closed.
    pub(super) refused: bool,
    /// A client's socket talks to this address alone.
    server: Option<SocketAddr>,
    link: Option<SimulatedLink>,
}

/// A simulated network between a client's socket and its server.
struct SimulatedLink {
    start: Instant,
    up: Link,
    down: Link,
}

impl Socket {
    pub(super) fn listen(address: SocketAddr) -> Result<Self, SetupError> {
        Self::open(address, None).map_err(|source| SetupError::Socket { address, source })
    }

    pub(super) fn toward(address: SocketAddr) -> Result<Self, SetupError> {
        let local = match address {
            _ if address.ip().is_loopback() && address.is_ipv4() => Ipv4Addr::LOCALHOST.into(),
            _ if address.ip().is_loopback() => Ipv6Addr::LOCALHOST.into(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Self::open(SocketAddr::new(local, 0), Some(address))
            .map_err(|source| SetupError::Socket { address, source })
    }

    fn open(local: SocketAddr, server: Option<SocketAddr>) -> io::Result<Self> {
        let udp = SystemSocket::open(local, server)?;
        Ok(Self {
            local_address: udp.local_address()?,
            udp,
            traffic: Traffic::default(),
            refused: false,
            server,
            link: None,
        })
    }

    pub(super) fn simulate(&mut self, now: Instant, conditions: Conditions, seed: Seed) {
        let link = self.link.get_or_insert_with(|| SimulatedLink {
            start: now,
            up: Link::new(conditions, seed),
            down: Link::new(conditions, Seed(!seed.0)),
        });
        link.up.set_conditions(conditions);
        link.down.set_conditions(conditions);
    }

    /// Whether a simulated link still holds packets for the server.
    pub(super) fn is_sending(&self) -> bool {
        self.link
            .as_ref()
            .is_some_and(|link| link.up.next_arrival().is_some())
    }

    pub(super) fn send(&mut self, now: Instant, to: Route, packet: &[u8]) {
        self.traffic.packets_sent += 1;
        self.traffic.bytes_sent += packet.len() as u64;
        match &mut self.link {
            Some(link) => link.up.send(now - link.start, packet.to_vec()),
            None => self.write(to, packet),
        }
    }

    pub(super) fn receive(&mut self, now: Instant) -> Option<(Route, BytesMut)> {
        let (Some(server), Some(mut link)) = (self.server, self.link.take()) else {
            return self.read();
        };
        let server = Route::to(server);
        let now = now - link.start;
        while let Some(packet) = link.up.receive(now) {
            self.write(server, &packet);
        }
        let arrived = link.down.receive(now).or_else(|| {
            for _ in 0..Link::CAPACITY {
                let Some((_, packet)) = self.read() else {
                    break;
                };
                link.down.send(now, packet.to_vec());
            }
            link.down.receive(now)
        });
        self.link = Some(link);
        arrived.map(|packet| (server, packet.as_slice().into()))
    }

    /// A packet that the system does not take is lost, as any packet may be.
    fn write(&mut self, to: Route, packet: &[u8]) {
        if let Err(error) = self.udp.write(to, packet) {
            self.note(&error);
        }
    }

    fn read(&mut self) -> Option<(Route, BytesMut)> {
        // Windows reports each closed port and each oversized packet in place
        // of a packet, and those must not hold up the ones behind them.
        const MAX_ERRORS: usize = 1024;
        for _ in 0..MAX_ERRORS {
            match self.udp.read() {
                Ok(None) => {}
                Ok(Some((route, packet))) => {
                    self.traffic.packets_received += 1;
                    self.traffic.bytes_received += packet.len() as u64;
                    return Some((route, packet));
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) => self.note(&error),
            }
        }
        None
    }

    fn note(&mut self, error: &io::Error) {
        use io::ErrorKind::{ConnectionRefused, ConnectionReset};
        self.refused |= matches!(error.kind(), ConnectionRefused | ConnectionReset);
        tracing::trace!(%error, "socket error");
    }
}
