use spellwire::{ActorSpec, EffectSpec, Operation};

use crate::Game;

#[test]
fn a_passing_state_moves_no_stored_base_and_raises_no_cue() {
    let mut game = Game::new(
        r#"
        attributes = { Max = 100, Health = { base = 150, max = "Max + 50" } }
        [effects]
        Day = { duration = "infinite", active_if = "not has(Night)", modifiers = [{ attribute = "Max", add = 50 }] }
        Dusk = { duration = "infinite", active_if = "has(Night) and not has(Moon)", cue = "Cue.Dusk" }
        Moon = { duration = "infinite", active_if = "has(Night)", grants = ["Moon"], modifiers = [{ attribute = "Max", add = 50 }] }
    "#,
    );
    for effect in ["Day", "Dusk", "Moon"] {
        game.apply(effect);
    }
    game.add("Health", 50.0);
    game.run(0.0);
    game.world.add_tag(game.hero, game.id("Night")).unwrap();
    assert_eq!(game.eval("base(Health)"), 200.0);
    assert_eq!(game.log(0.0), [""; 0]);
}

#[test]
fn an_effect_that_never_rests_stays_inhibited_and_spares_bystanders() {
    let mut game = Game::new(
        r#"
        [effects]
        Bystander = { duration = "infinite", active_if = "not has(On)", grants = ["Calm"] }
        Liar = { duration = "infinite", active_if = "not has(On)", grants = ["On"] }
    "#,
    );
    game.apply("Bystander");
    game.apply("Liar");
    assert_eq!(
        game.errors(1.0),
        ["\"Liar\" keeps switching itself on and off, so it stays inhibited"]
    );
    assert_eq!((game.eval("has(On)"), game.eval("has(Calm)")), (0.0, 1.0));
}

#[test]
fn keep_ratio_scales_the_base_with_its_maximum() {
    let mut game = Game::new(
        r#"
        attributes = { Max = 100, Health = { base = 40, max = "Max", on_max_change = "keep_ratio" } }
        effects.Big = { duration = "1s", modifiers = [{ attribute = "Max", add = 50 }] }
    "#,
    );
    game.apply("Big");
    assert_eq!(game.eval("base(Health)"), 60.0);
    game.run(1.0);
    assert_eq!(game.eval("Health"), 40.0);
}

#[test]
fn a_live_formula_keeps_its_last_finite_value() {
    let mut game = Game::new(r#"attributes = { Parts = 4, Share = { derive = "100 / Parts" } }"#);
    game.add("Parts", -4.0);
    assert_eq!(game.eval("Share"), 25.0);
    assert_eq!(
        game.errors(0.0),
        ["the formula \"100 / Parts\" of attributes.Share.derive gave inf"]
    );
}

#[test]
fn an_override_goes_by_priority_and_then_by_the_latest_application() {
    let mut game = Game::new(
        r#"
        attributes.Size = 1
        [effects]
        A = { duration = "infinite", stacking = {}, modifiers = [{ attribute = "Size", override = 2 }] }
        B = { duration = "infinite", modifiers = [{ attribute = "Size", override = 3 }, { attribute = "Size", override = 4 }] }
        Weak = { duration = "infinite", modifiers = [{ attribute = "Size", override = 9, priority = -1 }] }
    "#,
    );
    let sizes = ["A", "B", "Weak", "A"].map(|effect| {
        game.apply(effect);
        game.eval("Size")
    });
    assert_eq!(sizes, [2.0, 4.0, 4.0, 2.0]);
}

#[test]
fn a_live_read_of_the_source_passes_along_a_chain_of_actors() {
    let mut game = Game::new(
        r#"
        attributes = { Faith = 1, Hope = 0, Grace = 0 }
        effects.First = { duration = "infinite", modifiers = [{ attribute = "Hope", add = "2 * source.Faith" }] }
        effects.Second = { duration = "infinite", modifiers = [{ attribute = "Grace", add = "source.Hope + Level" }] }
    "#,
    );
    let [middle, last] = [(); 2].map(|()| game.spawn(ActorSpec::new()));
    game.world
        .apply(
            middle,
            EffectSpec::new(game.id("First")).with_source(game.hero),
        )
        .unwrap();
    game.world
        .apply(last, EffectSpec::new(game.id("Second")).with_source(middle))
        .unwrap();
    game.add("Faith", 4.0);
    assert_eq!(game.eval_for(last, "Grace"), 11.0);
    game.world.despawn(middle).unwrap();
    game.world
        .modify(last, game.id("Level"), Operation::Add, 1.0)
        .unwrap();
    assert_eq!(game.eval_for(last, "Grace"), 12.0);
}

#[test]
fn a_modifier_that_reads_the_clock_follows_it_by_the_end_of_each_tick() {
    let mut game = Game::new(
        r#"
        attributes.Speed = 0
        effects.Fading = { duration = "4s", modifiers = [{ attribute = "Speed", add = "10 * remaining(Fading)" }] }
    "#,
    );
    game.apply("Fading");
    game.run(1.0);
    game.world.finish_tick();
    assert_eq!(game.eval("Speed"), 30.0);
}

#[test]
fn despawning_raises_events_but_runs_no_steps_of_its_own() {
    let mut game = Game::new(
        r#"
        effects.Banner = { duration = "infinite", aura = { effect = "Brave", radius = 5 }, on_end = [{ cue = "Cue.Fell" }] }
        effects.Brave = { duration = "infinite", on_end = [{ cue = "Cue.Afraid" }] }
        abilities.Chant = { steps = [{ cast = "9s" }], on_end = [{ cue = "Cue.Gasp" }] }
    "#,
    );
    game.spawn(ActorSpec::new());
    game.apply("Banner");
    game.activate("Chant");
    game.run(1.0);
    game.world.despawn(game.hero).unwrap();
    assert_eq!(
        game.log(0.0),
        [
            "Chant cast stopped",
            "Chant cancelled (despawned)",
            "Banner removed",
            "Brave removed",
            "Brave removed",
            "cue Cue.Afraid by #0"
        ]
    );
}

#[test]
fn reactions_run_in_the_order_of_their_kinds() {
    let mut game = Game::new(
        r#"
        attributes.Heat = { on_change = [{ cue = "Changed" }] }
        effects.Ice = { duration = "infinite", remove_if = "Heat > 0" }
        effects.Steam = { duration = "infinite", period = "1s", active_if = "Heat > 0", on_resume = "execute" }
        abilities.Await.steps = [{ wait_until = "Heat > 0" }]
        abilities.Skate = { cancel_if = "Heat > 0", steps = [{ wait = "9s" }] }
    "#,
    );
    game.activate("Await");
    game.activate("Skate");
    game.apply("Ice");
    game.apply("Steam");
    game.run(0.0);
    game.add("Heat", 1.0);
    assert_eq!(
        game.log(0.0),
        [
            "Steam executed",
            "cue Changed",
            "Ice removed",
            "Skate cancelled (condition)",
            "Await ended"
        ]
    );
}
