//! `spellwire sim`: the balance simulator.

mod figures;
mod numbers;
mod output;
mod page;
mod range;
mod sheet;
mod study;
mod tables;
mod text;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use spellwire_lab::Simulation;
use spellwire_net::Conditions;

use self::output::{Format, Outputs};
use self::range::SweepRange;
use self::study::Study;
use super::Outcome;
use crate::terminal::{self, Plain};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A file with a `[simulation]` table
    file: PathBuf,
    /// How many fights to play
    #[arg(long, default_value_t = Simulation::DEFAULT_FIGHTS, value_name = "N")]
    fights: u32,
    /// What the fights' own seeds are drawn from
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// How many threads to use; the figures do not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Play through predicting clients on a link such as `average` or `100ms,15ms,2%`, and show what it costs
    #[arg(long)]
    net: Option<Conditions>,
    /// Play a second file on the same seeds, and say whether it differs by more than noise
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Vary a starting value, as in `mage.Intelligence=10..30`, and give its stat weight; may be repeated
    #[arg(long, value_name = "ACTOR.ATTRIBUTE=FROM..TO")]
    sweep: Vec<SweepRange>,
    /// How many values each sweep tries
    #[arg(long, default_value_t = 5, value_name = "N", requires = "sweep", value_parser = range::steps)]
    steps: usize,
    /// Play only the fight that has this seed, and show its log
    #[arg(long, value_name = "SEED", conflicts_with_all = ["fights", "seed", "compare", "sweep"])]
    replay: Option<u64>,
    /// Write the report as one self-contained page, with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the figures as CSV, one in each row
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write each fight's seed and results as CSV
    #[arg(long, value_name = "FILE")]
    csv_fights: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let outputs = Outputs::check(args)?;
    let study = Study::run(args)?;
    let figures = figures::of(&study);
    outputs.write(|format| match format {
        Format::Page => page::render(&study).map(String::into_bytes),
        Format::Figures => sheet::figures(&figures),
        Format::Fights => sheet::fights(&study),
    })?;
    if args.json {
        terminal::json(&figures)?;
    } else {
        let mut out = std::io::BufWriter::new(terminal::stdout());
        for line in &study.log {
            writeln!(out, "{}", Plain(line))?;
        }
        text::write(&mut out, &study)?;
        out.flush()?;
    }
    Ok(Outcome::Success)
}
