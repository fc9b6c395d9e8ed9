//! `spellwire check`: every error and warning in a ruleset.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};
use spellwire::{AbilityId, AttributeId, Diagnostic, EffectId, Rules};

use super::Outcome;
use crate::terminal::{self, GREEN, Plain, counted};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A ruleset (a TOML file or a folder of them), a scenario or a simulation
    path: PathBuf,
    /// Exit with 1 if there are warnings
    #[arg(long)]
    deny_warnings: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let loaded = Rules::load(&args.path);
    let (errors, warnings): (Vec<_>, Vec<_>) = match &loaded {
        Ok(rules) => (Vec::new(), rules.warnings().iter().collect()),
        Err(error) => (error.errors().collect(), error.warnings().collect()),
    };
    match &loaded {
        Ok(rules) => print_warnings(rules),
        Err(error) => terminal::note(format_args!("{error:#}")),
    }
    if args.json {
        terminal::json(&json!({ "errors": to_json(&errors), "warnings": to_json(&warnings) }))?;
    } else if let Ok(rules) = &loaded {
        writeln!(
            terminal::stdout(),
            "{GREEN}ok{GREEN:#} {}: {}, {}, {}, {}",
            Plain(args.path.display()),
            counted(rules.all::<AttributeId>().len(), "attribute", "attributes"),
            counted(rules.all::<EffectId>().len(), "effect", "effects"),
            counted(rules.all::<AbilityId>().len(), "ability", "abilities"),
            counted(warnings.len(), "warning", "warnings"),
        )?;
    }
    Ok(if !errors.is_empty() {
        Outcome::BadInput
    } else if args.deny_warnings && !warnings.is_empty() {
        Outcome::Failed
    } else {
        Outcome::Success
    })
}

fn print_warnings(rules: &Rules) {
    for warning in rules.warnings() {
        terminal::note(format_args!("{warning:#}\n"));
    }
}

/// `message` includes the hint, since editors show nothing else.
pub fn to_json(diagnostics: &[&Diagnostic]) -> Value {
    let one = |found: &&Diagnostic| {
        let message = match found.hint() {
            Some(hint) => format!("{}; {hint}", found.message()),
            None => found.message().to_owned(),
        };
        let [line, column] = [found.line(), found.column()].map(Option::unwrap_or_default);
        json!({ "file": found.file(), "line": line, "column": column, "message": message })
    };
    diagnostics.iter().map(one).collect()
}
