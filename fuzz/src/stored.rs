//! Saves and recordings. Their checksums are put right first, so that changes reach the content.

use spellwire::record::Replay;
use spellwire::save::{ActorSave, Save};
use spellwire::{Rules, Seed, World};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{SKIRMISH_IN_SPACE, exercise, populate};

/// The signature and the version.
const HEADER_LEN: usize = 9;

/// Loads a saved world or actor, plays on, and reloads it under rules that have lost everything.
pub fn saves(data: &[u8]) {
    _ = Save::from_bytes(data);
    let mut bytes = data[..data.len().saturating_sub(8)].to_vec();
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    let loaded = if let Ok(save) = Save::from_bytes(&bytes) {
        World::load(SKIRMISH_IN_SPACE.clone(), &save).map(|(world, _)| world)
    } else if let Ok(save) = ActorSave::from_bytes(&bytes) {
        let mut world = World::new(SKIRMISH_IN_SPACE.clone(), Seed(1));
        populate(&mut world);
        world.load_actor(&save).map(|_| world)
    } else {
        return;
    };
    if let Ok(mut world) = loaded {
        exercise(&mut world);
        let bare: Rules = "tick_rate = 20".parse().expect("it loads");
        if world.reload(bare).is_ok() {
            exercise(&mut world);
        }
    }
}

/// Plays a recording until it ends, or is found to differ.
pub fn recordings(data: &[u8]) {
    let mended = reframed(data);
    if mended != data {
        play(data);
    }
    play(&mended);
}

fn play(bytes: &[u8]) {
    if let Ok(mut replay) = Replay::open(bytes) {
        while replay.step().is_ok_and(|played| played) {}
    }
}

fn reframed(data: &[u8]) -> Vec<u8> {
    let (header, mut rest) = data.split_at(data.len().min(HEADER_LEN));
    let (mut bytes, mut checksum) = (header.to_vec(), 0);
    while let Some((&[a, b, c, d, ..], after)) = rest.split_first_chunk::<8>() {
        let len = u32::from_le_bytes([a, b, c, d]).min(after.len() as u32);
        let (content, after) = after.split_at(len as usize);
        checksum = xxh3_64_with_seed(content, checksum);
        bytes.extend([len, !len].map(u32::to_le_bytes).as_flattened());
        bytes.extend(content);
        bytes.extend(checksum.to_le_bytes());
        rest = after.get(8..).unwrap_or_default();
    }
    bytes
}
