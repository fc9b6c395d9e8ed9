use std::path::{Path, PathBuf};

use spellwire::{Rules, TickRate};
use spellwire_lab::{Scenario, find_scenarios};

const RATES: [u32; 4] = [20, 30, 60, 128];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[test]
fn every_recipe_passes_without_a_warning_at_every_common_tick_rate() {
    let recipes = find_scenarios(root().join("cookbook")).unwrap();
    assert!(recipes.len() >= 20);
    for recipe in &recipes {
        for rate in RATES.map(|rate| TickRate::new(rate).unwrap()) {
            let scenario =
                Scenario::from_builder(Rules::builder().path(recipe).tick_rate(rate)).unwrap();
            let verdict = scenario.run();
            assert!(
                verdict.passed() && verdict.checks() > 0,
                "at {rate:?}:\n{verdict}"
            );
            assert_eq!(
                (scenario.rules().warnings(), verdict.errors()),
                (&[][..], &[][..])
            );
        }
    }
}

#[test]
fn the_order_of_things_holds_at_every_common_tick_rate() {
    let files = find_scenarios(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules")).unwrap();
    assert!(!files.is_empty());
    for file in &files {
        for rate in RATES.map(|rate| TickRate::new(rate).unwrap()) {
            let verdict = Scenario::from_builder(Rules::builder().path(file).tick_rate(rate))
                .unwrap()
                .run();
            assert!(
                verdict.passed() && verdict.checks() > 0,
                "at {rate:?}:\n{verdict}"
            );
        }
    }
}

#[test]
fn the_manual_lists_every_recipe() {
    let page = std::fs::read_to_string(root().join("docs/cookbook.md")).unwrap();
    for recipe in find_scenarios(root().join("cookbook")).unwrap() {
        let link = format!("(../cookbook/{})", recipe.file_name().unwrap().display());
        assert!(page.contains(&link), "{link}");
    }
}
