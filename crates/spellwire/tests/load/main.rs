//! Loading: what is accepted, what is refused, and what the messages say.

mod definitions;
mod diagnostics;
mod files;
mod formulas;
mod include;
mod inheritance;
mod limits;
mod mangled;
mod reuse;
mod scenarios;
mod schema;
mod steps;
mod tables;
mod warnings;

use spellwire::{ActorSpec, Diagnostic, Rules, Seed, Subjects, World};

/// Something of every kind, for the tests' own lines to refer to.
const COMMON: &str = r#"
    context = { critical = "flag", bonus = "number", push = "vector", kind = "tag" }
    curves.Ramp = { keys = [[1, 10], [3, 30]] }
    [attributes]
    Health = 100
    Armor = 10
    MaxHealth = { derive = "100 + Armor" }
    Damage = { meta = true }
    [effects]
    Hit = {}
    Buff = { duration = "5s" }
    Dose = { duration = "param.Time" }
    [abilities]
    Dash = { cooldown = "1s", tags = ["Move.Dash"] }
"#;

fn load(text: &str) -> Result<Rules, spellwire::LoadError> {
    Rules::builder()
        .text("common.toml", COMMON)
        .text("test.toml", text)
        .build()
}

fn said(diagnostic: &Diagnostic) -> String {
    format!(
        "{}; {}",
        diagnostic.message(),
        diagnostic.hint().unwrap_or_default()
    )
}

/// The text from where a diagnostic points to the end of that line.
fn pointed_at<'a>(diagnostic: &Diagnostic, text: &'a str) -> &'a str {
    let line = text.lines().nth(diagnostic.line().unwrap() - 1).unwrap();
    &line[line
        .char_indices()
        .nth(diagnostic.column().unwrap() - 1)
        .map_or(line.len(), |(at, _)| at)..]
}

/// There is exactly one diagnostic; it has a hint, says `words` and points at `mark`.
#[track_caller]
fn assert_only<'a>(
    found: impl IntoIterator<Item = &'a Diagnostic>,
    text: &str,
    mark: &str,
    words: &str,
) {
    let found: Vec<_> = found.into_iter().collect();
    let [only] = found[..] else {
        panic!(
            "{text}\ngave {:#?}",
            found.into_iter().map(said).collect::<Vec<_>>()
        );
    };
    assert!(
        only.hint().is_some() && said(only).contains(words),
        "{text}\n{only}"
    );
    assert!(
        only.file() == "test.toml" && pointed_at(only, text).starts_with(mark),
        "{text}\n{only}"
    );
}

#[track_caller]
fn refused(text: &str, mark: &str, words: &str) {
    assert_only(load(text).expect_err(text).errors(), text, mark, words);
}

#[track_caller]
fn accepted(text: &str) {
    let said: Vec<_> = load(text).unwrap().warnings().iter().map(said).collect();
    assert!(said.is_empty(), "{text}\n{said:#?}");
}

#[track_caller]
fn warned(text: &str, mark: &str, words: &str) {
    assert_only(load(text).unwrap().warnings(), text, mark, words);
}

/// A formula's value for a fresh actor.
#[track_caller]
fn value_for(rules: &Rules, spec: impl Into<ActorSpec>, formula: &str) -> f64 {
    let mut world = World::new(rules.clone(), Seed(1));
    let actor = world.spawn(spec.into()).unwrap();
    rules
        .query(formula, &[])
        .unwrap()
        .evaluate(&world, Subjects::of(actor))
}
