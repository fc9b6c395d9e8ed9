//! Encrypted QUIC over UDP, for games that have no networking of their own.
//!
//! Insert a [`UdpHost`] beside a server's [`Role`](crate::Role), or a [`UdpGuest`] beside a
//! client's. Removing it closes the socket.
//!
//! ```
//! # use {bevy_app::App, bevy_spellwire::Role};
//! use bevy_spellwire::udp::{Certificate, Security, Trust, UdpGuest, UdpHost};
//!
//! let security = Security::loopback(Certificate::self_signed()?);
//! let host = UdpHost::bind("127.0.0.1:0".parse()?, security)?;
//! let guest = UdpGuest::connect(host.local_address(), &Trust::loopback(), None)?;
//!
//! App::new().insert_resource(Role::ListenServer).insert_resource(host);
//! App::new().insert_resource(Role::Client).insert_resource(guest);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Instant;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use spellwire_net::PlayerId;
pub use spellwire_udp::transport::Disconnect;
use spellwire_udp::transport::{Dialer, Event, Listener, PeerId};
pub use spellwire_udp::{Certificate, JoinKey, Security, SetupError, Trust};

use crate::{Peer, SpellwireSystems, Transport};

/// A server's socket. A client is the player that its join token names. Without join tokens, each
/// connection is a new player, numbered from 1.
#[derive(Resource)]
pub struct UdpHost {
    listener: Listener,
    peers: HashMap<PeerId, Peer>,
    connections: HashMap<Peer, PeerId>,
    admitted: u64,
}

/// A client's socket.
#[derive(Resource)]
pub struct UdpGuest {
    dialer: Dialer,
    server: PeerId,
    failure: Option<Disconnect>,
}

impl UdpHost {
    /// Listens on `address`. Port 0 stands for any free one.
    ///
    /// # Errors
    ///
    /// If the address is taken, or `security` is only good for loopback and the address is not.
    pub fn bind(address: SocketAddr, security: Security) -> Result<Self, SetupError> {
        Ok(Self {
            listener: Listener::bind(address, security)?,
            peers: HashMap::new(),
            connections: HashMap::new(),
            admitted: 0,
        })
    }

    /// The address that clients dial.
    pub fn local_address(&self) -> SocketAddr {
        self.listener.local_address()
    }

    fn receive(mut host: ResMut<Self>, mut transport: ResMut<Transport>) {
        host.listener.receive(Instant::now());
        while let Some(event) = host.listener.poll_event() {
            let known = host.peers.get(&event.peer()).copied();
            match (event, known) {
                (Event::Connected { peer: id, player }, _) => {
                    host.admitted += 1;
                    let peer = Peer(host.admitted);
                    host.peers.insert(id, peer);
                    host.connections.insert(peer, id);
                    transport.connect(peer, player.unwrap_or(PlayerId(peer.0)));
                }
                (Event::Datagram { bytes, .. }, Some(peer)) => transport.receive(peer, &bytes),
                (Event::Disconnected { .. }, Some(peer)) => {
                    host.forget(peer);
                    transport.disconnect(peer);
                }
                _ => {}
            }
        }
    }

    fn send(mut host: ResMut<Self>, mut transport: ResMut<Transport>) {
        let now = Instant::now();
        for (peer, packet) in transport.drain_packets() {
            if let Some(&id) = host.connections.get(&peer) {
                // A packet for a client that has just gone is lost, as any packet may be.
                let _ = host.listener.send(id, &packet);
            }
        }
        host.listener.flush(now);
        for peer in transport.drain_closed() {
            if let Some(id) = host.forget(peer) {
                host.listener
                    .close(now, id, "the server ended the connection");
            }
        }
    }

    fn forget(&mut self, peer: Peer) -> Option<PeerId> {
        let id = self.connections.remove(&peer)?;
        self.peers.remove(&id);
        Some(id)
    }
}

impl UdpGuest {
    /// Begins to dial, with a join token if the server asks for one.
    ///
    /// # Errors
    ///
    /// If there is no route, `trust` does not cover the address, or the token is too long.
    pub fn connect(
        server: SocketAddr,
        trust: &Trust,
        token: Option<&str>,
    ) -> Result<Self, SetupError> {
        let mut dialer = Dialer::new(server, trust)?;
        let server = dialer.dial(Instant::now(), token)?;
        Ok(Self {
            dialer,
            server,
            failure: None,
        })
    }

    /// Why it could not connect, or what ended the connection. If the socket failed, this says
    /// more than the [`Disconnected`](crate::Disconnected) event does.
    pub fn failure(&self) -> Option<&Disconnect> {
        self.failure.as_ref()
    }

    fn receive(mut guest: ResMut<Self>, mut transport: ResMut<Transport>) {
        guest.dialer.receive(Instant::now());
        while let Some(event) = guest.dialer.poll_event() {
            match event {
                Event::Datagram { bytes, .. } => transport.receive(Peer::SERVER, &bytes),
                Event::Disconnected { reason, .. } => {
                    guest.failure = Some(reason);
                    transport.disconnect(Peer::SERVER);
                }
                _ => {}
            }
        }
    }

    fn send(mut guest: ResMut<Self>, mut transport: ResMut<Transport>) {
        let server = guest.server;
        for (_, packet) in transport.drain_packets() {
            // The client repeats its hello until the connection is up.
            let _ = guest.dialer.send(server, &packet);
        }
        guest.dialer.flush(Instant::now());
    }
}

pub(crate) fn add_systems(app: &mut App) {
    let receive = (
        UdpHost::receive.run_if(resource_exists::<UdpHost>),
        UdpGuest::receive.run_if(resource_exists::<UdpGuest>),
    );
    let send = (
        UdpHost::send.run_if(resource_exists::<UdpHost>),
        UdpGuest::send.run_if(resource_exists::<UdpGuest>),
    );
    app.add_systems(
        FixedUpdate,
        receive.chain().in_set(SpellwireSystems::Receive),
    )
    .add_systems(FixedUpdate, send.chain().in_set(SpellwireSystems::Send));
}
