//! The packets that go to the server.

use std::collections::VecDeque;
use std::time::Duration;

use spellwire::{Command, Rules, Tick};
use spellwire_wire::{Archive, Measurer, Reader, Wire, WireError, Writer};

use super::{Client, ClientStatus, CommandError, GameInputError};
use crate::bucket::Bucket;
use crate::limits::{MAX_COMMANDS_PER_SECOND, MAX_GAME_INPUT_BYTES, MAX_PACKET_BYTES};
use crate::protocol::{self, Ack, Beat, Hello, Input, Low, Order, PacketKind, UpHeader};
use crate::{ClientConfig, PROTOCOL_VERSION, codec};

/// How often a goodbye is sent, since any one may be lost.
const GOODBYES: u32 = 3;
/// In how many packets each change of input is sent. The latest is in every one.
const INPUT_REPEATS: u32 = 4;
/// The most bytes of a packet that inputs take, which leaves room for the longest command.
const INPUT_ROOM: usize = 256;
/// How many changes of input are kept for [`Client::game_input_at`].
const INPUTS_KEPT: usize = 1024;

#[derive(Debug)]
pub(super) struct Sender {
    interval: Duration,
    due: Duration,
    loaded: bool,
    goodbyes: u32,
    command_limit: Bucket,
    /// Each change of input, oldest first.
    inputs: VecDeque<Input>,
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
        let (mut bytes, mut read) = (Vec::new(), Order::default().command);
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

    /// Sets the game's own input, such as the keys that are held, from the predicted tick on. The
    /// server has it on the same tick in [`Server::game_input`](crate::Server::game_input), unless it is lost
    /// several times over.
    ///
    /// # Errors
    ///
    /// If it is over [`MAX_GAME_INPUT_BYTES`].
    pub fn set_game_input(&mut self, input: &[u8]) -> Result<(), GameInputError> {
        if input.len() > MAX_GAME_INPUT_BYTES {
            return Err(GameInputError::TooLong(input.len()));
        }
        let inputs = &mut self.sender.inputs;
        if inputs.back().map_or(&[][..], |last| &last.bytes) != input {
            inputs.pop_back_if(|last| last.beat == self.beat);
            inputs.drain(..(inputs.len() + 1).saturating_sub(INPUTS_KEPT));
            inputs.push_back(Input {
                beat: self.beat,
                bytes: input.into(),
            });
        }
        Ok(())
    }

    /// The input that held on a recent tick, for the game to replay its own movement with.
    pub fn game_input_at(&self, tick: Tick) -> &[u8] {
        let inputs = &self.sender.inputs;
        let later = inputs.partition_point(|input| self.tick_of(input.beat) <= tick);
        later
            .checked_sub(1)
            .map_or(&[], |position| &inputs[position].bytes)
    }

    fn write_data(
        &mut self,
        writer: &mut Writer<'_>,
        sent_ms: Low<16>,
        ack: Ack,
    ) -> Result<(), WireError> {
        let simulation = self
            .prediction
            .as_mut()
            .map(|prediction| &mut prediction.simulation);
        UpHeader {
            sent_ms,
            ack,
            loaded: self.sender.loaded
                && self.status == ClientStatus::Connected
                && self.replicas.has_roster,
            epoch: simulation.as_ref().map_or(0, |_| self.possession.epoch),
            beat: self.beat,
            commands_before: simulation
                .as_ref()
                .map_or(0, |simulation| simulation.commands_run),
        }
        .wire(writer)?;
        let Some(simulation) = simulation else {
            return Ok(());
        };

        let oldest: Beat = self.beat
            - simulation
                .timeline
                .beats(self.sender.interval * INPUT_REPEATS);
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
