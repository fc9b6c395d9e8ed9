//! One actor, taken to another world.

use spellwire::save::ActorSave;
use spellwire::{ActorId, ActorSpec, EffectSpec, Operation, Seed, Target, World};

use crate::{effects, lines, rules, run, skirmish, value};

const RULES: &str = "
    tags.Poke = ''
    attributes = { Health = 100, Power = 1 }
    effects.Poison = { duration = 4, period = 1, modifiers = [{ attribute = 'Health', add = '-source.Power' }] }
    effects.Banner = { duration = 'infinite', aura = { effect = 'Cheer', radius = 5, team = 'ally' } }
    effects.Cheer = { duration = 'infinite' }
    effects.Spines = { duration = 'infinite', on_event = [{ event = 'Poke', cooldown = 3, steps = [{ modify = 'Power', add = 1 }] }] }
    abilities.Mend = { cooldown = 10, steps = [{ cast = 3 }, { modify = 'Health', add = 50 }] }";

/// A world of that age, and its two actors.
fn world_at(seconds: f64) -> (World, ActorId, ActorId) {
    let mut world = World::new(rules(RULES), Seed(1));
    run(&mut world, seconds);
    let [one, two] = [(); 2].map(|()| world.spawn(ActorSpec::new()).unwrap());
    (world, one, two)
}

fn apply(world: &mut World, effect: &str, on: ActorId, by: ActorId) {
    let effect = EffectSpec::new(world.rules().effect(effect).unwrap());
    world.apply(on, effect.with_source(by)).unwrap();
}

fn travel(from: &World, actor: ActorId, to: &mut World) -> ActorId {
    let bytes = from.save_actor(actor).unwrap().to_bytes().unwrap();
    let (actor, misfits) = to
        .load_actor(&ActorSave::from_bytes(&bytes).unwrap())
        .unwrap();
    assert_eq!(misfits, []);
    actor
}

#[test]
fn no_time_passes_for_an_actor_whether_its_new_world_is_younger_or_older() {
    for age in [0.0, 60.0] {
        let (mut home, hero, _) = world_at(20.0);
        let (mend, poke) = (
            home.rules().ability("Mend").unwrap(),
            home.rules().tag("Poke").unwrap(),
        );
        home.grant(hero, mend, 1.0).unwrap();
        home.activate(hero, mend, Target::none()).unwrap();
        apply(&mut home, "Poison", hero, hero);
        apply(&mut home, "Spines", hero, hero);
        home.send(hero, poke, 0.0, hero).unwrap();
        run(&mut home, 1.5);
        let (mut away, ..) = world_at(age);
        let guest = travel(&home, hero, &mut away);
        for _ in 0..40 {
            let [stayed, went] = [(&mut home, hero), (&mut away, guest)].map(|(world, actor)| {
                run(world, 0.25);
                world.send(actor, poke, 0.0, actor).unwrap();
                let remaining = world.cooldown(actor, mend).unwrap().remaining;
                (
                    value(world, actor, "Health"),
                    value(world, actor, "Power"),
                    remaining,
                )
            });
            assert_eq!(went, stayed);
        }
        assert_eq!(value(&away, guest, "Health"), 140.0);
    }
}

#[test]
fn the_source_of_an_effect_is_remembered_and_never_taken_for_a_local() {
    let (mut home, hero, witch) = world_at(0.0);
    let power = home.rules().attribute("Power").unwrap();
    home.modify(witch, power, Operation::Override, 7.0).unwrap();
    apply(&mut home, "Poison", hero, witch);
    let (mut away, ..) = world_at(0.0);
    let guest = travel(&home, hero, &mut away);
    let source = away.effects(guest).next().unwrap().source;
    assert_ne!(away.spawn(ActorSpec::new()).unwrap(), source);
    assert!(!away.contains(source));
    run(&mut away, 1.0);
    assert_eq!(value(&away, guest, "Health"), 100.0 - 2.0 * 7.0);
}

#[test]
fn its_own_aura_comes_along_and_that_of_another_lets_go() {
    let (mut home, bearer, friend) = world_at(0.0);
    apply(&mut home, "Banner", bearer, bearer);
    run(&mut home, 0.1);
    assert_eq!(effects(&home, friend), ["Cheer"]);
    let (mut away, local, _) = world_at(0.0);
    let friend = travel(&home, friend, &mut away);
    assert!(effects(&away, friend).is_empty());
    let bearer = travel(&home, bearer, &mut away);
    run(&mut away, 0.1);
    assert_eq!(effects(&away, bearer), ["Banner", "Cheer"]);
    assert_eq!(effects(&away, local), ["Cheer"]);
}

#[test]
fn an_actor_loads_under_other_rules_and_its_misfits_name_its_new_id() {
    let (mut home, _, hero) = world_at(0.0);
    apply(&mut home, "Spines", hero, hero);
    let mut away = World::new(
        rules("attributes = { Armor = 4, Health = 1, Power = 0 }"),
        Seed(1),
    );
    let (guest, misfits) = away.load_actor(&home.save_actor(hero).unwrap()).unwrap();
    assert_eq!(
        lines(&misfits),
        ["the effect \"Spines\" was dropped: the rules no longer have it (actor #0)"]
    );
    assert_eq!(
        ["Armor", "Health"].map(|name| value(&away, guest, name)),
        [4.0, 100.0]
    );
}

#[test]
fn actors_taken_from_any_moment_of_a_fight_fight_on() {
    let rules = skirmish::rules();
    let mut away = skirmish::played(&rules, 99, 50);
    for seed in 0..30 {
        let home = skirmish::played(&rules, seed, 150);
        let hero = home.actors().next().unwrap();
        let guest = travel(&home, hero, &mut away);
        assert!(away.running(guest).eq(home.running(hero)));
        assert_eq!(value(&away, guest, "Mana"), value(&home, hero, "Mana"));
        for event in (0..20).flat_map(|turn| skirmish::play(&mut away, seed, turn)) {
            assert!(
                !matches!(event.kind, spellwire::EventKind::Error(_)),
                "{event:?}"
            );
        }
    }
}
