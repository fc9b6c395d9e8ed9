//! The packets that go to the server.

use std::collections::VecDeque;
use std::time::Duration;

use spellwire::{Command, Rules};
use spellwire_wire::{Archive, Measurer, Reader, Wire, WireError, Writer};

use super::{Client, ClientStatus, CommandError};
use crate::bucket::Bucket;
use crate::limits::{MAX_COMMANDS_PER_SECOND, MAX_GAME_INPUT_BYTES, MAX_PACKET_BYTES};
use crate::protocol::{self, Ack, Hello, Input, Low, Order, PacketKind, UpHeader};
use crate::{ClientConfig, PROTOCOL_VERSION, codec};

/// How often a goodbye is sent, since any one may be lost.
const GOODBYES: u32 = 3;
/// In how many packets each change of input is sent. The latest is in every one.
const INPUT_REPEATS: u32 = 4;
/// The most bytes of a packet that inputs take, which leaves room for the longest command.
const INPUT_ROOM: usize = 256;

#[derive(Debug)]
pub(super) struct Sender {
    interval: Duration,
    due: Duration,
    loaded: bool,
    goodbyes: u32,
    command_limit: Bucket,
    /// Each change of input, oldest first.
    pub inputs: VecDeque<Input>,
    packet: Vec<u8>,
}

impl Sender {
    pub fn new(now: Duration, config: &ClientConfig) -> Self {
        let commands = MAX_COMMANDS_PER_SECOND.into();
        Self {
            interval: Duration::from_secs(1) / config.send_rate,
            due: now,
            loaded: !config.manual_loading,
            goodbyes: 0,
            command_limit: Bucket::new(now, commands, commands),
            inputs: VecDeque::new(),
            packet: Vec::new(),
        }
    }

    pub fn say_goodbye(&mut self, wanted: bool) {
        self.goodbyes = if wanted { GOODBYES } else { 0 };
    }

    /// The command as the server will read it, if it may be sent.
    pub fn admit(
        &mut self,
        now: Duration,
        rules: &Rules,
        mut command: Command,
    ) -> Result<Command, CommandError> {
        let mut bytes = Vec::new();
        let mut read = Order::default().command;
        codec::command(&mut Writer::new(&mut bytes), rules, &mut command)?;
        codec::command(&mut Reader::new(&bytes), rules, &mut read)?;
        if self.command_limit.take(now) {
            Ok(read)
        } else {
            Err(CommandError::TooFast)
        }
    }

    /// Keeps the send rate on average, whatever the frame rate.
    fn is_due(&mut self, now: Duration) -> bool {
        let due = now + self.interval / 8 >= self.due;
        if due {
            self.due = (self.due + self.interval).max(now + self.interval / 2);
        }
        due
    }
}

impl Client {
    /// The packet to send at `now`, if the send rate makes one due. Call it every frame.
    pub fn poll_packet(&mut self, now: Duration) -> Option<&[u8]> {
        self.note_time(now);
        let mut packet = std::mem::take(&mut self.sender.packet);
        packet.clear();
        let sent_ms = Low::of(self.now.as_millis() as i64);
        let written = match (&self.status, self.arrivals.ack()) {
            (ClientStatus::Disconnected(_), _) => {
                self.sender.goodbyes = self.sender.goodbyes.checked_sub(1)?;
                protocol::write(&mut packet, PacketKind::Goodbye, |_| Ok(()))
            }
            _ if !self.sender.is_due(now) => Ok(()),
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
        self.sender.packet = packet;
        Some(self.sender.packet.as_slice()).filter(|packet| !packet.is_empty())
    }

    /// Tells the server that this client has loaded, which releases its task.
    /// See [`ClientConfig::with_manual_loading`].
    pub fn finish_loading(&mut self) {
        self.sender.loaded = true;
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
            loaded: self.sender.loaded && is_in_step,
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

        let repeated_for = self.sender.interval * INPUT_REPEATS;
        let oldest = self.beat - simulation.timeline.beats(repeated_for);
        for input in self.sender.inputs.iter_mut().rev() {
            writer.flag(&mut true)?;
            input.wire(writer, self.beat)?;
            if input.beat <= oldest || writer.position() / 8 > INPUT_ROOM - MAX_GAME_INPUT_BYTES {
                break;
            }
        }
        writer.flag(&mut false)?;
        for order in &mut simulation.pending {
            let mut size = Measurer::new();
            order.wire(&mut size, &self.rules, self.beat)?;
            if writer.position() + size.position() + 2 > MAX_PACKET_BYTES * 8 {
                break;
            }
            writer.flag(&mut true)?;
            order.wire(writer, &self.rules, self.beat)?;
        }
        writer.flag(&mut false)
    }
}
