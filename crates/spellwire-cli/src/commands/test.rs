//! `spellwire test`: runs scenarios.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde_json::json;
use spellwire::{Diagnostic, Rules, Seed, TickRate};
use spellwire_lab::{Scenario, Verdict, find_scenarios};
use spellwire_net::Conditions;

use super::Outcome;
use super::check::to_json;
use crate::play::StopSignal;
use crate::terminal::{self, DIM, GREEN, Plain, RED, counted};
use crate::watch::Watch;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Scenario files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Drive each player from a predicting client, over a link such as `average` or `100ms,15ms,2%`
    #[arg(long)]
    net: Option<Conditions>,
    /// What the rolls and the link's losses start from
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Ticks a second, in place of the rules' own
    #[arg(long, value_name = "N", value_parser = tick_rate)]
    tick_rate: Option<TickRate>,
    /// Show every event, why each refusal happened, and how each checked attribute came about
    #[arg(long)]
    log: bool,
    /// Run again whenever a scenario or its rules change, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn tick_rate(text: &str) -> Result<TickRate, String> {
    let rate = text.parse().ok().and_then(TickRate::new);
    rate.ok_or_else(|| format!("it must be a whole number from 1 to {}", TickRate::MAX))
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    if !args.watch {
        return run_once(&args, None);
    }
    let stop = StopSignal::install()?;
    let mut watch = Watch::new(&args.paths, usize::MAX);
    let mut outcome = run_once(&args, Some(&mut watch))?;
    while !terminal::pipe_is_closed() {
        terminal::note(format_args!(
            "\n{DIM}waiting for a change; Ctrl-C stops{DIM:#}\n"
        ));
        if !watch.wait(|| stop.is_raised()) {
            break;
        }
        outcome = run_once(&args, Some(&mut watch)).unwrap_or_else(|error| {
            terminal::error(format_args!("{error:#}"));
            Outcome::BadInput
        });
    }
    Ok(outcome)
}

fn run_once(args: &Args, watch: Option<&mut Watch>) -> anyhow::Result<Outcome> {
    let mut run = TestRun {
        args,
        watch,
        passed: 0,
        failed: 0,
        checks: 0,
        failures: Vec::new(),
        outcome: Outcome::Success,
    };
    for file in files(&args.paths)? {
        run.test(&file)?;
    }
    run.summarise()?;
    Ok(run.outcome)
}

fn files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(
            find_scenarios(path).with_context(|| format!("cannot read `{}`", path.display()))?,
        );
    }
    if files.is_empty() {
        bail!("no file there has a `[scenario]` table; `spellwire init` writes an example");
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

struct TestRun<'a> {
    args: &'a Args,
    watch: Option<&'a mut Watch>,
    passed: usize,
    failed: usize,
    checks: u64,
    failures: Vec<Diagnostic>,
    outcome: Outcome,
}

impl TestRun<'_> {
    fn test(&mut self, file: &Path) -> io::Result<()> {
        let mut builder = Rules::builder().path(file);
        if let Some(rate) = self.args.tick_rate {
            builder = builder.tick_rate(rate);
        }
        let loaded = Scenario::from_builder(builder);
        if let Some(watch) = &mut self.watch {
            watch.follow(loaded.as_ref().map(Scenario::rules));
        }
        match loaded {
            Ok(scenario) => {
                let scenario = self.configure(scenario);
                self.report(file, &scenario, &scenario.run())
            }
            Err(error) => {
                self.count(Outcome::BadInput);
                self.failures.extend(error.errors().cloned());
                terminal::note(format_args!("{error:#}"));
                self.say(format_args!(
                    "{RED}FAILED{RED:#} {}: it does not load",
                    Plain(file.display())
                ))
            }
        }
    }

    fn configure(&self, scenario: Scenario) -> Scenario {
        let mut scenario = scenario.with_seed(Seed(self.args.seed));
        if let Some(net) = self.args.net {
            scenario = scenario.with_net(net);
        }
        if self.args.log {
            scenario.with_log()
        } else {
            scenario
        }
    }

    fn report(&mut self, file: &Path, scenario: &Scenario, verdict: &Verdict) -> io::Result<()> {
        self.count(if verdict.passed() {
            Outcome::Success
        } else {
            Outcome::Failed
        });
        self.checks += verdict.checks();
        self.failures.extend_from_slice(verdict.failures());
        for line in verdict.log() {
            self.say(Plain(line))?;
        }
        for error in verdict.errors() {
            terminal::warning(format_args!(
                "{} raised an `error` event: {error}",
                file.display()
            ));
        }
        if verdict.passed() && verdict.checks() == 0 {
            terminal::warning(format_args!("{} checked nothing", file.display()));
        }
        let (style, word) = if verdict.passed() {
            (GREEN, "ok")
        } else {
            (RED, "FAILED")
        };
        let title = scenario
            .title()
            .map(|title| format!("{} ", Plain(title)))
            .unwrap_or_default();
        self.say(format_args!(
            "{style}{word:<6}{style:#} {title}{DIM}({}){DIM:#}",
            Plain(file.display())
        ))?;
        if !verdict.passed() {
            self.say(format_args!("\n{verdict:#}\n"))?;
        }
        Ok(())
    }

    fn count(&mut self, outcome: Outcome) {
        self.outcome = self.outcome.max(outcome);
        if outcome == Outcome::Success {
            self.passed += 1;
        } else {
            self.failed += 1;
        }
    }

    /// With `--json`, standard output is kept for the object.
    fn say(&self, line: impl std::fmt::Display) -> io::Result<()> {
        if self.args.json {
            terminal::note(line);
            return Ok(());
        }
        writeln!(terminal::stdout(), "{line}")
    }

    fn summarise(&self) -> anyhow::Result<()> {
        let Self {
            passed,
            failed,
            checks,
            ..
        } = self;
        if self.args.json {
            let failures = to_json(&self.failures.iter().collect::<Vec<_>>());
            return terminal::json(
                &json!({ "passed": passed, "failed": failed, "checks": checks, "failures": failures }),
            );
        }
        let checks = counted(*checks as usize, "check", "checks");
        Ok(self.say(format_args!("\n{passed} passed, {failed} failed, {checks}"))?)
    }
}
