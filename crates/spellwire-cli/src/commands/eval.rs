//! `spellwire eval`: a formula's value for a freshly spawned actor.

use std::io::Write;

use anyhow::ensure;
use serde_json::json;
use spellwire::{ActorSpec, Seed, Subjects, World};

use super::Outcome;
use crate::ruleset::RulesArg;
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The formula, such as "80 + 2.5 * Vigor"
    #[arg(allow_hyphen_values = true)]
    formula: String,
    #[command(flatten)]
    rules: RulesArg,
    /// Spawn the actor from this archetype
    #[arg(long, value_name = "NAME")]
    archetype: Option<String>,
    /// What `level` reads
    #[arg(long, default_value_t = 1.0, value_name = "N")]
    level: f64,
    /// What `chance` and `random` roll from
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let rules = args.rules.load()?;
    let query = rules.query(&args.formula, &[])?;
    let spec = match &args.archetype {
        Some(name) => rules.archetype(name)?.into(),
        None => ActorSpec::new(),
    };
    let mut world = World::new(rules, Seed(args.seed));
    let actor = world.spawn(spec)?;
    let subjects = Subjects::of(actor)
        .with_target(actor)
        .with_level(args.level)
        .with_seed(Seed(args.seed));
    // Adding zero turns -0 into 0.
    let value = query.evaluate(&world, subjects) + 0.0;
    ensure!(
        value.is_finite(),
        "`{}` is not finite: it gives {value}",
        args.formula
    );
    if args.json {
        terminal::json(&json!({ "value": value }))?;
    } else {
        writeln!(terminal::stdout(), "{value}")?;
    }
    Ok(Outcome::Success)
}
