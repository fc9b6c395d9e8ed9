//! Encrypted QUIC over UDP, for games that have no networking of their own.
//!
//! Insert a [`ServerSocket`] beside a server's [`Role`](crate::Role), or a [`ClientSocket`] beside a
//! client's. Removing it closes the socket.
//!
//! ```
//! # use {bevy_app::App, bevy_spellwire::Role};
//! use bevy_spellwire::udp::{Certificate, Security, Trust, ClientSocket, ServerSocket};
//!
//! let security = Security::loopback(Certificate::self_signed()?);
//! let server = ServerSocket::bind("127.0.0.1:0".parse()?, security)?;
//! let client = ClientSocket::connect(server.local_address(), &Trust::loopback(), None)?;
//!
//! App::new().insert_resource(Role::ListenServer).insert_resource(server);
//! App::new().insert_resource(Role::Client).insert_resource(client);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Instant;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use spellwire_net::PlayerId;

use spellwire_udp::transport::{Dialer, Event, Listener, PeerId as ConnectionId};
pub use spellwire_udp::{
    Certificate, CloseReason, JoinKey, Security, SetupError, TokenError, Trust,
};

use crate::{PeerId, SpellwireSystems, Transport};

/// A server's socket. A client is the player that its join token names. Without join tokens, each
/// connection is a new player, numbered from 1.
#[derive(Resource, Debug)]
pub struct ServerSocket {
    listener: Listener,
    peers: HashMap<ConnectionId, PeerId>,
    connections: HashMap<PeerId, ConnectionId>,
    admitted: u64,
}

/// A client's socket.
#[derive(Resource, Debug)]
pub struct ClientSocket {
    dialer: Dialer,
    server: ConnectionId,
    close_reason: Option<CloseReason>,
}

impl ServerSocket {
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

    fn receive(mut socket: ResMut<Self>, mut transport: ResMut<Transport>) {
        socket.listener.receive(Instant::now());
        while let Some(event) = socket.listener.poll_event() {
            let known = socket.peers.get(&event.peer()).copied();
            match (event, known) {
                (Event::Connected { peer: id, player }, _) => {
                    socket.admitted += 1;
                    let peer = PeerId(socket.admitted);
                    socket.peers.insert(id, peer);
                    socket.connections.insert(peer, id);
                    transport.connect(peer, player.unwrap_or(PlayerId(peer.0)));
                }
                (Event::Datagram { bytes, .. }, Some(peer)) => {
                    transport.handle_packet(peer, &bytes)
                }
                (Event::Disconnected { reason, .. }, Some(peer)) => {
                    socket.forget(peer);
                    transport.disconnect_with_reason(peer, reason.on_server());
                }
                _ => {}
            }
        }
    }

    fn send(mut socket: ResMut<Self>, mut transport: ResMut<Transport>) {
        let now = Instant::now();
        for (peer, packet) in transport.drain_packets() {
            if let Some(&id) = socket.connections.get(&peer) {
                // A packet for a client that has just gone is lost, as any packet may be.
                let _ = socket.listener.send(id, &packet);
            }
        }
        socket.listener.flush(now);
        for (peer, reason) in transport.drain_closed_with_reasons() {
            if let Some(id) = socket.forget(peer) {
                socket.listener.close_with_reason(now, id, &reason);
            }
        }
    }

    fn forget(&mut self, peer: PeerId) -> Option<ConnectionId> {
        let id = self.connections.remove(&peer)?;
        self.peers.remove(&id);
        Some(id)
    }
}

impl ClientSocket {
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
            close_reason: None,
        })
    }

    /// Why it could not connect, or what ended the connection. If the socket failed, this says
    /// more than the [`Disconnected`](crate::Disconnected) event does.
    pub fn close_reason(&self) -> Option<&CloseReason> {
        self.close_reason.as_ref()
    }

    fn receive(mut socket: ResMut<Self>, mut transport: ResMut<Transport>) {
        socket.dialer.receive(Instant::now());
        while let Some(event) = socket.dialer.poll_event() {
            match event {
                Event::Datagram { bytes, .. } => transport.handle_packet(PeerId::SERVER, &bytes),
                Event::Disconnected { reason, .. } => {
                    transport.disconnect_with_reason(PeerId::SERVER, reason.on_client());
                    socket.close_reason = Some(reason);
                }
                _ => {}
            }
        }
    }

    fn send(mut socket: ResMut<Self>, mut transport: ResMut<Transport>) {
        let server = socket.server;
        for (_, packet) in transport.drain_packets() {
            // The client repeats its hello until the connection is up.
            let _ = socket.dialer.send(server, &packet);
        }
        socket.dialer.flush(Instant::now());
    }
}

pub(crate) fn add_systems(app: &mut App) {
    let receive = (
        ServerSocket::receive.run_if(resource_exists::<ServerSocket>),
        ClientSocket::receive.run_if(resource_exists::<ClientSocket>),
    );
    let send = (
        ServerSocket::send.run_if(resource_exists::<ServerSocket>),
        ClientSocket::send.run_if(resource_exists::<ClientSocket>),
    );
    app.add_systems(
        FixedUpdate,
        receive.chain().in_set(SpellwireSystems::Receive),
    )
    .add_systems(FixedUpdate, send.chain().in_set(SpellwireSystems::Send));
}
