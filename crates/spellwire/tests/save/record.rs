//! Recordings, and their replays.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use spellwire::record::{Replay, ReplayError};
use spellwire::{
    ActorId, ActorSpec, Event, Extensions, Operation, Report, Rules, Seed, Space, Target, Team,
    Tick, Vec3, World,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{rules, run, skirmish, value};

/// A sink that can be read while a world holds it, and that fails once it is full.
#[derive(Clone)]
pub struct Disk(Arc<Mutex<Vec<u8>>>, usize);

impl Disk {
    pub fn under(world: &mut World) -> Self {
        let disk = Self(Arc::default(), usize::MAX);
        world.record(disk.clone()).unwrap();
        disk
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut content = self.0.lock().unwrap();
        if content.len() + bytes.len() > self.1 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        content.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Plays to the end, and gives the last state hash and every event.
pub fn replayed(bytes: &[u8]) -> Result<(u64, Vec<Event>), ReplayError> {
    let (mut replay, mut events) = (Replay::open(bytes)?, Vec::new());
    while replay.step()? {
        events.extend_from_slice(replay.events());
    }
    Ok((replay.world().state_hash(), events))
}

fn assert_replays(world: &mut World, disk: &Disk) {
    world.stop_recording().unwrap();
    assert_eq!(replayed(&disk.bytes()).unwrap().0, world.state_hash());
}

#[test]
fn a_recording_begun_at_any_point_replays_to_the_same_hash_and_events() {
    for seed in 0..16 {
        let rules = rules(&skirmish::text_for(seed / 2));
        let mut world = skirmish::played(&rules, seed, seed * 9);
        world.set_report(if seed % 2 == 0 {
            Report::ALL
        } else {
            Report::NONE
        });
        let disk = Disk::under(&mut world);
        let turns = 1000..1400;
        let events = Vec::from_iter(turns.flat_map(|turn| skirmish::play(&mut world, seed, turn)));
        world.stop_recording().unwrap();
        let (hash, echoes) = replayed(&disk.bytes()).unwrap();
        assert_eq!(hash, world.state_hash());
        assert_eq!(format!("{echoes:?}"), format!("{events:?}"));
    }
}

#[test]
fn a_recording_replays_through_reloads_and_loaded_actors() {
    let mut world = skirmish::played(&skirmish::rules(), 1, 0);
    let disk = Disk::under(&mut world);
    for round in 0..5 {
        (0..80).for_each(|turn| drop(skirmish::play(&mut world, round, turn)));
        let twin = world.save_actor(world.actors().next().unwrap()).unwrap();
        let edited = skirmish::TEXT.replace("Focus", &format!("Focus{round}"));
        world
            .reload(rules(
                &edited.replace("10 * Vigor", &format!("1{round} * Vigor")),
            ))
            .unwrap();
        world.load_actor(&twin).unwrap();
    }
    assert_replays(&mut world, &disk);
}

#[test]
fn a_recording_does_not_say_where_the_rules_are_kept() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("secret-project/rules");
    std::fs::create_dir_all(&folder).unwrap();
    let text = "import.curves = ['../armor.csv']\nattributes.Armor = 'curve(Plate, 1)'";
    std::fs::write(folder.join("main.toml"), text).unwrap();
    let with_plate = |armor| {
        std::fs::write(
            folder.join("../armor.csv"),
            format!("Name,1\nPlate,{armor}"),
        )
        .unwrap();
        Rules::load(&folder).unwrap()
    };
    let mut world = World::new(with_plate(30), Seed(1));
    let disk = Disk::under(&mut world);
    world.reload(with_plate(45)).unwrap();
    let knight = world.spawn(ActorSpec::new()).unwrap();
    world.stop_recording().unwrap();

    let bytes = disk.bytes();
    assert!(!String::from_utf8_lossy(&frames(&bytes).concat()).contains("secret-project"));
    let mut replay = Replay::open(&bytes[..]).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(value(replay.world(), knight, "Armor"), 45.0);
    let sources = replay.world().rules().sources();
    assert!(sources.files().map(|(name, _)| name).eq(["main.toml"]));
    assert!(sources.imports().map(|(name, _)| name).eq(["../armor.csv"]));
}

/// Never gives the same answer twice, as a game's physics or its own dice would not.
#[derive(Clone, Default)]
struct Fickle(Arc<AtomicU32>);

impl Fickle {
    fn next(&self) -> f64 {
        f64::from(
            self.0
                .fetch_add(1, Ordering::Relaxed)
                .wrapping_mul(0x9e37_79b9)
                % 11,
        )
    }
}

impl Space for Fickle {
    fn position(&self, _: ActorId) -> Option<Vec3> {
        Some(Vec3::new(self.next(), 0.0, 0.0))
    }

    fn within(&self, _: Vec3, _: f64, found: &mut Vec<ActorId>) {
        found.push(ActorId::new(self.next() as u32 % 2, 1.try_into().unwrap()));
    }
}

#[test]
fn a_replay_needs_neither_the_games_extensions_nor_its_space() {
    let game = Fickle::default();
    let [wind, sight, shove] = [(); 3].map(|()| game.clone());
    let extensions = Extensions::new()
        .with_function("wind", 0, move |_, _| wind.next())
        .with_target_check("sight", move |_, _| sight.next() > 2.0)
        .with_step("shove", move |call, orders| {
            let rules = call.world.rules();
            let (me, gust) = (call.holder.unwrap(), rules.ability("Gust").unwrap());
            let charges = call.world.read(me, spellwire::Reading::Charges(gust));
            orders.modify(
                me,
                rules.attribute("Pushed").unwrap(),
                Operation::Add,
                charges + shove.next(),
            );
        });
    let text = "attributes = { Pushed = 0, Blown = 0 }
        [abilities.Gust]
        cooldown = { time = 0.2, charges = '1 + wind()' }
        steps = [
          { target = 'actor', range = 8, check = 'sight' },
          { call = 'shove' },
          { area = 6, team = 'enemy' },
          { modify = 'Blown', on = 'targets', add = 'wind() + distance' },
        ]";
    let rules = Rules::builder()
        .text("rules.toml", text)
        .extensions(extensions)
        .build()
        .unwrap();
    let (mut world, gust) = (
        World::new(rules.clone(), Seed(1)),
        rules.ability("Gust").unwrap(),
    );
    let disk = Disk::under(&mut world);
    world.set_space(Box::new(game));
    let spec = ActorSpec::new().with_ability(gust, 1.0);
    let [mage, foe] = [1, 2].map(|team| world.spawn(spec.clone().with_team(Team(team))).unwrap());
    for tick in 0..100 {
        // Looking asks the game too, but is no part of the recording.
        world.cooldown(mage, gust).unwrap();
        world.position(foe).unwrap();
        world
            .activate(mage, gust, Target::actor(foe).with_view_tick(Tick(tick)))
            .unwrap();
        world.step().for_each(drop);
    }
    assert!(value(&world, mage, "Pushed") > 0.0 && value(&world, foe, "Blown") > 0.0);
    assert_replays(&mut world, &disk);
}

/// Thirty ticks, on the twelfth of which the second actor loses 1234.5 health.
pub fn short_recording() -> Vec<u8> {
    let mut world = World::new(rules("attributes.Health = 9000"), Seed(1));
    let disk = Disk::under(&mut world);
    let [_, second, _] = [(); 3].map(|()| world.spawn(ActorSpec::new()).unwrap());
    run(&mut world, 0.2);
    let health = world.rules().attribute("Health").unwrap();
    world
        .modify(second, health, Operation::Add, -1234.5)
        .unwrap();
    run(&mut world, 0.3);
    world.stop_recording().unwrap();
    disk.bytes()
}

/// Gives every frame of a changed recording a checksum that is right.
pub fn reseal(bytes: &mut [u8]) {
    let (mut rest, mut checksum) = (&mut bytes[9..], 0);
    while let Some(len) = rest
        .first_chunk()
        .map(|&len| u32::from_le_bytes(len) as usize)
    {
        checksum = xxh3_64_with_seed(&rest[8..8 + len], checksum);
        rest[8 + len..16 + len].copy_from_slice(&checksum.to_le_bytes());
        rest = &mut rest[16 + len..];
    }
}

/// With room for its checksum.
pub fn frame(content: &[u8]) -> Vec<u8> {
    let len = content.len() as u32;
    [&len.to_le_bytes(), &(!len).to_le_bytes(), content, &[0; 8]].concat()
}

/// The unpacked content of each frame.
fn frames(recording: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut frames) = (&recording[9..], Vec::new());
    while let Some(&len) = rest.first_chunk() {
        let len = u32::from_le_bytes(len) as usize;
        frames.push(lz4_flex::block::decompress_size_prepended(&rest[8..8 + len]).unwrap());
        rest = &rest[16 + len..];
    }
    frames
}

/// The recording, with the first `old` in its content changed to a `new` of the same length.
pub fn replace(recording: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut frames = frames(recording);
    let found = frames.iter_mut().find_map(|content| {
        let at = content.windows(old.len()).position(|it| it == old)?;
        Some(&mut content[at..at + old.len()])
    });
    found.unwrap().copy_from_slice(new);
    let mut changed = recording[..9].to_vec();
    for content in frames {
        changed.extend(frame(&lz4_flex::block::compress_prepend_size(&content)));
    }
    reseal(&mut changed);
    changed
}

fn with_other_damage(recording: &[u8]) -> Vec<u8> {
    replace(
        recording,
        &(-1234.5f64).to_be_bytes(),
        &(-1.0f64).to_be_bytes(),
    )
}

#[test]
fn a_difference_names_its_first_tick_and_actor() {
    assert_eq!(
        replayed(&with_other_damage(&short_recording()))
            .unwrap_err()
            .to_string(),
        "the replay differs from the recording at tick 12, first in actor #1"
    );
}

#[test]
fn another_releases_recording_plays_past_a_difference_and_claims_no_verification() {
    let (bytes, this) = (short_recording(), env!("CARGO_PKG_VERSION"));
    let own = Replay::open(&bytes[..]).unwrap();
    assert_eq!((own.recorded_by(), own.verifies()), (this, true));
    let bytes = replace(&with_other_damage(&bytes), this.as_bytes(), b"0.0.9");
    let mut replay = Replay::open(&bytes[..]).unwrap();
    while replay.step().unwrap() {}
    assert_eq!((replay.ticks(), replay.verifies()), (31, false));
}

#[test]
fn a_later_version_is_named() {
    let mut bytes = short_recording();
    bytes[8] = 3;
    assert_eq!(
        replayed(&bytes).unwrap_err().to_string(),
        "the recording has format version 3: it needs a later Spellwire, or is damaged"
    );
}

#[test]
fn a_recording_cut_anywhere_plays_as_far_as_it_goes() {
    let (bytes, mut reached) = (short_recording(), 0);
    for len in 8..bytes.len() {
        let error = Replay::open(&bytes[..len]).and_then(|mut replay| {
            while replay.step()? {
                reached = reached.max(replay.ticks());
            }
            Ok(())
        });
        assert!(
            matches!(error, Err(ReplayError::CutShort)),
            "{len}: {error:?}"
        );
    }
    assert_eq!(reached, 25);
}

#[test]
fn a_recording_changed_anywhere_is_refused_and_never_taken_for_a_cut() {
    let bytes = short_recording();
    let flipped = (0..bytes.len()).map(|at| {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        changed
    });
    for changed in flipped.chain([[&bytes[..], b"\n"].concat()]) {
        use ReplayError::{Damaged, Version, WrongKind};
        let error = replayed(&changed).unwrap_err();
        assert!(
            matches!(error, Damaged(_) | Version { .. } | WrongKind { .. }),
            "{error}"
        );
    }
}

#[test]
fn a_world_that_is_dropped_leaves_every_tick_that_it_ended() {
    let mut world = World::new(rules(""), Seed(1));
    let disk = Disk::under(&mut world);
    (0..9).for_each(|_| world.step().for_each(drop));
    drop(world);
    let bytes = disk.bytes();
    let mut replay = Replay::open(&bytes[..]).unwrap();
    while replay.step().is_ok_and(|played| played) {}
    assert_eq!(replay.ticks(), 9);
}

#[test]
fn a_full_disk_ends_the_recording_and_not_the_match() {
    let mut world = World::new(rules(""), Seed(1));
    let disk = Disk(Arc::default(), 1000);
    world.record(disk.clone()).unwrap();
    let twice = world.record(io::sink()).unwrap_err();
    assert_eq!(twice.to_string(), "the world is recording already");
    run(&mut world, 10.0);
    assert!(!world.is_recording());
    assert_eq!(
        world.stop_recording().unwrap_err().kind(),
        io::ErrorKind::StorageFull
    );
    assert!(matches!(
        replayed(&disk.bytes()),
        Err(ReplayError::CutShort)
    ));
}
