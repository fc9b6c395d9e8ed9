//! No text, however broken, makes loading or its messages panic.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::schema::loads;

const EVERYTHING: &str = include_str!("everything.toml");
const PIECES: &[&str] = &[
    "\"",
    "'",
    "\"\"\"",
    "\\",
    "\\u00e9",
    "é",
    "\n",
    "\r",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    ",",
    ".",
    "=",
    "#",
    " ",
    "-",
    "^",
    "1",
    "%",
    "e",
    "not ",
    " and ",
    "param.",
    "source.",
    "context.",
    "snapshot(",
    "has(",
    "min(",
    "stacks(Buff, ",
    "Health",
    "Armor",
    "amount",
];

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mangled_file_loads_or_is_refused(edits in prop::collection::vec((any::<Index>(), 0..6usize, select(PIECES)), 1..6)) {
        let mut text = EVERYTHING.to_owned();
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        if let Err(error) = loads(&text) {
            prop_assert!(error.errors().all(|error| error.line().is_some()) && error.to_string().contains("found"));
        }
    }

    #[test]
    fn a_random_formula_compiles_or_is_refused(pieces in prop::collection::vec(select(PIECES), 0..8)) {
        if let Err(error) = crate::load("").unwrap().query(&pieces.concat(), &[]) {
            prop_assert!(error.errors().all(|error| error.file() == "formula") && error.to_string().contains("found"));
        }
    }
}
