//! The packets that go to the server.

use std::time::Duration;

use spellwire::Rules;
use spellwire_wire::{Archive, Measurer, Wire, WireError, Writer};

use super::{Client, ClientStatus};
use crate::PROTOCOL_VERSION;
use crate::limits::{MAX_CLIENT_MESSAGE_BYTES, MAX_GAME_INPUT_BYTES, MAX_PACKET_BYTES};
use crate::protocol::walk::Walk;
use crate::protocol::{self, Ack, Beat, Hello, Low, PacketKind, StampedCommand, UpHeader};

/// In how many packets each change of input is sent. The latest is in every one.
const INPUT_REPEATS: u32 = 4;
/// The most bytes of a packet that walks and inputs take, which leaves room for the longest command or message.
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
        header.messages_before = (!self.messages.pending.is_empty()).then_some(self.messages.taken);
        let Some(prediction) = &mut self.prediction else {
            header.wire(writer)?;
            return self.write_requests(writer);
        };
        header.epoch = self.possession.epoch;
        header.commands_before = prediction.simulation.commands_confirmed;
        header.wire(writer)?;
        if self.rules.has_movement() {
            Walk::wire_all(writer, &mut prediction.walks_to_send(), &header)?;
        }

        let repeated_for = self.uplink.interval * INPUT_REPEATS;
        let oldest = self.beat - prediction.simulation.timeline.beats(repeated_for);
        for input in self.uplink.inputs.iter_mut().rev() {
            writer.flag(&mut true)?;
            input.wire(writer, self.beat)?;
            if input.beat <= oldest || writer.position() / 8 > INPUT_ROOM - MAX_GAME_INPUT_BYTES {
                break;
            }
        }
        writer.flag(&mut false)?;
        self.write_requests(writer)
    }

    /// The pending commands and messages in the order of their making, as far as they fit.
    fn write_requests(&mut self, writer: &mut Writer<'_>) -> Result<(), WireError> {
        let is_mixed = !self.messages.pending.is_empty();
        let mut messages = self.messages.pending.iter_mut().peekable();
        let simulation = self.prediction.as_mut().map(|it| &mut it.simulation);
        let mut position = simulation
            .as_ref()
            .map_or(0, |it| it.commands_confirmed.into());
        let mut commands = simulation.into_iter().flat_map(|it| &mut it.pending);
        loop {
            let message = messages.next_if(|it| it.commands_before <= position);
            position += u64::from(message.is_none());
            let message = message.map(|it| Request::Message(&mut it.bytes));
            let Some(mut request) = message.or_else(|| commands.next().map(Request::Command))
            else {
                break;
            };
            let mut size = Measurer::new();
            request.wire(&mut size, &self.rules, self.beat)?;
            if writer.position() + size.position() + 3 > MAX_PACKET_BYTES * 8 {
                break;
            }
            writer.flag(&mut true)?;
            if is_mixed {
                writer.flag(&mut matches!(request, Request::Message(_)))?;
            }
            request.wire(writer, &self.rules, self.beat)?;
        }
        writer.flag(&mut false)
    }
}

enum Request<'a> {
    Command(&'a mut StampedCommand),
    Message(&'a mut Vec<u8>),
}

impl Request<'_> {
    fn wire(
        &mut self,
        archive: &mut impl Archive,
        rules: &Rules,
        now: Beat,
    ) -> Result<(), WireError> {
        match self {
            Self::Command(stamped) => stamped.wire(archive, rules, now),
            Self::Message(bytes) => archive.bytes(bytes, MAX_CLIENT_MESSAGE_BYTES),
        }
    }
}
