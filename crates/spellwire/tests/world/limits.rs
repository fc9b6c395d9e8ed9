use std::fmt::Write;

use spellwire::{ActorSpec, WorldError, limits};

use crate::Game;

#[track_caller]
fn assert_first_error(game: &mut Game, seconds: f64, words: &str) {
    let errors = game.errors(seconds);
    assert!(
        errors.first().is_some_and(|error| error.contains(words)),
        "{:?}",
        errors.first()
    );
}

#[test]
fn an_effect_that_applies_itself_three_times_is_cut_once() {
    let mut game = Game::new(
        r#"effects.Hydra.on_apply = [{ apply = "Hydra" }, { apply = "Hydra" }, { apply = "Hydra" }]"#,
    );
    game.apply("Hydra");
    assert_eq!(
        game.errors(0.1),
        ["a chain of reactions went more than 64 deep, at \"Hydra\", so the rest of it is dropped"]
    );
}

#[test]
fn the_deepest_chain_through_every_kind_of_link_fits_the_stack() {
    let mut game = Game::new(
        r#"
        attributes.Pain = { meta = true, resolve = [{ send = "Ouch" }] }
        effects.Prick.modifiers = [{ attribute = "Pain", add = 1 }]
        abilities.Flinch = { trigger = "Ouch", steps = [{ each = "targets", steps = [{ apply = "Prick", on = "targets" }] }] }
    "#,
    );
    game.apply("Prick");
    assert_first_error(&mut game, 0.0, "64 deep");
    assert_eq!(game.eval("active(Flinch) + Pain"), 0.0);
}

#[test]
fn an_effect_that_doubles_every_period_stops_at_the_actors_limit() {
    let mut game = Game::new(
        r#"effects.Mould = { duration = "infinite", period = "50ms", execute_on_apply = false, on_execute = [{ apply = "Mould" }] }"#,
    );
    game.apply("Mould");
    assert_first_error(&mut game, 0.75, "at most 4096 effects");
    assert_eq!(
        game.world.effects(game.hero).count(),
        limits::EFFECTS_PER_ACTOR
    );
}

#[test]
fn a_cascade_of_removals_as_long_as_an_actor_allows_fits_the_stack() {
    let mut game = Game::new(
        r#"effects.Card = { duration = "infinite", remove_if = "has(Wind)", grants = ["Standing"] }"#,
    );
    let card = spellwire::EffectSpec::new(game.id("Card")).with_stacks(600);
    game.world.apply(game.hero, card).unwrap();
    game.world.add_tag(game.hero, game.id("Wind")).unwrap();
    assert_eq!(game.eval("stacks(Card) + count(Standing)"), 0.0);
}

#[test]
fn loops_that_never_wait_are_cut_but_five_hundred_passes_are_not() {
    let mut game = Game::new(
        r#"
        attributes.N = 0
        abilities.Fine.steps = [{ repeat = 500, steps = [{ modify = "N", add = 1 }] }]
        abilities.Spin.steps = [{ repeat = "forever", steps = [{ wait = 0 }] }]
        abilities.Nest.steps = [{ repeat = 5000, steps = [{ repeat = 5000, steps = [{ repeat = 5000, steps = [{ let = "x", value = 1 }] }] }] }]
    "#,
    );
    game.activate("Fine");
    assert_eq!((game.eval("N"), game.errors(0.0).len()), (500.0, 0));
    for (ability, words) in [("Spin", "10000 passes"), ("Nest", "1000000 steps")] {
        game.activate(ability);
        assert_first_error(&mut game, 0.0, words);
        assert_eq!(game.world.running(game.hero).count(), 0);
    }
}

#[test]
fn an_on_change_that_never_ends_is_cut() {
    let mut game = Game::new(r#"attributes.N.on_change = [{ modify = "N", add = 1 }]"#);
    game.add("N", 1.0);
    assert_first_error(&mut game, 0.0, "keeps changing it");
}

#[test]
fn microsecond_periods_that_swamp_a_tick_are_removed() {
    let steps = (0..200).fold(String::new(), |mut steps, _| {
        write!(steps, r#"{{ let = "x", value = 1 }},"#).unwrap();
        steps
    });
    let mut game = Game::new(&format!(
        r#"effects.Buzz = {{ duration = "infinite", period = 1e-6, on_execute = [{steps}] }}"#
    ));
    game.apply("Buzz");
    assert_first_error(&mut game, 0.1, "shorter than a tick");
    assert_eq!(game.eval("stacks(Buzz)"), 0.0);
}

#[test]
fn long_chains_share_one_budget_in_a_tick_which_short_ones_never_feel() {
    let steps = r#"{ let = "x", value = 1 },"#.repeat(999);
    let mut game = Game::new(&format!(
        r#"
        attributes.Beats = 0
        effects.Chore.on_execute = [{steps}]
        effects.Drudge = {{ duration = "infinite", period = "1s", execute_on_apply = false, on_execute = [{{ apply = "Chore", stacks = 900 }}] }}
        effects.Pulse = {{ duration = "infinite", period = "1s", execute_on_apply = false, on_execute = [{{ modify = "Beats", add = 1 }}] }}
        "#
    ));
    for _ in 0..2000 {
        game.apply("Drudge");
        game.apply("Pulse");
    }
    assert_first_error(&mut game, 1.0, "2000000 steps in one tick");
    assert_eq!(game.eval("stacks(Drudge)"), 3.0);
    assert_eq!(game.eval("Beats"), 2000.0);
}

#[test]
fn events_that_nobody_drains_end_in_one_error_and_the_world_goes_on() {
    let mut game =
        Game::new("attributes.N = 0\neffects.Tap.modifiers = [{ attribute = 'N', add = 1 }]");
    let (tap, taps) = (game.rules.effect("Tap").unwrap(), limits::EVENTS / 2 + 100);
    for _ in 0..taps {
        game.world.apply(game.hero, tap).unwrap();
    }
    let events = game.world.drain_events();
    assert_eq!(events.len(), limits::EVENTS);
    let last = events.last().unwrap().display(&game.rules).to_string();
    assert!(last.ends_with("so the rest are dropped"), "{last}");
    game.apply("Tap");
    assert_eq!(game.log(0.0), ["Tap applied", "Tap executed"]);
    assert_eq!(game.eval("N"), taps as f64 + 1.0);
}

#[test]
fn spawning_is_refused_once_the_actors_values_would_pass_their_limit() {
    let attributes = (0..16_383).fold(String::from("[attributes]\n"), |mut text, number| {
        writeln!(text, "A{number} = 0").unwrap();
        text
    });
    let mut game = Game::new(&attributes);
    let refusal =
        std::iter::repeat_with(|| game.world.spawn(ActorSpec::new())).find_map(Result::err);
    assert_eq!(refusal, Some(WorldError::Limit("actors")));
    // With `Level`, each actor has 16,384 attributes of two values.
    assert_eq!(game.world.actors().count(), limits::VALUES / (2 * 16_384));
}
