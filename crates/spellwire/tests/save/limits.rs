//! Files that are small, but would take much memory or time.

use spellwire::record::Replay;
use spellwire::save::{MAX_BYTES, Save};
use spellwire::{ActorSpec, Rules, Seed, World};

use crate::files::{content, resealed, saved_world};
use crate::record::{frame, replayed, reseal};
use crate::rules;

const TOO_MUCH_MEMORY: &str =
    "too large: the memory that its content takes is over the limit of 256 MiB";
const TOO_MUCH_GROWTH: &str =
    "the save is too large: what loading it would add is over the limit of 128 MiB";

/// A list of equal items, as version 1 stores it.
fn list(len: usize, item: &[u8]) -> Vec<u8> {
    [postcard::to_allocvec(&len).unwrap(), item.repeat(len)].concat()
}

/// The same in version 2.
fn array(len: u32, item: &[u8]) -> Vec<u8> {
    [&[0xdd][..], &len.to_be_bytes(), &item.repeat(len as usize)].concat()
}

fn with_attributes(count: usize, prefix: &str) -> Rules {
    rules(&String::from_iter(
        (0..count).map(|i| format!("attributes.{prefix}{i} = 1\n")),
    ))
}

fn crowd(rules: Rules, actors: usize) -> World {
    let mut world = World::new(rules, Seed(1));
    (0..actors).for_each(|_| _ = world.spawn(ActorSpec::new()).unwrap());
    world
}

#[test]
fn a_save_past_the_limit_on_bytes_is_refused() {
    let mut bytes = vec![0; MAX_BYTES + 1];
    bytes[..9].copy_from_slice(b"SPWWORLD\x01");
    assert_eq!(
        Save::from_bytes(&bytes).unwrap_err().to_string(),
        "the save is too large: its size is over the limit of 128 MiB"
    );
}

#[test]
fn a_save_that_would_swell_as_it_is_read_is_refused() {
    let empty_labels = list(5_000_000, &[0, 0]);
    let bytes = resealed([b"SPWWORLD\x01\x00", &empty_labels[..], &[0; 8]].concat());
    let error = Save::from_bytes(&bytes).unwrap_err().to_string();
    assert!(error.ends_with(TOO_MUCH_MEMORY), "{error}");
}

#[test]
fn a_packed_save_that_would_swell_is_refused() {
    let empty_names = [&b"\x81\xabphase_names"[..], &array(5_000_000, b"\xa0")].concat();
    let error = Save::from_bytes(&saved_world(&empty_names)).unwrap_err();
    assert!(error.to_string().ends_with(TOO_MUCH_MEMORY), "{error}");

    let claim = resealed(
        [
            &b"SPWWORLD\x02"[..],
            &(400u32 << 20).to_le_bytes(),
            &vec![0; 2 << 20],
        ]
        .concat(),
    );
    assert_eq!(
        Save::from_bytes(&claim).unwrap_err().to_string(),
        "the save is too large: its unpacked content is over the limit of 384 MiB"
    );
}

#[test]
fn a_recording_that_would_swell_as_it_is_read_is_refused() {
    let empty_files = [b"\x011", &list(3_000_000, &[0, 0])[..]].concat();
    let mut bytes = [b"SPWRECRD\x01", &frame(&empty_files)[..]].concat();
    reseal(&mut bytes);
    let error = Replay::open(&bytes[..]).unwrap_err().to_string();
    assert!(error.ends_with(TOO_MUCH_MEMORY), "{error}");

    let mut bytes = include_bytes!("samples/v1.rec").to_vec();
    let start_len = u32::from_le_bytes(bytes[9..13].try_into().unwrap());
    bytes.truncate(9 + 16 + start_len as usize);
    let (answer, orders, set_no_targets) = (1, 2, [6, 0]);
    bytes.extend(frame(
        &[vec![answer, orders], list(5_000_000, &set_no_targets)].concat(),
    ));
    reseal(&mut bytes);
    let error = replayed(&bytes).unwrap_err().to_string();
    assert!(error.ends_with(TOO_MUCH_MEMORY), "{error}");
}

#[test]
fn a_save_of_many_empty_places_is_refused() {
    let mut content = content(&crowd(rules(""), 0).save().to_bytes().unwrap());
    let at = content
        .windows(7)
        .position(|it| it == b"places\x90")
        .unwrap()
        + 6;
    content.splice(at..=at, array(400_000, b"\xa7Retired"));
    let save = Save::from_bytes(&saved_world(&content)).unwrap();
    assert_eq!(
        World::load(rules(""), &save).unwrap_err().to_string(),
        TOO_MUCH_GROWTH
    );
}

#[test]
fn a_save_that_far_larger_rules_would_fill_out_is_refused() {
    let save = crowd(rules(""), 5000).save();
    let error = World::load(with_attributes(2000, "A"), &save).unwrap_err();
    assert_eq!(error.to_string(), TOO_MUCH_GROWTH);
}

#[test]
fn a_save_whose_misfits_would_take_too_much_is_refused() {
    let save = crowd(with_attributes(1000, &"A".repeat(250)), 600).save();
    assert_eq!(
        World::load(rules(""), &save).unwrap_err().to_string(),
        TOO_MUCH_GROWTH
    );
}
