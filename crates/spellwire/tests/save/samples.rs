//! Files that each version of the formats wrote. They must open for good, so they are never
//! written again: a release that adds to a format gets samples of its own.

use spellwire::record::Replay;
use spellwire::save::{ActorSave, Save};
use spellwire::{ActorId, AttributeId, Seed, Vec3, View, World};

use crate::record::{Disk, replace};
use crate::{effects, rules, run, skirmish, value};

/// A world, its busiest actor, and the recording that ends in that world.
const SKIRMISHES: [[&[u8]; 3]; 2] = [
    [
        include_bytes!("samples/v1.world"),
        include_bytes!("samples/v1.actor"),
        include_bytes!("samples/v1.rec"),
    ],
    [
        include_bytes!("samples/v2.world"),
        include_bytes!("samples/v2.actor"),
        include_bytes!("samples/v2.rec"),
    ],
];

const DUEL: &str = include_str!("samples/duel.toml");

fn load(text: &str, bytes: &[u8]) -> World {
    let (world, misfits) = World::load(rules(text), &Save::from_bytes(bytes).unwrap()).unwrap();
    assert_eq!(misfits, []);
    world
}

fn played_to_its_end(bytes: &[u8]) -> Replay<&[u8]> {
    let mut replay = Replay::open(bytes).unwrap();
    while replay.step().unwrap() {}
    assert!(!replay.verifies());
    replay
}

/// What a game can see of each actor.
fn describe(world: &World) -> String {
    let rules = world.rules();
    let lines = world.actors().map(|actor| {
        let values = rules
            .all::<AttributeId>()
            .map(|id| world.value(actor, id).unwrap());
        let effects = world.effects(actor).map(|it| {
            let (name, remaining) = (rules.name(it.effect), it.remaining.micros());
            format!("{name} x{} from {} for {remaining}", it.stacks, it.source)
        });
        let running = world.running(actor).map(|id| rules.name(id));
        format!(
            "{actor} {:?} {:?} {:?}\n",
            Vec::from_iter(values),
            Vec::from_iter(effects),
            Vec::from_iter(running)
        )
    });
    lines.collect()
}

fn describe_space(world: &World) -> String {
    let actors = world.actors().map(|actor| {
        let (place, facing) = (world.locate(actor).unwrap(), world.facing(actor).unwrap());
        let (walk, radius) = (
            world.walking(actor).unwrap(),
            world.body(actor).unwrap().radius,
        );
        let summons = Vec::from_iter(world.summons(actor).map(|it| it.to_string()));
        format!("{actor} at {place} facing {facing} walking {walk} radius {radius} {summons:?}\n")
    });
    let shots = world
        .shots()
        .map(|(shooter, shot)| format!("a shot of {shooter} from {} to {}\n", shot.from, shot.to));
    actors.chain(shots).collect()
}

#[test]
fn the_sample_worlds_open() {
    for [world, ..] in SKIRMISHES {
        let world = load(skirmish::TEXT, world);
        assert_eq!(describe(&world), include_str!("samples/skirmish.txt"));
    }
}

#[test]
fn the_sample_actors_open() {
    for [_, actor, _] in SKIRMISHES {
        let mut world = World::new(skirmish::rules(), Seed(1));
        let save = ActorSave::from_bytes(actor).unwrap();
        let (actor, misfits) = world.load_actor(&save).unwrap();
        assert_eq!(misfits, []);
        // The skirmish applied these directly: no aura holds them.
        let courage = ["Courage"; 5];
        assert_eq!(
            effects(&world, actor),
            [&["Thorns"][..], &courage, &["Bond"]].concat()
        );
    }
}

#[test]
fn the_sample_recordings_play_to_their_end_unverified() {
    for [world, _, recording] in SKIRMISHES {
        let last = Save::from_bytes(world).unwrap().tick();
        assert_eq!(played_to_its_end(recording).ticks(), last.0 + 1);
    }
}

#[test]
fn the_samples_with_walkers_shots_and_summons_open() {
    let text = skirmish::text_for(1);
    let mut world = load(&text, include_bytes!("samples/v2-space.world"));
    let seen = describe(&world) + &describe_space(&world);
    assert_eq!(seen, include_str!("samples/v2-space.txt"));

    let replay = played_to_its_end(include_bytes!("samples/v2-space.rec"));
    assert_eq!(replay.ticks(), world.tick().0 + 1);

    let summoner = world.actors().find(|&it| world.summons(it).count() == 2);
    let place = world.locate(summoner.unwrap());
    let save = ActorSave::from_bytes(include_bytes!("samples/v2-space.actor")).unwrap();
    let (arrival, misfits) = world.load_actor(&save).unwrap();
    assert_eq!((world.locate(arrival), misfits), (place, vec![]));
}

#[test]
fn an_earlier_releases_recording_ends_in_its_saved_world() {
    let replay = played_to_its_end(include_bytes!("samples/v1-duel.rec"));
    assert_eq!(replay.recorded_by(), "0.1.0");
    let saved = load(DUEL, include_bytes!("samples/v1-duel.world"));
    assert_eq!(describe(replay.world()), describe(&saved));
}

#[test]
fn an_earlier_releases_snapshots_and_casts_go_on_under_other_rules() {
    let patched = DUEL.replace("Luck = 0", "Luck = 0, Added = 1");
    let mut world = load(&patched, include_bytes!("samples/v1-duel.world"));
    let warded = world.actors().next().unwrap();
    run(&mut world, 1.0);
    assert_eq!(
        ["Armor", "Luck", "Health"].map(|name| value(&world, warded, name)),
        [145.3772233983162, 97.3948292017118, 985.0]
    );
}

#[test]
#[ignore = "it writes samples for a new release into the target folder"]
fn write_samples() {
    let mut world = World::new(rules(&skirmish::text_for(1)), Seed(1));
    let disk = Disk::under(&mut world);
    let is_rich = |world: &World| {
        let any = |test: &dyn Fn(ActorId) -> bool| world.actors().any(test);
        world.shots().next().is_some()
            && any(&|it| world.summons(it).next().is_some())
            && any(&|it| world.walking(it) != Ok(Vec3::ZERO))
    };
    for turn in 0.. {
        skirmish::play(&mut world, 1, turn);
        if turn >= 700 && is_rich(&world) {
            break;
        }
    }
    world.stop_recording().unwrap();
    let busiest = world
        .actors()
        .max_by_key(|&actor| (world.summons(actor).count(), world.effects(actor).count()))
        .unwrap();
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    world.save().write(folder.join("new.world")).unwrap();
    world
        .save_actor(busiest)
        .unwrap()
        .write(folder.join("new.actor"))
        .unwrap();
    // No build is this release, so none tries to verify the sample.
    let recording = replace(
        &disk.bytes(),
        env!("CARGO_PKG_VERSION").as_bytes(),
        b"0.0.0",
    );
    std::fs::write(folder.join("new.rec"), recording).unwrap();
    std::fs::write(
        folder.join("new.txt"),
        describe(&world) + &describe_space(&world),
    )
    .unwrap();
}
