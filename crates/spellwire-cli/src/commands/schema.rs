//! `spellwire schema`: the JSON Schema of rules files.

use std::io::Write;

use spellwire::Rules;

use super::Outcome;
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Changes nothing: the schema is one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(_: Args) -> anyhow::Result<Outcome> {
    writeln!(terminal::stdout(), "{}", Rules::json_schema())?;
    Ok(Outcome::Success)
}
