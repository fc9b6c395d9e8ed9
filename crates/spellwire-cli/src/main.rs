//! The `spellwire` command.

mod commands;
mod play;
mod report_file;
mod ruleset;
mod secret;
mod terminal;
mod watch;

use std::process::ExitCode;

use clap::Parser;
use spellwire::LoadError;

use crate::commands::{Command, Outcome};

/// A networked gameplay ability system: check, test, play and serve rulesets.
#[derive(Debug, Parser)]
#[command(name = "spellwire", version, after_help = EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUSES: &str =
    "Exit status: 0 success, 1 a check or test failed, 2 the input or the call is wrong.";

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(outcome) => outcome.into(),
        Err(error) => {
            match error.downcast_ref::<LoadError>() {
                Some(diagnostics) => terminal::note(format_args!("{diagnostics:#}")),
                None => terminal::error(format_args!("{error:#}")),
            }
            Outcome::BadInput.into()
        }
    }
}
