use spellwire::{
    ActorSpec, Application, AttributeId, EffectId, EffectSpec, EventKind, Operation, Report,
    Target, Tick, WorldError, limits,
};

use crate::Game;

const RULES: &str = r#"
    [attributes]
    Health = { base = 100, min = 0, max = "MaxHealth" }
    MaxHealth = { derive = "10 * Power" }
    Power = 10
    Mana = 5
    [effects]
    Ring = { duration = "infinite", modifiers = [{ attribute = "Power", add = 3 }] }
    Giant = { duration = "2s", grants = ["Size.Big"], stacking = {}, modifiers = [{ attribute = "Health", increase = "50%" }] }
    Arrow = { modifiers = [{ attribute = "Health", add = "-snapshot(source.Power) * param.Draw" }] }
    Picky = { apply_if = "Health < 50 or has(Size.Big)" }
    [abilities]
    Bolt = { cost = { Mana = "2 * Power" } }
    Dash = { cooldown = { time = "4s", charges = 2 }, activate_if = "not has(Size)" }
"#;

#[test]
fn a_handle_removes_one_of_two_identical_rings() {
    let mut game = Game::new(RULES);
    let [first, second] = [(); 2].map(|()| game.apply("Ring").handle().unwrap());
    game.world.remove(first).unwrap();
    assert_eq!(game.eval("Power"), 13.0);
    assert_eq!(
        game.world
            .effects(game.hero)
            .map(|it| it.handle)
            .collect::<Vec<_>>(),
        [second]
    );
    game.apply("Ring");
    assert_eq!(
        game.world.remove(first),
        Err(WorldError::NoSuchInstance(first))
    );
    assert_eq!(game.eval("Power"), 16.0);
}

#[test]
fn a_stale_actor_is_an_error_and_never_its_successor() {
    let mut game = Game::new(RULES);
    let (gone, ring) = (game.hero, game.apply("Ring").handle().unwrap());
    game.world.despawn(gone).unwrap();
    game.hero = game.spawn(ActorSpec::new());
    game.apply("Ring");
    assert_eq!(game.hero.index(), gone.index());
    assert_eq!(
        game.world.value(gone, game.id("Power")),
        Err(WorldError::NoSuchActor(gone))
    );
    assert_eq!(
        game.world.apply(gone, game.id::<EffectId>("Ring")),
        Err(WorldError::NoSuchActor(gone))
    );
    assert_eq!(
        game.world.remove(ring),
        Err(WorldError::NoSuchInstance(ring))
    );
    assert_eq!(game.eval("stacks(Ring)"), 1.0);
}

#[test]
fn a_made_effect_keeps_its_source_as_it_was() {
    let mut game = Game::new(RULES);
    let victim = game.spawn(ActorSpec::new());
    let arrow = game
        .world
        .make(
            EffectSpec::new(game.id("Arrow"))
                .with_source(game.hero)
                .with_param("Draw", 2.0),
        )
        .unwrap();
    game.apply("Ring");
    game.world.despawn(game.hero).unwrap();
    assert_eq!(game.world.apply(victim, &arrow), Ok(Application::Executed));
    assert_eq!(game.eval_for(victim, "Health"), 80.0);
}

