//! What a server sends.

use smallvec::SmallVec;
use spellwire::Rules;
use spellwire_wire::{Archive, NetIndex, Wire, WireError};

use super::{Beat, Low};
use crate::limits::{MAX_GAME_STATE_BYTES, MAX_PACKET_BYTES};
use crate::protocol::field::Field;
use crate::protocol::sighting::Sighting;

/// The start of a server's data packet. The segments' bytes follow, then [`Update`]s to the end.
#[derive(Debug, Default)]
pub(crate) struct DownHeader {
    pub sequence: Low<16>,
    pub stamp: Stamp,
    pub echo: Option<Echo>,
    /// How much of the log must be read before the updates mean what they say.
    pub after_log: Option<i64>,
    /// The game state of the client's own actor.
    pub game_state: Vec<u8>,
    pub segments: SmallVec<[Segment; DownHeader::MAX_SEGMENTS]>,
}

impl DownHeader {
    pub const MAX_SEGMENTS: usize = 4;
    /// The most that a header takes, apart from the game state's own bytes.
    pub const MAX_BYTES: usize = 64;
}

impl Wire for DownHeader {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        self.sequence.wire(archive)?;
        self.stamp.wire(archive)?;
        archive.masked(|fields| {
            fields.option(&mut self.echo, |a, echo| echo.wire(a))?;
            fields.option(&mut self.after_log, A::signed)?;
            fields.unless_default(&mut self.game_state, |a, s| {
                a.bytes(s, MAX_GAME_STATE_BYTES)
            })
        })?;
        for index in 0..Self::MAX_SEGMENTS {
            let mut more = index < self.segments.len();
            archive.flag(&mut more)?;
            if !more {
                break;
            }
            if A::READING {
                self.segments.push(Segment::default());
            }
            self.segments[index].offset.wire(archive)?;
            archive.length(&mut self.segments[index].length, MAX_PACKET_BYTES)?;
        }
        archive.align()
    }
}

/// The beat whose end a packet describes: whole until the client has acknowledged a packet.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stamp {
    Short(Low<17>),
    Whole(Beat),
}

impl Default for Stamp {
    fn default() -> Self {
        Self::Whole(0)
    }
}

impl Wire for Stamp {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        crate::protocol::codec::variant(
            archive,
            self,
            &[Self::Short(Low::default()), Self::Whole(0)],
            2,
        )?;
        match self {
            Self::Short(low) => low.wire(archive),
            Self::Whole(beat) => super::beat(archive, beat),
        }
    }
}

/// When one of the client's packets arrived.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Echo {
    pub sent_ms: Low<16>,
    pub held_ms: u16,
    pub held_beats: u32,
}

impl Wire for Echo {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        self.sent_ms.wire(archive)?;
        archive.small(&mut self.held_ms)?;
        archive.small(&mut self.held_beats)
    }
}

/// Where a stretch of the log belongs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Segment {
    pub offset: Low<20>,
    pub length: usize,
}

/// The present value of one field of an actor in view.
#[derive(Debug, Default)]
pub(crate) struct Update {
    pub index: NetIndex,
    pub field: Field,
    pub value: f64,
    /// In place of `value`, for [`Field::GameState`].
    pub bytes: Vec<u8>,
    /// In place of `value`, for [`Field::Sighting`].
    pub sighting: Sighting,
}

impl Update {
    /// The most that one takes.
    pub const MAX_BYTES: usize = MAX_GAME_STATE_BYTES + 16;

    pub fn wire<A: Archive>(&mut self, archive: &mut A, rules: &Rules) -> Result<(), WireError> {
        self.index.wire(archive)?;
        self.field.wire(archive, rules, &mut self.value)?;
        if self.field == Field::GameState {
            archive.bytes(&mut self.bytes, MAX_GAME_STATE_BYTES)?;
        } else if self.field == Field::Sighting {
            if !rules.has_movement() {
                return Err(WireError::Invalid(
                    "a position came under rules without movement",
                ));
            }
            self.sighting.wire(archive, rules.up())?;
        }
        archive.align()
    }
}
