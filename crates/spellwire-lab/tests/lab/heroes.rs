//! The heroes of `examples/heroes`, and the guide to Space.

use std::fs;
use std::path::{Path, PathBuf};

use spellwire::{Rules, TickRate};
use spellwire_lab::{Scenario, Simulation, find_scenarios};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn scenarios() -> Vec<PathBuf> {
    let files = find_scenarios(root().join("examples/heroes")).unwrap();
    assert!(files.len() >= 40, "eight kits have five entries each");
    files
}

#[track_caller]
fn assert_passes_cleanly(scenario: Scenario) {
    let verdict = scenario.run();
    assert!(verdict.passed() && verdict.checks() >= 3, "{verdict}");
    assert_eq!(
        (scenario.rules().warnings(), verdict.errors()),
        (&[][..], &[][..]),
        "{:?}",
        scenario.title()
    );
}

#[test]
fn every_entry_has_its_numbers_at_a_low_and_a_high_tick_rate() {
    for file in scenarios() {
        for rate in [30, 120].map(|rate| TickRate::new(rate).unwrap()) {
            let builder = Rules::builder().path(&file).tick_rate(rate);
            assert_passes_cleanly(Scenario::from_builder(builder).unwrap());
        }
    }
}

#[test]
fn every_entry_has_its_numbers_when_predicted() {
    for file in scenarios() {
        let scenario = Scenario::load(file).unwrap();
        assert_passes_cleanly(scenario.with_net("average".parse().unwrap()));
    }
}

#[test]
fn both_duellists_close_in_and_fight() {
    let duel = Simulation::load(root().join("examples/heroes/duel.toml")).unwrap();
    let summary = duel.with_fights(2).run().unwrap();
    assert_eq!(summary.errors, 0);
    for (actor, ability) in [("cutpurse", "Nick"), ("vesper", "Stars")] {
        let used = summary.actor(actor).unwrap().ability(ability).unwrap();
        assert!(used.damage > 100.0, "{used:?}");
    }
}

#[test]
fn the_guide_to_space_is_one_scenario_that_passes() {
    let page = fs::read_to_string(root().join("docs/space.md")).unwrap();
    let blocks = page.split("```toml\n").skip(1);
    let text: String = blocks.filter_map(|it| it.split("```").next()).collect();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("space.toml");
    fs::write(&file, text).unwrap();
    assert_passes_cleanly(Scenario::load(file).unwrap());
}
