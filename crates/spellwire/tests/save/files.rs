//! The stored form of a save.

use std::fs;

use spellwire::World;
use spellwire::save::{ActorSave, Save, SaveError};

use crate::skirmish;

fn world() -> World {
    skirmish::played(&skirmish::rules(), 5, 60)
}

/// Gives changed bytes a checksum that is right.
pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// The unpacked content of a save.
pub fn content(bytes: &[u8]) -> Vec<u8> {
    lz4_flex::block::decompress_size_prepended(&bytes[9..bytes.len() - 8]).unwrap()
}

pub fn saved_world(content: &[u8]) -> Vec<u8> {
    let packed = lz4_flex::block::compress_prepend_size(content);
    resealed([b"SPWWORLD\x02", &packed[..], &[0; 8]].concat())
}

#[test]
fn every_changed_byte_and_every_cut_is_refused() {
    let bytes = world().save().to_bytes().unwrap();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        assert!(Save::from_bytes(&changed).is_err(), "byte {at}");
        assert!(Save::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
    }
}

#[test]
fn nonsense_behind_a_right_checksum_is_refused_or_runs() {
    let (rules, bytes) = (skirmish::rules(), world().save().to_bytes().unwrap());
    let (content, mut refused, mut loaded) = (content(&bytes), 0, 0);
    for at in (0..content.len()).step_by(7) {
        let mut changed = content.clone();
        changed[at] ^= 1 << (at % 8);
        match Save::from_bytes(&saved_world(&changed))
            .and_then(|save| World::load(rules.clone(), &save))
        {
            Ok((mut world, _)) => {
                crate::run(&mut world, 0.5);
                loaded += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 20 && loaded > 20, "{refused} and {loaded}");
}

#[test]
fn another_kind_of_file_and_a_later_version_are_named() {
    let mut bytes = world().save().to_bytes().unwrap();
    let error = ActorSave::from_bytes(&bytes).unwrap_err();
    assert_eq!(
        error.to_string(),
        "this is a saved world, not a saved actor"
    );
    bytes[8] = 3;
    assert_eq!(
        Save::from_bytes(&bytes).unwrap_err().to_string(),
        "the save has format version 3: it needs a later Spellwire, or is damaged"
    );
}

#[test]
fn writing_replaces_a_file_whole_and_leaves_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, witness) = (
        folder.path().join("slot.save"),
        folder.path().join("witness"),
    );
    fs::write(&path, "old").unwrap();
    fs::hard_link(&path, &witness).unwrap();
    let save = world().save();
    save.write(&path).unwrap();
    assert_eq!(
        Save::read(&path).unwrap().to_bytes().unwrap(),
        save.to_bytes().unwrap()
    );
    assert_eq!(
        fs::read(&witness).unwrap(),
        b"old",
        "the old file was written to"
    );

    let taken = folder.path().join("folder");
    fs::create_dir(&taken).unwrap();
    assert!(matches!(save.write(&taken), Err(SaveError::Io { path, .. }) if path == taken));
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}
