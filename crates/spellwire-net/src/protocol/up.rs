//! What a client sends.

use spellwire::{AbilityId, Action, Command, Rules};
use spellwire_wire::{Archive, Wire, WireError};

use super::{Ack, Beat, Low, PROTOCOL_VERSION};
use crate::limits::MAX_GAME_INPUT_BYTES;
use crate::protocol::codec::{self, Dense};

/// The request to join, repeated until it is answered.
#[derive(Debug, Default)]
pub(crate) struct Hello {
    /// It comes first in every version, and nothing after another version's is read.
    pub version: u16,
    pub rules: u64,
    pub sent_ms: Low<16>,
}

impl Wire for Hello {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        archive.align()?;
        archive.varint(&mut self.version)?;
        if self.version == PROTOCOL_VERSION {
            archive.bits(&mut self.rules, 64)?;
            self.sent_ms.wire(archive)?;
        }
        Ok(())
    }
}

/// The start of a client's data packet. Its walks follow if the rules have movement, then [`Input`]s, then [`StampedCommand`]s and messages, each
/// behind a set bit, and each list ends with a clear one.
#[derive(Debug, Default)]
pub(crate) struct UpHeader {
    /// The client's own clock, to be echoed.
    pub sent_ms: Low<16>,
    pub ack: Ack,
    pub loaded: bool,
    /// Which possession, under which rules, the inputs and commands belong to. 0 before the first.
    pub epoch: u32,
    /// The beat that the client is predicting.
    pub beat: Beat,
    /// How many commands came before the first in this packet.
    pub commands_before: u32,
    /// How many messages did. Only if this is present does each command or message say which it is.
    pub messages_before: Option<u64>,
}

impl Wire for UpHeader {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        self.sent_ms.wire(archive)?;
        self.ack.wire(archive)?;
        archive.flag(&mut self.loaded)?;
        archive.small(&mut self.epoch)?;
        super::beat(archive, &mut self.beat)?;
        archive.varint(&mut self.commands_before)?;
        archive.option(&mut self.messages_before, A::varint)
    }
}

/// The game's own input, which holds from its beat until the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    pub beat: Beat,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn wire<A: Archive>(&mut self, archive: &mut A, now: Beat) -> Result<(), WireError> {
        age(archive, &mut self.beat, now)?;
        archive.bytes(&mut self.bytes, MAX_GAME_INPUT_BYTES)
    }
}

/// A command, and the beat on which it is to run.
#[derive(Clone, Debug)]
pub(crate) struct StampedCommand {
    pub beat: Beat,
    pub command: Command,
}

impl Default for StampedCommand {
    fn default() -> Self {
        Self {
            beat: 0,
            command: Command::new(AbilityId::FIRST, Action::Press),
        }
    }
}

impl StampedCommand {
    pub fn wire<A: Archive>(
        &mut self,
        archive: &mut A,
        rules: &Rules,
        now: Beat,
    ) -> Result<(), WireError> {
        age(archive, &mut self.beat, now)?;
        codec::command(archive, rules, &mut self.command)
    }
}

/// A beat, as how long before the header's it is.
pub(super) fn age<A: Archive>(
    archive: &mut A,
    beat: &mut Beat,
    now: Beat,
) -> Result<(), WireError> {
    let mut age = u32::try_from(now - *beat).unwrap_or(u32::MAX);
    archive.small(&mut age)?;
    *beat = now - Beat::from(age);
    Ok(())
}
