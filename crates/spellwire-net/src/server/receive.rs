//! The packets that come from clients.

use std::time::Duration;

use spellwire_wire::WireError;

use super::{ClientId, Server, ServerEvent};
use crate::DisconnectReason;
use crate::limits::MAX_CLOCK_LEAD;
use crate::protocol::{self, Hello, PacketKind, UpHeader};

impl Server {
    /// Takes a datagram from a client. A bad one ends that client's connection, with the reason in
    /// a [`ServerEvent::Left`]; one from a client that has left is ignored.
    pub fn handle_packet(&mut self, now: Duration, client: ClientId, packet: &[u8]) {
        if let Err(reason) = self.read_packet(now, client, packet) {
            self.disconnect(client, reason);
        }
    }

    fn read_packet(
        &mut self,
        now: Duration,
        client: ClientId,
        packet: &[u8],
    ) -> Result<(), DisconnectReason> {
        let (kind, mut reader) = protocol::open(packet)?;
        if kind == PacketKind::Goodbye {
            return Err(DisconnectReason::Left);
        }
        if kind == PacketKind::Hello && self.handshakes.contains_key(&client) {
            self.admit(now, client, &protocol::read(&mut reader.clone())?)?;
        }
        let Some(connection) = self.connections.get_mut(&client) else {
            return Err(WireError::Invalid("the first packet must be a hello").into());
        };
        if !connection.packet_limit.take(now) {
            return Err(DisconnectReason::Flood);
        }
        connection.heard_at = now;
        connection.downlink.stats.bytes_received += packet.len() as u64;
        if kind == PacketKind::Hello {
            let hello: Hello = protocol::read(&mut reader)?;
            connection.downlink.heard = Some((hello.sent_ms, now, self.beat));
            return Ok(reader.finish()?);
        }

        let header: UpHeader = protocol::read(&mut reader)?;
        if header.beat > self.beat + self.timeline.beats(MAX_CLOCK_LEAD) {
            return Err(DisconnectReason::ClockAhead);
        }
        connection.downlink.heard = Some((header.sent_ms, now, self.beat));
        connection.downlink.acknowledge(now, header.ack)?;
        if header.loaded && !std::mem::replace(&mut connection.loading.finished, true) {
            connection.loading.release(&mut self.world, client);
            self.events.push_back(ServerEvent::Loaded {
                client,
                player: connection.player,
            });
        }
        // A client without an actor sends epoch 0. One in an old epoch will send it all again.
        if header.epoch == 0 || header.epoch == connection.epoch && connection.possession.is_some()
        {
            let was_busy = connection.is_busy();
            connection.receive(now, &mut reader, &header, self.world.rules())?;
            reader.finish()?;
            connection.release_messages(client, self.beat, &mut self.events);
            if connection.is_busy() && !was_busy {
                self.busy.insert(client);
            }
        }
        Ok(())
    }
}
