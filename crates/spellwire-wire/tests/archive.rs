//! Archives, masks and package maps, through the public API.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spellwire_wire::{Archive, NetIndex, PackageMap, Reader, Wire, WireError, Writer};

/// A message with every operation in it.
#[derive(Clone, Debug, Default, PartialEq)]
struct Sample {
    wide: u64,
    tiny: u32,
    signed: i64,
    name: String,
    real: Option<f64>,
    items: Vec<u16>,
    flags: Vec<bool>,
}

impl Wire for Sample {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        archive.small(&mut self.tiny)?;
        archive.bits(&mut self.wide, 64)?;
        archive.signed(&mut self.signed)?;
        archive.text(&mut self.name, 200)?;
        self.flags.resize(40, false);
        archive.masked(|fields| {
            fields.option(&mut self.real, A::number)?;
            fields.unless_default(&mut self.items, |a, items| a.list(items, 9, A::varint))?;
            self.flags.iter_mut().try_for_each(|flag| fields.flag(flag))
        })
    }
}

fn samples() -> impl Strategy<Value = Sample> {
    let items = prop::collection::vec(any::<u16>(), 0..9);
    let flags = prop::collection::vec(any::<bool>(), 40);
    (
        any::<(u64, u32, i64, Option<f64>)>(),
        ".{0,20}",
        items,
        flags,
    )
        .prop_map(|((wide, tiny, signed, real), name, items, flags)| Sample {
            wide,
            tiny,
            signed,
            name,
            real,
            items,
            flags,
        })
}

fn written(routine: impl FnOnce(&mut Writer<'_>) -> Result<(), WireError>) -> Vec<u8> {
    let mut bytes = Vec::new();
    routine(&mut Writer::new(&mut bytes)).unwrap();
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn one_routine_writes_reads_and_measures_alike(mut sample in samples()) {
        let original = sample.clone();
        let bytes = sample.to_bytes().unwrap();
        prop_assert_eq!(&sample, &original);
        prop_assert_eq!(sample.measure().unwrap().div_ceil(8), bytes.len());
        prop_assert_eq!(Sample::from_bytes(&bytes), Ok(original));
    }

    #[test]
    fn every_cut_is_an_error(mut sample in samples()) {
        let bytes = sample.to_bytes().unwrap();
        for length in 0..bytes.len() {
            prop_assert_eq!(Sample::from_bytes(&bytes[..length]), Err(WireError::Truncated));
        }
    }

    #[test]
    fn whatever_reads_from_damaged_bytes_can_be_written(mut sample in samples(), bit: usize) {
        let mut bytes = sample.to_bytes().unwrap();
        let bit = bit % (bytes.len() * 8);
        bytes[bit / 8] ^= 1 << (bit % 8);
        if let Ok(mut read) = Sample::from_bytes(&bytes) {
            prop_assert!(read.to_bytes().is_ok());
        }
    }

    #[test]
    fn numbers_come_back_bit_for_bit(bits: u64, cents: i32) {
        let odd = [-0.0, f64::INFINITY, f64::NAN, f64::MAX, 0.1 + 0.2];
        for value in odd.into_iter().chain([f64::from_bits(bits), f64::from(cents) / 100.0]) {
            let mut read = 0.0;
            Reader::new(&written(|w| w.number(&mut { value }))).number(&mut read).unwrap();
            prop_assert_eq!(read.to_bits(), value.to_bits());
        }
    }

    #[test]
    fn vectors_come_back_within_half_a_step(value in prop::array::uniform3(-1e9..1e9)) {
        let mut read = [0.0; 3];
        let bytes = written(|w| w.vector(&mut { value }, 0.25));
        Reader::new(&bytes).vector(&mut read, 0.25).unwrap();
        prop_assert!(read.iter().zip(value).all(|(read, sent)| (read - sent).abs() <= 0.125));
    }
}

#[test]
fn bits_fill_each_byte_from_its_lowest_bit() {
    let bytes = written(|w| {
        w.flag(&mut true)?;
        w.below(&mut 5, 8)?;
        w.varint(&mut 300u32)
    });
    assert_eq!(bytes, [0xcb, 0x2a, 0x00]);
}

#[test]
fn tenths_read_back_as_they_are_written_in_decimal() {
    let mut read = 0.0;
    Reader::new(&written(|w| w.quantized(&mut 0.31, 0.1)))
        .quantized(&mut read, 0.1)
        .unwrap();
    assert_eq!(read, 0.3);
}

#[test]
fn a_value_outside_its_field_is_refused_in_both_directions() {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes);
    assert_eq!(writer.below(&mut 6, 6), Err(WireError::OutOfRange));
    assert_eq!(writer.bits(&mut 8, 3), Err(WireError::OutOfRange));
    assert_eq!(
        writer.vector(&mut [f64::NAN; 3], 1.0),
        Err(WireError::OutOfRange)
    );
    assert_eq!(
        Reader::new(&[7]).below(&mut 0, 6),
        Err(WireError::OutOfRange)
    );
    assert_eq!(
        Reader::new(&[0x80, 0x02]).varint(&mut 0u8),
        Err(WireError::OutOfRange)
    );
    assert_eq!(
        Reader::new(&[0xff; 11]).varint(&mut 0u64),
        Err(WireError::OutOfRange)
    );
}

#[test]
fn a_length_over_the_limit_names_both() {
    let bytes = written(|w| w.length(&mut 50, 50));
    let outcome = Reader::new(&bytes).bytes(&mut Vec::new(), 10);
    assert_eq!(
        outcome,
        Err(WireError::TooLong {
            length: 50,
            limit: 10
        })
    );
}

#[test]
fn bytes_after_the_last_field_are_refused() {
    assert_eq!(NetIndex::from_bytes(&[1, 0]), Err(WireError::Trailing));
}

#[test]
fn the_mask_grows_with_the_list_of_fields() {
    for count in [1, 19, 20, 65, 300] {
        let last_set = |w: &mut Writer<'_>| {
            w.masked(|fields| (1..=count).try_for_each(|n| fields.flag(&mut (n == count))))?;
            assert_eq!(w.position(), count);
            Ok(())
        };
        assert_eq!(written(last_set).last(), Some(&(1 << ((count - 1) % 8))));
    }
}

#[test]
fn a_released_index_is_used_again_and_forgets_its_old_key() {
    let mut map = PackageMap::new();
    assert_eq!(["a", "b", "c"].map(|key| map.assign(key).0), [0, 1, 2]);
    assert_eq!(map.release(&"b"), Some(NetIndex(1)));
    assert_eq!(map.key(NetIndex(1)), None);
    assert_eq!([map.assign("d").0, map.assign("e").0], [1, 3]);
    map.bind(NetIndex(0), "f");
    assert_eq!((map.index(&"a"), map.key(NetIndex(0))), (None, Some(&"f")));
    assert_eq!(map.len(), 4);
}
