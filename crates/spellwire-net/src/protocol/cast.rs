//! The message that tells observers of a cast.

use spellwire_wire::{Archive, Wire, WireError};

const STARTED: u64 = 0x01;
const CONSUMABLE: u64 = 0x02;

/// A character began or ended a cast. The layout is that of FishMMO's cast broadcast.
///
/// Neither the name nor the duration travels: the receiver looks them up by reference.
///
/// ```
/// use spellwire_net::CastBroadcast;
/// use spellwire_wire::Wire;
///
/// let bytes = CastBroadcast::start(9, 4242, 123_456).to_bytes()?;
/// assert_eq!(bytes, [0x01, 0x12, 0xa4, 0x42, 0xc0, 0xc4, 0x07]);
/// assert_eq!(CastBroadcast::from_bytes(&[0x00, 0x12, 0xa4, 0x42])?, CastBroadcast::stop(9, 4242));
/// # Ok::<(), spellwire_wire::WireError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CastBroadcast {
    /// True for a start, false for a stop.
    pub started: bool,
    /// Who casts. Spellwire's server sends the caster's package-map index.
    pub caster: i32,
    /// What is cast; 0 stands for anything. Spellwire's server sends the ability's index plus one.
    pub reference: i64,
    /// The server tick on which the cast began, or 0 if unknown. A stop does not carry it.
    pub tick: u32,
    /// Whether an item is being used. A stop does not carry it.
    pub consumable: bool,
}

impl CastBroadcast {
    /// The start of a cast that is not the use of an item.
    pub fn start(caster: i32, reference: i64, tick: u32) -> Self {
        Self {
            started: true,
            caster,
            reference,
            tick,
            consumable: false,
        }
    }

    /// The end of a cast, however it came.
    pub fn stop(caster: i32, reference: i64) -> Self {
        Self {
            caster,
            reference,
            ..Self::default()
        }
    }

    /// The same message, for the use of an item or not.
    #[must_use]
    pub fn with_consumable(self, consumable: bool) -> Self {
        Self { consumable, ..self }
    }
}

impl Wire for CastBroadcast {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        let mut header = match (self.started, self.consumable) {
            (true, true) => STARTED | CONSUMABLE,
            (true, false) => STARTED,
            (false, _) => 0,
        };
        archive.bits(&mut header, 8)?;
        if header == CONSUMABLE || header > STARTED | CONSUMABLE {
            return Err(WireError::Invalid("a cast's header must be 00, 01 or 03"));
        }
        if A::READING {
            *self = Self::default().with_consumable(header & CONSUMABLE != 0);
            self.started = header & STARTED != 0;
        }
        archive.signed(&mut self.caster)?;
        archive.signed(&mut self.reference)?;
        if self.started {
            archive.varint(&mut self.tick)?;
        }
        Ok(())
    }
}
