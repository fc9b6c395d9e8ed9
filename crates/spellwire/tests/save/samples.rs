//! Files that version 1 of each format wrote. They must open for good, so they are never written
//! again: a new version gets samples of its own.

use spellwire::save::{ActorSave, Save};
use spellwire::{Seed, World};

use crate::record::{Disk, replayed};
use crate::{effects, skirmish};

/// Of the saved world, in which the recording ends.
const STATE_HASH: u64 = 0x9ba5_3778_b813_c8bd;

#[test]
fn the_sample_world_opens() {
    let save = Save::from_bytes(include_bytes!("samples/v1.world")).unwrap();
    let (world, misfits) = World::load(skirmish::rules(), &save).unwrap();
    assert_eq!((world.state_hash(), misfits), (STATE_HASH, vec![]));
}

#[test]
fn the_sample_actor_opens() {
    let save = ActorSave::from_bytes(include_bytes!("samples/v1.actor")).unwrap();
    let mut world = World::new(skirmish::rules(), Seed(1));
    let (actor, misfits) = world.load_actor(&save).unwrap();
    assert_eq!(misfits, []);
    // The skirmish applied these directly: no aura holds them.
    let courage = ["Courage"; 5];
    assert_eq!(
        effects(&world, actor),
        [&["Thorns"][..], &courage, &["Bond"]].concat()
    );
}

/// It was recorded by an unoptimised build, so `cargo test --release` compares the two.
#[test]
fn the_sample_recording_replays() {
    assert_eq!(
        replayed(include_bytes!("samples/v1.rec")).unwrap().0,
        STATE_HASH
    );
}

#[test]
#[ignore = "it writes samples for a new version into the target folder"]
fn write_samples() {
    let mut world = skirmish::played(&skirmish::rules(), 2, 0);
    let disk = Disk::under(&mut world);
    (0..700).for_each(|turn| drop(skirmish::play(&mut world, 2, turn)));
    world.stop_recording().unwrap();
    let busiest = world
        .actors()
        .max_by_key(|&actor| world.effects(actor).count())
        .unwrap();
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    world.save().write(folder.join("new.world")).unwrap();
    world
        .save_actor(busiest)
        .unwrap()
        .write(folder.join("new.actor"))
        .unwrap();
    std::fs::write(folder.join("new.rec"), disk.bytes()).unwrap();
    println!(
        "{:#018x} {:?} in {folder:?}",
        world.state_hash(),
        effects(&world, busiest)
    );
}
