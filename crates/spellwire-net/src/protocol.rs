//! The layout of packets and of the log's records. `docs/protocol.md` describes the same in words.

mod cast;
pub(crate) mod codec;
mod compass;
mod down;
pub(crate) mod field;
pub(crate) mod log;
pub(crate) mod progress;
mod reason;
mod record;
mod sequence;
pub(crate) mod sighting;
pub(crate) mod timeline;
mod up;
pub(crate) mod walk;

pub use cast::CastBroadcast;
pub use codec::ContextCodec;
pub(crate) use down::{DownHeader, Echo, Segment, Stamp, Update};
pub use reason::DisconnectReason;
pub use record::TaskInfo;
pub(crate) use record::{
    Cast, Member, OwnEvent, Owner, Possess, RecordKind, RuleFiles, SharedEvent, ShotStop, Welcome,
};
pub(crate) use sequence::{Ack, Arrivals, Low};
use spellwire_wire::{Archive, Reader, Wire, WireError, Writer};
pub(crate) use up::{Hello, Input, StampedCommand, UpHeader};

use crate::limits::{MAX_PACKET_BYTES, MAX_RECORD_BYTES};

/// The version of the protocol. Both ends must have the same.
pub const PROTOCOL_VERSION: u16 = 2;

/// A tick on the server's clock. It is the world's tick, except during a countdown, when it comes
/// before the world's first and may be negative.
pub(crate) type Beat = i64;

/// No beat lies further from zero, so sums of beats cannot overflow.
pub(crate) const MAX_BEAT: Beat = 1 << 48;

pub(crate) fn beat<A: Archive>(archive: &mut A, beat: &mut Beat) -> Result<(), WireError> {
    archive.signed(beat)?;
    if !(-MAX_BEAT..=MAX_BEAT).contains(beat) {
        Err(WireError::OutOfRange)
    } else {
        Ok(())
    }
}

/// The first two bits of every packet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PacketKind {
    #[default]
    Data,
    Hello,
    Goodbye,
}

impl Wire for PacketKind {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        crate::protocol::codec::variant(archive, self, &[Self::Data, Self::Hello, Self::Goodbye], 4)
    }
}

/// A packet's kind, and a reader of the rest.
pub(crate) fn open(packet: &[u8]) -> Result<(PacketKind, Reader<'_>), WireError> {
    if packet.len() > MAX_PACKET_BYTES {
        return Err(WireError::TooLong {
            length: packet.len() as u64,
            limit: MAX_PACKET_BYTES,
        });
    }
    let mut reader = Reader::new(packet);
    Ok((read(&mut reader)?, reader))
}

/// Reads a value of its own routine.
pub(crate) fn read<T: Wire + Default>(archive: &mut impl Archive) -> Result<T, WireError> {
    let mut value = T::default();
    value.wire(archive).map(|()| value)
}

/// Appends a packet's or a record's `kind` and what `body` writes, or nothing if that fails.
pub(crate) fn write(
    bytes: &mut Vec<u8>,
    mut kind: impl Wire,
    body: impl FnOnce(&mut Writer<'_>) -> Result<(), WireError>,
) -> Result<(), WireError> {
    let start = bytes.len();
    let mut writer = Writer::new(bytes);
    let outcome = kind.wire(&mut writer).and_then(|()| body(&mut writer));
    outcome.inspect_err(|_| bytes.truncate(start))
}

/// Appends a record that may span many packets. A long one goes behind its length, so that the
/// client does not try to read it again with each of them.
pub(crate) fn write_long(
    bytes: &mut Vec<u8>,
    kind: RecordKind,
    body: impl FnOnce(&mut Writer<'_>) -> Result<(), WireError>,
) -> Result<(), WireError> {
    let start = bytes.len();
    write(bytes, kind, body)?;
    if bytes.len() - start > MAX_PACKET_BYTES {
        bind(bytes, start)?;
    }
    Ok(())
}

/// Puts the records from `start` on behind their length, so that the client reads them together.
pub(crate) fn bind(bytes: &mut Vec<u8>, start: usize) -> Result<(), WireError> {
    let records = bytes.split_off(start);
    write(bytes, RecordKind::Long, |w| {
        w.length(&mut records.len(), MAX_RECORD_BYTES)
    })?;
    bytes.extend(records);
    Ok(())
}
