//! The module that `portability` runs as WebAssembly. A panic fails it.

use spellwire::World;
use spellwire::record::Replay;
use spellwire::save::Save;

#[unsafe(no_mangle)]
pub extern "C" fn play() {
    play_on_from(include_bytes!(env!("RECORDING")));
    play_on_from(include_bytes!(env!("RECORDING_IN_SPACE")));
}

/// Replays a match that x86-64 recorded, which verifies every tick, and plays on from a save.
fn play_on_from(recording: &[u8]) {
    let mut replay = Replay::open(recording).unwrap();
    while replay.step().unwrap() {}
    assert!(replay.verifies() && replay.ticks() > 100);

    let (recorded, bytes) = (replay.world(), replay.world().save().to_bytes().unwrap());
    let rules = recorded.rules().clone();
    let (mut world, _) = World::load(rules, &Save::from_bytes(&bytes).unwrap()).unwrap();
    assert_eq!(world.state_hash(), recorded.state_hash());
    let events: usize = (0..200).map(|_| world.step().count()).sum();
    assert!(events > 0);
}