#[test]
fn a_wrong_call_names_its_cause_and_changes_nothing() {
    let mut game = Game::new(RULES);
    let (hero, arrow, before) = (
        game.hero,
        EffectSpec::new(game.id("Arrow")),
        game.world.state_hash(),
    );
    let (health, max, dash) = (game.id("Health"), game.id("MaxHealth"), game.id("Dash"));
    let world = &mut game.world;
    let errors = [
        (
            world.modify(hero, health, Operation::Add, f64::NAN).err(),
            "the value is not finite",
        ),
        (
            world.modify(hero, max, Operation::Add, 1.0).err(),
            "\"MaxHealth\" is derived",
        ),
        (
            world.value(hero, AttributeId::from_index(99)).err(),
            "attribute belongs to other rules",
        ),
        (
            world.apply(hero, EffectId::from_index(99)).err(),
            "effect belongs to other rules",
        ),
        (
            world
                .apply(hero, arrow.clone().with_param("Drow", 1.0))
                .err(),
            "no parameter named \"Drow\"",
        ),
        (world.apply(hero, arrow.with_stacks(0)).err(), "stacks"),
        (
            world.set_position(hero, [f64::INFINITY, 0.0, 0.0]).err(),
            "position is not finite",
        ),
        (
            world
                .activate(hero, dash, Target::point([f64::NAN; 3]))
                .err(),
            "target data",
        ),
        (
            world.spawn(ActorSpec::new().with_attribute(max, 5.0)).err(),
            "derived",
        ),
    ];
    for (error, words) in errors {
        let message = error.expect(words).to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(game.world.state_hash(), before);
    assert_eq!(
        game.rules.effect("Rign").unwrap_err().to_string(),
        "the rules have no effect named \"Rign\"; did you mean \"Ring\"?"
    );
}

#[test]
fn a_missing_parameter_is_an_error_event_and_never_zero() {
    let mut game = Game::new(RULES);
    assert_eq!(game.apply("Arrow"), Application::Failed);
    assert_eq!(
        game.log(0.0),
        ["error: \"Arrow\" was applied without its parameter \"Draw\""]
    );
}

#[test]
fn an_explanation_has_the_base_each_modifier_and_the_bound() {
    let mut game = Game::new(RULES);
    let priest = game.spawn(ActorSpec::new());
    game.world
        .apply(
            game.hero,
            EffectSpec::new(game.id("Giant"))
                .with_source(priest)
                .with_stacks(2),
        )
        .unwrap();
    let explanation = game
        .world
        .explain(game.hero, game.id("Health"))
        .unwrap()
        .to_string();
    assert_eq!(
        explanation,
        "Health = 100\n  base 100\n  increase 0.5, 2 times, from Giant by #1\n  cut from 200 to its max of 100 (\"MaxHealth\")"
    );
}

#[test]
fn a_refusal_shows_its_condition_with_the_values() {
    let mut game = Game::new(RULES);
    game.world.set_report(Report::NONE.with_reasons());
    game.apply("Picky");
    game.activate("Bolt");
    assert_eq!(
        game.log(0.0),
        [
            "Picky refused (condition)",
            "because effects.Picky.apply_if is \"Health < 50 or has(Size.Big)\", with Health = 100, has(Size.Big) = 0",
            "Bolt rejected (cost)",
            "because abilities.Bolt.cost.Mana is \"2 * Power\", with Power = 10, but the actor has 5 Mana",
        ]
    );
}

#[test]
fn can_activate_and_why_not_agree_with_activating() {
    let mut game = Game::new(RULES);
    for (ability, first) in [
        ("Bolt", None),
        ("Dash", None),
        ("Dash", None),
        ("Dash", None),
        ("Dash", Some("Giant")),
    ] {
        first.map(|effect| game.apply(effect));
        let (hero, id) = (game.hero, game.id(ability));
        let can = game.world.can_activate(hero, id, &Target::none());
        let denial = game.world.why_not(hero, id, &Target::none()).unwrap();
        assert_eq!(can, denial.is_none());
        assert_eq!(
            game.activate(ability),
            denial.map_or(spellwire::Response::Started, |it| {
                spellwire::Response::Rejected(it.reason())
            })
        );
    }
    game.run(1.0);
    let cooldown = game.world.cooldown(game.hero, game.id("Dash")).unwrap();
    assert_eq!(
        (
            cooldown.charges,
            cooldown.max_charges,
            cooldown.remaining.seconds(),
            cooldown.duration.seconds()
        ),
        (0, 2, 3.0, 4.0)
    );
}

#[test]
fn skipping_idle_ticks_changes_nothing() {
    let [mut stepped, mut skipped] = [(); 2].map(|()| Game::new(RULES));
    for game in [&mut stepped, &mut skipped] {
        game.activate("Dash");
        game.activate("Dash");
        game.apply("Giant");
    }
    let (expected, mut events, mut steps) = (stepped.run(20.0), Vec::new(), 0);
    while skipped.world.tick() < Tick(1200) {
        skipped.world.skip_idle(Tick(1200));
        events.extend(skipped.world.step());
        steps += 1;
    }
    assert_eq!(
        (events, skipped.world.state_hash(), steps),
        (expected, stepped.world.state_hash(), 4)
    );
}

#[test]
fn a_crowd_with_one_actor_that_has_gone_gets_nothing() {
    let mut game = Game::new(RULES);
    let (ring, gone) = (
        game.rules.effect("Ring").unwrap(),
        game.spawn(ActorSpec::new()),
    );
    game.world.despawn(gone).unwrap();
    let refusal = game.world.apply_to_each(&[game.hero, gone], ring);
    assert_eq!(refusal, Err(WorldError::NoSuchActor(gone)));
    assert_eq!(game.eval("Power"), 10.0);
}

#[test]
fn a_crowd_counts_those_who_accept_an_effect() {
    let mut game = Game::new(RULES);
    let crowd = [
        game.spawn(ActorSpec::new()),
        game.hero,
        game.spawn(ActorSpec::new()),
    ];
    game.apply("Giant");
    let picky = game.rules.effect("Picky").unwrap();
    assert_eq!(game.world.apply_to_each(&crowd, picky), Ok(1));
    assert_eq!(game.world.apply_to_each(&[], picky), Ok(0));
}

#[test]
fn a_crowd_goes_on_past_an_actor_that_is_full() {
    let mut game = Game::new("effects.Mark.duration = 'infinite'");
    let (mark, other) = (
        game.rules.effect("Mark").unwrap(),
        game.spawn(ActorSpec::new()),
    );
    let mut crowd = vec![game.hero; limits::EFFECTS_PER_ACTOR + 1];
    crowd.push(other);
    assert_eq!(game.world.apply_to_each(&crowd, mark), Ok(crowd.len() - 1));
    assert_eq!(game.world.effects(other).count(), 1);
    assert_eq!(game.errors(0.0).len(), 1);
}

#[test]
fn a_drain_shows_the_events_that_are_not_taken_yet_and_drops_them() {
    let mut game = Game::new(RULES);
    game.run(0.0);
    game.apply("Ring");
    game.apply("Giant");
    let giant = game.id("Giant");
    let mut events = game.world.drain_events();
    assert_eq!(events.as_slice().len(), 2);
    events.next();
    assert!(
        matches!(events.as_slice(), [it] if it.kind == EventKind::Applied { effect: giant, source: game.hero })
    );
    drop(events);
    assert_eq!(game.run(0.0), []);
}

#[test]
fn stepping_into_a_buffer_gives_each_event_once() {
    let (mut one, mut other) = (Game::new(RULES), Game::new(RULES));
    let (mut events, mut seen) = (spellwire::StepEvents::default(), 0);
    for tick in 0..200 {
        if tick % 70 < 2 {
            one.apply("Giant");
            other.apply("Giant");
        }
        other.world.step_into(&mut events);
        assert_eq!(events.as_slice(), one.world.step().as_slice());
        seen += events.as_slice().len();
    }
    assert!(seen >= 6);
}
