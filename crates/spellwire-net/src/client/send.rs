//! The packets that go to the server.

use std::time::Duration;

use spellwire_wire::{Archive, Measurer, Wire, WireError, Writer};

use super::{Client, ClientStatus};
use crate::PROTOCOL_VERSION;
use crate::limits::{MAX_GAME_INPUT_BYTES, MAX_PACKET_BYTES};
use crate::protocol::{self, Ack, Hello, Low, PacketKind, UpHeader};

/// In how many packets each change of input is sent. The latest is in every one.
const INPUT_REPEATS: u32 = 4;
/// The most bytes of a packet that inputs take, which leaves room for the longest command.
const INPUT_ROOM: usize = 256;

impl Client {
    /// The packet to send at `now`, if the send rate makes one due. Call it every frame.
    pub fn poll_packet(&mut self, now: Duration) -> Option<&[u8]> {
        self.note_time(now);
        let mut packet = std::mem::take(&mut self.uplink.packet);
        packet.clear();
        let sent_ms = Low::of(self.now.as_millis() as i64);
        let written = match (&self.status, self.arrivals.ack()) {
            (ClientStatus::Disconnected(_), _) => {
                self.uplink.goodbyes = self.uplink.goodbyes.checked_sub(1)?;
                protocol::write(&mut packet, PacketKind::Goodbye, |_| Ok(()))
            }
            _ if !self.uplink.is_due(now) => Ok(()),
            (_, None) => {
                let mut hello = Hello {
                    version: PROTOCOL_VERSION,
                    rules: self.rules.hash(),
                    sent_ms,
                };
                protocol::write(&mut packet, PacketKind::Hello, |writer| hello.wire(writer))
            }
            (_, Some(ack)) => protocol::write(&mut packet, PacketKind::Data, |w| {
                self.write_data(w, sent_ms, ack)
            }),
        };
        if let Err(error) = written {
            self.disconnect(error.into());
        }
        self.stats.bytes_sent += packet.len() as u64;
        self.uplink.packet = packet;
        Some(self.uplink.packet.as_slice()).filter(|packet| !packet.is_empty())
    }

    /// Tells the server that this client has loaded, which releases its task.
    /// See [`ClientConfig::with_manual_loading`](crate::ClientConfig::with_manual_loading).
    pub fn finish_loading(&mut self) {
        self.uplink.loaded = true;
    }

    fn write_data(
        &mut self,
        writer: &mut Writer<'_>,
        sent_ms: Low<16>,
        ack: Ack,
    ) -> Result<(), WireError> {
        let is_in_step = self.status == ClientStatus::Connected && self.replicas.has_roster;
        let mut header = UpHeader {
            sent_ms,
            ack,
            loaded: self.uplink.loaded && is_in_step,
            beat: self.beat,
            ..UpHeader::default()
        };
        let Some(prediction) = &mut self.prediction else {
            return header.wire(writer);
        };
        let simulation = &mut prediction.simulation;
        header.epoch = self.possession.epoch;
        header.commands_before = simulation.commands_confirmed;
        header.wire(writer)?;

        let repeated_for = self.uplink.interval * INPUT_REPEATS;
        let oldest = self.beat - simulation.timeline.beats(repeated_for);
        for input in self.uplink.inputs.iter_mut().rev() {
            writer.flag(&mut true)?;
            input.wire(writer, self.beat)?;
            if input.beat <= oldest || writer.position() / 8 > INPUT_ROOM - MAX_GAME_INPUT_BYTES {
                break;
            }
        }
        writer.flag(&mut false)?;
        for stamped in &mut simulation.pending {
            let mut size = Measurer::new();
            stamped.wire(&mut size, &self.rules, self.beat)?;
            if writer.position() + size.position() + 2 > MAX_PACKET_BYTES * 8 {
                break;
            }
            writer.flag(&mut true)?;
            stamped.wire(writer, &self.rules, self.beat)?;
        }
        writer.flag(&mut false)
    }
}
