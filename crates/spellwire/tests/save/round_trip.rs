//! Under the same rules, a loaded world is the saved one.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spellwire::save::Save;
use spellwire::{ActorSpec, Rules, Seed, Tick, TickRate, Time, World};

use crate::{effects, run, skirmish};

fn reopened(world: &World, rules: &Rules) -> World {
    let save = Save::from_bytes(&world.save().to_bytes().unwrap()).unwrap();
    let (loaded, misfits) = World::load(rules.clone(), &save).unwrap();
    assert_eq!(misfits, []);
    assert_eq!(loaded.memory_estimate(), world.memory_estimate());
    loaded
}

fn assert_same_future(mut world: World, mut twin: World, seed: u64, from: u64) {
    for turn in from..from + 200 {
        assert_eq!(twin.state_hash(), world.state_hash(), "before turn {turn}");
        let events = skirmish::play(&mut world, seed, turn);
        let echoes = skirmish::play(&mut twin, seed, turn);
        // An emitted effect holds NaN for what it will read on arrival, so it is unequal to itself.
        if echoes != events {
            assert_eq!(format!("{echoes:?}"), format!("{events:?}"), "turn {turn}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn saving_and_loading_at_any_point_changes_no_later_hash_or_event(seed: u64, at in 0..400u64) {
        let rules = crate::rules(&skirmish::text_for(seed));
        let world = skirmish::played(&rules, seed, at);
        let twin = reopened(&world, &rules);
        assert_same_future(world, twin, seed, at);
    }

    #[test]
    fn a_reload_that_shifts_every_id_and_is_then_undone_changes_nothing(seed: u64, at in 0..400u64) {
        let rules = crate::rules(&skirmish::text_for(seed));
        let grown = skirmish::text_for(seed)
            .replace("tags = { ", "tags = { Aaa = '', ")
            .replace("context = { ", "context = { aaa = 'flag', ")
            .replace("[attributes]", "[attributes]\nAaa = { derive = 'snapshot(Power)', max = 'Power' }")
            .replace("params = { ", "params = { Aaa = 0, ")
            .replace("{ target = ", "{ let = 'aaa', value = 1 }, { target = ")
            + "[effects.Aaa]\n[abilities.Aaa]\ncooldown = 1";
        let mut world = skirmish::played(&rules, seed, at);
        // Formulas that read the clock are worked out again by a reload, as by the end of a tick.
        world.finish_tick();
        world.drain_events().for_each(drop);
        let mut twin = reopened(&world, &rules);
        prop_assert_eq!(twin.reload(crate::rules(&grown)).unwrap(), []);
        for misfit in twin.reload(rules).unwrap() {
            prop_assert!(misfit.name().ends_with(".Aaa"), "{misfit}");
        }
        assert_same_future(world, twin, seed, at);
    }
}

#[test]
fn a_world_that_is_loaded_afresh_after_every_call_keeps_in_step() {
    let rules = skirmish::rules();
    let (mut world, mut twin) = (
        skirmish::played(&rules, 3, 0),
        skirmish::played(&rules, 3, 0),
    );
    for turn in 0..600 {
        skirmish::play(&mut world, 3, turn);
        skirmish::play(&mut twin, 3, turn);
        twin = reopened(&twin, &rules);
        assert_eq!(twin.state_hash(), world.state_hash(), "turn {turn}");
    }
    assert_eq!(
        twin.save().to_bytes().unwrap(),
        world.save().to_bytes().unwrap()
    );
}

#[test]
fn handles_still_work_and_stale_ids_stay_stale() {
    let rules = skirmish::rules();
    let mut world = World::new(rules.clone(), Seed(1));
    let [hero, gone] = [(); 2].map(|()| world.spawn(ActorSpec::new()).unwrap());
    let focus = rules.effect("Focus").unwrap();
    let rings = [(); 2].map(|()| world.apply(hero, focus).unwrap().handle().unwrap());
    world.despawn(gone).unwrap();
    let mut world = reopened(&world, &rules);
    world.remove(rings[0]).unwrap();
    assert_eq!(world.effects(hero).next().unwrap().handle, rings[1]);
    assert_ne!(world.spawn(ActorSpec::new()).unwrap(), gone);
    assert!(!world.contains(gone));
}

#[test]
fn a_save_loads_at_another_tick_rate_with_its_times_kept() {
    let rules = skirmish::rules();
    let mut world = World::new(rules.clone(), Seed(1));
    let hero = world.spawn(ActorSpec::new()).unwrap();
    world.apply(hero, rules.effect("Stun").unwrap()).unwrap();
    run(&mut world, 0.25);
    let builder = Rules::builder().sources(rules.sources().clone());
    let faster = builder
        .tick_rate(TickRate::new(100).unwrap())
        .build()
        .unwrap();
    let mut world = reopened(&world, &faster);
    assert_eq!(
        (world.tick(), world.now()),
        (Tick(25), Time::from_seconds(0.25))
    );
    run(&mut world, 0.14);
    assert_eq!(effects(&world, hero), ["Stun"]);
    run(&mut world, 0.01);
    assert!(effects(&world, hero).is_empty());
}
