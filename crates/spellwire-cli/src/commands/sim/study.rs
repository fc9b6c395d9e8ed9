//! Plays all the runs that one call asks for.

use std::path::{Path, PathBuf};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use spellwire::Seed;
use spellwire_lab::Simulation;
use spellwire_lab::simulation::{Comparison, FightResult, SimulationError, Summary, Sweep};
use spellwire_net::Conditions;

use super::Args;
use crate::terminal;

pub struct Study {
    /// Absent for a replay, whose one fight has its own.
    pub seed: Option<u64>,
    pub net: Option<Conditions>,
    pub first: Build,
    /// The file of `--compare`, and how it differs.
    pub second: Option<(Build, Comparison)>,
    pub sweeps: Vec<Sweep>,
    /// A replay's log.
    pub log: Vec<String>,
}

/// One file, and what came of it.
pub struct Build {
    pub file: PathBuf,
    pub simulation: Simulation,
    pub summary: Summary,
    /// With `--net`: how these fights differ from the same ones without a network.
    pub net_cost: Option<Comparison>,
}

impl Study {
    pub fn run(args: &Args) -> anyhow::Result<Self> {
        let bar = progress_bar(args)?;
        let first = load(&args.file, args, &bar)?;
        if let Some(seed) = args.replay {
            return Self::replay(first, Seed(seed), args);
        }
        let second = args
            .compare
            .as_ref()
            .map(|file| load(file, args, &bar))
            .transpose()?;
        for range in &args.sweep {
            first.check_sweep(&range.actor, &range.attribute, &range.values(args.steps))?;
        }
        let mut study = Self::of(Build::run(&args.file, first, args.net)?, args);
        if let Some((file, second)) = args.compare.as_ref().zip(second) {
            let second = Build::run(file, second, args.net)?;
            let comparison = study.first.summary.compare(&second.summary)?;
            study.second = Some((second, comparison));
        }
        for range in &args.sweep {
            let values = range.values(args.steps);
            study.sweeps.push(study.first.simulation.sweep(
                &range.actor,
                &range.attribute,
                &values,
            )?);
        }
        bar.finish_and_clear();
        study.builds().for_each(Build::warn);
        Ok(study)
    }

    pub fn builds(&self) -> impl Iterator<Item = &Build> {
        [&self.first]
            .into_iter()
            .chain(self.second.iter().map(|(build, _)| build))
    }

    fn of(first: Build, args: &Args) -> Self {
        let seed = args.replay.is_none().then_some(args.seed);
        Self {
            seed,
            net: args.net,
            first,
            second: None,
            sweeps: Vec::new(),
            log: Vec::new(),
        }
    }

    fn replay(mut simulation: Simulation, seed: Seed, args: &Args) -> anyhow::Result<Self> {
        if let Some(net) = args.net {
            simulation = simulation.with_net(net);
        }
        let replay = simulation.replay(seed)?;
        let build = Build {
            file: args.file.clone(),
            simulation,
            summary: replay.summary,
            net_cost: None,
        };
        build.warn();
        Ok(Self {
            log: replay.log,
            ..Self::of(build, args)
        })
    }
}

impl Build {
    pub fn title(&self) -> String {
        self.simulation
            .title()
            .map_or_else(|| self.file.display().to_string(), str::to_owned)
    }

    /// An actor's worst, median and best fight, by its damage per second.
    pub fn notable_fights(&self, seat: usize) -> [&FightResult; 3] {
        let mut fights: Vec<_> = self.summary.fights.iter().collect();
        fights.sort_by(|a, b| a.dps[seat].total_cmp(&b.dps[seat]));
        [0, fights.len() / 2, fights.len() - 1].map(|rank| fights[rank])
    }

    fn run(
        file: &Path,
        simulation: Simulation,
        net: Option<Conditions>,
    ) -> Result<Self, SimulationError> {
        let mut build = Self {
            file: file.to_owned(),
            summary: simulation.run()?,
            simulation,
            net_cost: None,
        };
        if let Some(net) = net {
            build.simulation = build.simulation.with_net(net);
            let offline = std::mem::replace(&mut build.summary, build.simulation.run()?);
            build.net_cost = Some(offline.compare(&build.summary)?);
        }
        Ok(build)
    }

    fn warn(&self) {
        let file = self.file.display();
        let summary = &self.summary;
        if let Some(error) = &summary.first_error {
            let count = summary.errors;
            terminal::warning(format_args!(
                "`{file}` raised `error` events, {count} in all. The first: {error}"
            ));
        }
        if summary.actors.iter().all(|actor| actor.damage == 0.0) {
            terminal::warning(format_args!(
                "nobody in `{file}` dealt any damage: look at its `priority` lists, positions and `damage`"
            ));
        }
    }
}

fn load(file: &Path, args: &Args, bar: &ProgressBar) -> anyhow::Result<Simulation> {
    let simulation = match Simulation::load(file) {
        Err(SimulationError::Load(error)) => return Err(error.into()),
        other => other.with_context(|| format!("cannot run `{}`", file.display()))?,
    };
    for warning in simulation.warnings() {
        terminal::note(format_args!("{warning:#}\n"));
    }
    let mut simulation = simulation
        .with_fights(args.fights)
        .with_seed(Seed(args.seed));
    if let Some(threads) = args.threads {
        simulation = simulation.with_threads(threads);
    }
    let bar = bar.clone();
    Ok(simulation.with_progress(move |fights| bar.inc(fights.into())))
}

/// It is drawn only on a terminal, and only once a fight has ended.
fn progress_bar(args: &Args) -> anyhow::Result<ProgressBar> {
    let files = 1 + usize::from(args.compare.is_some());
    let runs = files * (1 + usize::from(args.net.is_some())) + args.sweep.len() * args.steps;
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} fights, {eta} left")?;
    let bar = ProgressBar::new(runs as u64 * u64::from(args.fights));
    Ok(bar.with_style(style).with_finish(ProgressFinish::AndClear))
}
