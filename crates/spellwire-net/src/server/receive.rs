//! Connections as they open, speak and close.

use std::time::Duration;

use spellwire_wire::{Reader, WireError};

use super::connection::Connection;
use super::loading::Loading;
use super::{ClientId, PlayerId, Server, ServerEvent};
use crate::limits::{MAX_CLOCK_LEAD, MAX_PACKET_BYTES};
use crate::protocol::{self, Hello, PacketKind, UpHeader};
use crate::{DisconnectReason, PROTOCOL_VERSION};

/// How often a goodbye is sent, since any one may be lost.
const GOODBYES: u32 = 10;

/// A connection that has not said hello yet.
#[derive(Debug)]
pub(super) struct Caller {
    player: PlayerId,
    since: Duration,
}

/// A connection that is being told why it ended.
#[derive(Debug)]
pub(super) struct Farewell {
    packet: Vec<u8>,
    left: u32,
}

impl Server {
    /// Opens a connection for `player`. The client joins, or is refused, with its first packet;
    /// if it joins, it replaces that player's earlier connection.
    pub fn connect(&mut self, now: Duration, player: PlayerId) -> ClientId {
        self.next_client += 1;
        let client = ClientId(self.next_client);
        self.callers.insert(client, Caller { player, since: now });
        client
    }

    /// Takes a datagram from a client. A bad one ends that client's connection, with the reason in
    /// a [`ServerEvent::Left`]; one from a client that has left is ignored.
    pub fn handle_packet(&mut self, now: Duration, client: ClientId, packet: &[u8]) {
        if let Err(reason) = self.read_packet(now, client, packet) {
            self.disconnect(client, reason);
        }
    }

    /// Ends a connection, and tells the client why over the next few sends. Its actor stays.
    pub fn disconnect(&mut self, client: ClientId, mut reason: DisconnectReason) {
        let player = if let Some(connection) = self.connections.get_mut(&client) {
            let player = connection.player;
            connection.loading.release(&mut self.world, client);
            self.seat(client, None);
            self.connections.remove(&client);
            self.update_player(player, |player| player.client = None);
            player
        } else if let Some(caller) = self.callers.remove(&client) {
            caller.player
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
        self.farewells.insert(client, Farewell { packet, left });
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
            .chain(self.callers.keys())
            .copied()
            .collect();
        for client in clients {
            self.disconnect(client, DisconnectReason::ServerStopped);
        }
    }

    pub(super) fn send_farewells(&mut self, now: Duration, send: &mut impl FnMut(ClientId, &[u8])) {
        while let Some((&client, caller)) = self.callers.first_key_value()
            && now.saturating_sub(caller.since) > self.config.timeout
        {
            self.disconnect(client, DisconnectReason::TimedOut);
        }
        self.farewells.retain(|&client, farewell| {
            let Some(left) = farewell.left.checked_sub(1) else {
                self.events.push_back(ServerEvent::Closed { client });
                return false;
            };
            farewell.left = left;
            send(client, &farewell.packet);
            true
        });
    }

    fn read_packet(
        &mut self,
        now: Duration,
        client: ClientId,
        packet: &[u8],
    ) -> Result<(), DisconnectReason> {
        if packet.len() > MAX_PACKET_BYTES {
            return Err(WireError::TooLong {
                length: packet.len() as u64,
                limit: MAX_PACKET_BYTES,
            }
            .into());
        }
        let mut reader = Reader::new(packet);
        let kind: PacketKind = protocol::read(&mut reader)?;
        if kind == PacketKind::Goodbye {
            return Err(DisconnectReason::Left);
        }
        if kind == PacketKind::Hello && self.callers.contains_key(&client) {
            self.admit(now, client, &protocol::read(&mut reader.clone())?)?;
        }
        let Some(connection) = self.connections.get_mut(&client) else {
            return Err(WireError::Invalid("the first packet must be a hello").into());
        };
        if !connection.packet_limit.take(now) {
            return Err(DisconnectReason::Flood);
        }
        connection.heard_at = now;
        connection.outflow.stats.bytes_received += packet.len() as u64;
        if kind == PacketKind::Hello {
            let hello: Hello = protocol::read(&mut reader)?;
            connection.outflow.heard = Some((hello.sent_ms, now, self.beat));
            return Ok(reader.finish()?);
        }

        let header: UpHeader = protocol::read(&mut reader)?;
        if header.beat > self.beat + self.timeline.beats(MAX_CLOCK_LEAD) {
            return Err(DisconnectReason::ClockAhead);
        }
        connection.outflow.heard = Some((header.sent_ms, now, self.beat));
        connection.outflow.acknowledge(now, header.ack)?;
        if header.loaded && !std::mem::replace(&mut connection.loading.finished, true) {
            connection.loading.release(&mut self.world, client);
            self.events.push_back(ServerEvent::Loaded {
                client,
                player: connection.player,
            });
        }
        if let Some(seat) = connection
            .seat
            .as_mut()
            .filter(|_| header.epoch == connection.epoch)
        {
            let was_busy = seat.is_busy();
            let allowed = || connection.command_limit.take(now);
            seat.receive(&mut reader, &header, self.world.rules(), allowed)?;
            reader.finish()?;
            if seat.is_busy() && !was_busy {
                self.busy.insert(client);
            }
        }
        Ok(())
    }

    fn admit(
        &mut self,
        now: Duration,
        client: ClientId,
        hello: &Hello,
    ) -> Result<(), DisconnectReason> {
        let player = self.callers[&client].player;
        let (server, earlier) = (self.world.rules().hash(), self.client_of(player));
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
        match earlier {
            Some(earlier) => self.disconnect(earlier, DisconnectReason::Replaced),
            None if self.connections.len() >= self.config.max_clients => {
                return Err(DisconnectReason::ServerFull);
            }
            None => {}
        }
        self.callers.remove(&client);
        let mut connection = Connection::new(now, player, &self.config);
        connection.loading = Loading::begin(&mut self.world, &self.config, now, (client, player));
        let known = self.players.entry(player).or_default();
        (known.client, connection.watching) = (Some(client), known.watching);
        self.connections.insert(client, Box::new(connection));
        let actor = self.actor_of(player);
        self.seat(client, actor);
        self.events.push_back(ServerEvent::Joined {
            client,
            player,
            actor,
        });
        Ok(())
    }
}
