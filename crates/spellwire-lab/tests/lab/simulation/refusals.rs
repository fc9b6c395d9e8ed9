//! What the simulator refuses, and in what words.

use std::fmt::Debug;

use spellwire_lab::Simulation;
use spellwire_lab::simulation::SimulationError;

use super::{load, rogue, run, try_load};

#[track_caller]
fn assert_refused(result: Result<impl Debug, SimulationError>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn crowd(actors: usize) -> String {
    (0..actors)
        .map(|team| format!("simulation.actors.a{team}.team = {team}\n"))
        .collect()
}

#[test]
fn a_simulation_needs_two_teams() {
    assert_refused(try_load(""), "no `[simulation]`");
    assert_refused(try_load("[simulation]"), "two teams");
    assert_refused(
        try_load("simulation.actors = { a = {}, b = {} }"),
        "two teams",
    );
}

#[test]
fn actors_and_fights_have_limits() {
    assert_refused(
        try_load(&crowd(Simulation::MAX_ACTORS + 1)),
        "the limit is 200",
    );
    assert_refused(rogue("").with_fights(0).run(), "from 1 to 1000000");
    assert_refused(rogue("").with_fights(u32::MAX).run(), "from 1 to 1000000");
    assert_refused(
        load(&crowd(Simulation::MAX_ACTORS))
            .with_fights(50_001)
            .run(),
        "from 1 to 50000",
    );
}

#[test]
fn a_sweep_needs_a_base_that_can_take_its_values() {
    let sweep = |actor, attribute, values: &[f64]| rogue("").sweep(actor, attribute, values);
    assert_refused(
        sweep("hreo", "Power", &[1.0, 2.0]),
        r#"it has ["hero", "dummy"]"#,
    );
    assert_refused(
        sweep("hero", "Powr", &[1.0, 2.0]),
        r#"did you mean "Power""#,
    );
    assert_refused(sweep("hero", "Doubled", &[1.0, 2.0]), "derived");
    assert_refused(sweep("hero", "Crit", &[0.0, 30.0]), "cannot start at 30");
    for values in [
        &[][..],
        &[1.0],
        &[0.1; 3],
        &[1.0, f64::NAN],
        &[1.0, f64::INFINITY],
    ] {
        assert_refused(sweep("hero", "Power", values), "finite values");
    }
}

#[test]
fn a_link_that_carries_nothing_is_an_error_and_not_a_lost_fight() {
    let simulation = rogue("").with_net("100ms,0ms,100%".parse().unwrap());
    assert_refused(simulation.with_fights(1).run(), r#"over this link: "hero""#);
}

#[test]
fn runs_on_other_seeds_cannot_be_compared() {
    assert_refused(run(rogue(""), 2).compare(&run(rogue(""), 3)), "same seed");
}
