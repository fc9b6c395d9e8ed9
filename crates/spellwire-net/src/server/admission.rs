//! Connections as they open and close.

use std::time::Duration;

use super::connection::Connection;
use super::connection::loading::Loading;
use super::players::let_go;
use super::{ClientId, PlayerId, Server, ServerEvent};
use crate::protocol::{self, Hello, PacketKind};
use crate::{DisconnectReason, PROTOCOL_VERSION};

/// How often a goodbye is sent, since any one may be lost.
const GOODBYES: u32 = 10;

/// A connection that has not said hello yet.
#[derive(Debug)]
pub(super) struct Handshake {
    player: PlayerId,
    since: Duration,
}

/// A connection that is being told why it ended.
#[derive(Debug)]
pub(super) struct Goodbye {
    packet: Vec<u8>,
    left: u32,
}

impl Server {
    /// Opens a connection for `player`. The client joins, or is refused, with its first packet;
    /// if it joins, it replaces that player's earlier connection.
    pub fn connect(&mut self, now: Duration, player: PlayerId) -> ClientId {
        self.next_client += 1;
        let client = ClientId(self.next_client);
        self.handshakes
            .insert(client, Handshake { player, since: now });
        client
    }

    /// Ends a connection, and tells the client why over the next few sends. Its actor stays, and
    /// the keys that the player held come up.
    pub fn disconnect(&mut self, client: ClientId, mut reason: DisconnectReason) {
        let player = if let Some(connection) = self.connections.get_mut(&client) {
            let (player, actor) = (connection.player, connection.actor());
            connection.loading.release(&mut self.world, client);
            self.possess(client, None);
            actor
                .into_iter()
                .for_each(|actor| let_go(&mut self.world, actor));
            self.connections.remove(&client);
            self.update_player(player, |player| player.client = None);
            player
        } else if let Some(handshake) = self.handshakes.remove(&client) {
            handshake.player
        } else {
            return;
        };
        let mut packet = Vec::new();
        let written = protocol::write(&mut packet, PacketKind::Goodbye, |w| reason.wire(w));
        let left = if written.is_err() || reason == DisconnectReason::Left {
            0
        } else {
            GOODBYES
        };
        self.goodbyes.insert(client, Goodbye { packet, left });
        self.events.push_back(ServerEvent::Left {
            client,
            player,
            reason,
        });
    }

    /// Ends every connection with [`DisconnectReason::ServerStopped`].
    pub fn stop(&mut self) {
        let clients: Vec<_> = self
            .connections
            .keys()
            .chain(self.handshakes.keys())
            .copied()
            .collect();
        for client in clients {
            self.disconnect(client, DisconnectReason::ServerStopped);
        }
    }

    pub(super) fn send_goodbyes(&mut self, now: Duration, send: &mut impl FnMut(ClientId, &[u8])) {
        while let Some((&client, handshake)) = self.handshakes.first_key_value()
            && now.saturating_sub(handshake.since) > self.config.timeout
        {
            self.disconnect(client, DisconnectReason::TimedOut);
        }
        self.goodbyes.retain(|&client, goodbye| {
            let Some(left) = goodbye.left.checked_sub(1) else {
                self.events.push_back(ServerEvent::Closed { client });
                return false;
            };
            goodbye.left = left;
            send(client, &goodbye.packet);
            true
        });
    }

    pub(super) fn admit(
        &mut self,
        now: Duration,
        client: ClientId,
        hello: &Hello,
    ) -> Result<(), DisconnectReason> {
        let player = self.handshakes[&client].player;
        let server = self.world.rules().hash();
        if hello.version != PROTOCOL_VERSION {
            return Err(DisconnectReason::ProtocolVersion {
                server: PROTOCOL_VERSION,
                client: hello.version,
            });
        }
        if hello.rules != server {
            return Err(DisconnectReason::DifferentRules {
                server,
                client: hello.rules,
            });
        }
        match self.client_of(player) {
            Some(earlier) => self.disconnect(earlier, DisconnectReason::Replaced),
            None if self.connections.len() >= self.config.max_clients => {
                return Err(DisconnectReason::ServerFull);
            }
            None => {}
        }
        self.handshakes.remove(&client);
        let mut connection = Connection::new(now, player, &self.config, self.timeline.rate);
        connection.loading = Loading::begin(&mut self.world, &self.config, now, client, player);
        let known = self.players.entry(player).or_default();
        known.client = Some(client);
        connection.watching = known.watching;
        self.connections.insert(client, Box::new(connection));
        let actor = self.actor_of(player);
        self.possess(client, actor);
        self.events.push_back(ServerEvent::Joined {
            client,
            player,
            actor,
        });
        Ok(())
    }
}
