//! Counters of which only the low bits travel, and the acknowledgement of packets.

use spellwire_wire::{Archive, WireError};

/// The low `BITS` bits of a counter that never wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Low<const BITS: u32>(u64);

impl<const BITS: u32> Low<BITS> {
    pub fn of(counter: i64) -> Self {
        Self(counter.cast_unsigned() & ((1 << BITS) - 1))
    }

    /// The counter with these low bits that is closest to `near`.
    pub fn expand(self, near: i64) -> i64 {
        let unused = i64::BITS - BITS;
        near.wrapping_add(self.0.cast_signed().wrapping_sub(near) << unused >> unused)
    }

    pub fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        archive.bits(&mut self.0, BITS)
    }
}

/// Which of the server's latest packets a client has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ack {
    pub newest: Low<16>,
    /// Bit `n` stands for the packet `n` before the newest.
    pub received: u64,
}

impl Ack {
    const WIDTH: u32 = 40;

    fn age(&self, sequence: Low<16>) -> i64 {
        let newest = self.newest.expand(0);
        newest - sequence.expand(newest)
    }

    /// Whether the packet `age` before the newest has arrived.
    pub fn has(&self, age: i64) -> bool {
        (0..Self::WIDTH.into()).contains(&age) && self.received >> age & 1 == 1
    }

    pub fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        self.newest.wire(archive)?;
        archive.bits(&mut self.received, Self::WIDTH)
    }
}

/// The client's record of arrivals.
#[derive(Debug, Default)]
pub(crate) struct Arrivals {
    ack: Option<Ack>,
}

impl Arrivals {
    pub fn ack(&self) -> Option<Ack> {
        self.ack
    }

    /// False for a duplicate, and for a packet that is too old to tell.
    pub fn is_new(&self, sequence: Low<16>) -> bool {
        self.ack
            .is_none_or(|ack| ack.age(sequence) < Ack::WIDTH.into() && !ack.has(ack.age(sequence)))
    }

    /// Notes a packet that is new.
    pub fn accept(&mut self, sequence: Low<16>) {
        let ack = self.reach(sequence);
        ack.received |= 1 << ack.age(sequence);
    }

    /// Notes a new packet that could not be kept. The server takes it for lost, and still learns
    /// which earlier ones were.
    pub fn turn_away(&mut self, sequence: Low<16>) {
        self.reach(sequence);
    }

    fn reach(&mut self, sequence: Low<16>) -> &mut Ack {
        let ack = self.ack.get_or_insert(Ack {
            newest: sequence,
            received: 0,
        });
        let age = ack.age(sequence);
        if age < 0 {
            ack.newest = sequence;
            ack.received = ack.received.unbounded_shl(-age as u32) & ((1 << Ack::WIDTH) - 1);
        }
        ack
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packet_that_is_turned_away_still_shows_what_was_lost_before_it() {
        let mut arrivals = Arrivals::default();
        arrivals.accept(Low::of(10));
        arrivals.turn_away(Low::of(12));
        let ack = arrivals.ack().unwrap();
        assert_eq!(ack.newest, Low::of(12));
        assert_eq!([0, 1, 2].map(|age| ack.has(age)), [false, false, true]);
        assert!(arrivals.is_new(Low::of(12)));
    }

    #[test]
    fn low_bits_expand_across_the_wrap() {
        for near in [-3, 0, 65_535, 65_536, 1 << 40] {
            for distance in [-32_768, -1, 0, 1, 32_767] {
                assert_eq!(Low::<16>::of(near + distance).expand(near), near + distance);
            }
        }
    }

    #[test]
    fn each_packet_is_accepted_once_in_any_order() {
        let mut arrivals = Arrivals::default();
        let sequences = [65_534, 65_537, 65_535, 65_537, 65_534, 65_400];
        let accepted = sequences.map(Low::of).map(|sequence| {
            arrivals
                .is_new(sequence)
                .then(|| arrivals.accept(sequence))
                .is_some()
        });
        assert_eq!(accepted, [true, true, true, false, false, false]);
        assert_eq!(
            arrivals.ack(),
            Some(Ack {
                newest: Low::of(1),
                received: 0b1101
            })
        );
    }
}
