//! `spellwire replay`: plays a recording again, and verifies it if this release made it.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;
use spellwire::record::{Replay, ReplayError};

use super::Outcome;
use crate::terminal::{self, DIM, Plain, counted};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A recording, as `--record` writes it
    file: PathBuf,
    /// Show every event
    #[arg(long, conflicts_with = "json")]
    log: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    /// How many were played.
    ticks: u64,
    /// Whether each of them was compared with the recording, and agreed.
    verified: bool,
    /// The release that made it. Absent if the recording is cut short within its start.
    recorded_by: Option<String>,
    /// Where the replay stopped. Absent if the recording is cut short within its start.
    state_hash: Option<String>,
    cut_short: bool,
    diverged: Option<Divergence>,
}

#[derive(Serialize)]
struct Divergence {
    tick: u64,
    actor: Option<String>,
}

impl Report {
    fn summary(&self) -> Option<String> {
        let (hash, release) = (self.state_hash.as_ref()?, self.recorded_by.as_ref()?);
        let ticks = counted(self.ticks as usize, "tick", "ticks");
        if self.verified || self.diverged.is_some() {
            return Some(format!("{ticks} verified, state hash {hash}"));
        }
        let this = env!("CARGO_PKG_VERSION");
        let which = match numbers(release) <= numbers(this) {
            true => "an earlier",
            false => "a later",
        };
        Some(format!(
            "{ticks} played, state hash {hash}\n\
             Spellwire {release}, {which} release, recorded it. This is {this}, which repeated its \
             calls and did not compare the results."
        ))
    }
}

/// The major, minor and patch numbers of a release.
fn numbers(release: &str) -> Vec<u64> {
    let parts = release.split(['.', '-', '+']).take(3);
    parts.map_while(|part| part.parse().ok()).collect()
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let name = || format!("cannot replay `{}`", args.file.display());
    let file = File::open(&args.file).with_context(name)?;
    let mut report = Report::default();
    let ending = match Replay::open(BufReader::new(file)) {
        Ok(mut replay) => {
            let ending = play(&mut replay, args.log)?;
            report.ticks = replay.ticks();
            report.verified = replay.verifies();
            report.recorded_by = Some(replay.recorded_by().into());
            report.state_hash = Some(format!("{:016x}", replay.world().state_hash()));
            ending
        }
        Err(error) => Some(error),
    };
    match ending {
        None => {}
        Some(ReplayError::CutShort) => {
            terminal::error("the recording is cut short; it was played as far as it goes");
            report.cut_short = true;
        }
        Some(error @ ReplayError::Diverged { tick, actor, .. }) => {
            terminal::error(error);
            report.verified = false;
            let actor = actor.map(|actor| actor.to_string());
            report.diverged = Some(Divergence {
                tick: tick.0,
                actor,
            });
        }
        Some(error) => return Err(error).with_context(name),
    }
    if args.json {
        terminal::json(&report)?;
    } else if let Some(summary) = report.summary() {
        writeln!(terminal::stdout(), "{summary}")?;
    }
    Ok(if report.cut_short || report.diverged.is_some() {
        Outcome::Failed
    } else {
        Outcome::Success
    })
}

/// Gives what stopped the replay early, if anything did.
fn play(replay: &mut Replay<BufReader<File>>, log: bool) -> anyhow::Result<Option<ReplayError>> {
    loop {
        let played = replay.step();
        let tick = replay.world().tick();
        let rules = replay.world().rules();
        for event in replay.events().iter().filter(|_| log) {
            let event = Plain(event.display(rules));
            writeln!(terminal::stdout(), "{DIM}{tick:>7}{DIM:#}  {event}")?;
        }
        if !matches!(played, Ok(true)) {
            return Ok(played.err());
        }
    }
}
