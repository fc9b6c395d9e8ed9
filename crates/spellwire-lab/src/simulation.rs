//! Plays many fights between actors with priority lists, and measures them.

mod batch;
mod comparison;
mod curves;
mod error;
mod estimate;
mod fight;
mod fighter;
mod lineup;
mod local;
mod networked;
mod replay;
mod summary;
mod sweep;
mod tally;

use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use spellwire::internals::script;
use spellwire::{Diagnostic, Rules, RulesBuilder, Seed};
use spellwire_net::Conditions;

pub use self::comparison::{Comparison, Contrast, Difference};
pub use self::curves::Curve;
pub use self::error::SimulationError;
pub use self::estimate::Estimate;
use self::lineup::Lineup;
pub use self::replay::{Replay, Span, SpanKind};
pub use self::summary::{AbilitySummary, ActorSummary, FightResult, Summary};
pub use self::sweep::{Sweep, SweepPoint};

/// A file with a `[simulation]` table, loaded and ready to run.
///
/// ```
/// use spellwire::Rules;
/// use spellwire_lab::Simulation;
///
/// let text = r#"
///     attributes.Health = 1000
///     abilities.Stab.cooldown = "2s"
///     abilities.Stab.steps = [{ modify = "Health", add = "-random(10, 30)", on = "targets" }]
///
///     [simulation.actors]
///     rogue = { abilities = ["Stab"], priority = [{ use = "Stab" }] }
///     dummy = { team = 2 }
/// "#;
/// let simulation = Simulation::from_builder(Rules::builder().text("stab.toml", text))?;
/// let summary = simulation.with_fights(200).run()?;
/// let rogue = summary.actor("rogue").unwrap();
/// assert!((rogue.dps.mean - 10.0).abs() < 0.2);
/// # Ok::<(), spellwire_lab::simulation::SimulationError>(())
/// ```
#[derive(Clone)]
pub struct Simulation {
    lineup: Lineup,
    fights: u32,
    seed: Seed,
    threads: Option<NonZeroUsize>,
    net: Option<Conditions>,
    progress: Option<Arc<dyn Fn(u32) + Send + Sync>>,
}

impl Simulation {
    /// How many fights a run has unless it is told.
    pub const DEFAULT_FIGHTS: u32 = 1000;
    /// The most fights in one run.
    pub const MAX_FIGHTS: u32 = 1_000_000;
    /// The most actors in a fight.
    pub const MAX_ACTORS: usize = 200;
    /// The most that fights times actors may come to, since each result is kept.
    pub const MAX_RESULTS: u64 = 10_000_000;

    /// Loads a simulation file, and the ruleset that it names.
    ///
    /// # Errors
    /// With every mistake in either; if the file has no `[simulation]`; if it has fewer than two
    /// teams, or too many actors.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SimulationError> {
        Self::from_builder(Rules::builder().path(path))
    }

    /// Loads the simulation among a builder's files, with its extensions and tick rate.
    ///
    /// # Errors
    /// As [`Simulation::load`].
    pub fn from_builder(builder: RulesBuilder) -> Result<Self, SimulationError> {
        let (rules, script) = script::simulation(builder)?;
        Ok(Self {
            lineup: Lineup::new(rules, script)?,
            fights: Self::DEFAULT_FIGHTS,
            seed: Seed::default(),
            threads: None,
            net: None,
            progress: None,
        })
    }

    /// Sets how many fights a run has.
    #[must_use]
    pub fn with_fights(self, fights: u32) -> Self {
        Self { fights, ..self }
    }

    /// Sets what the fights' own seeds are drawn from. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: Seed) -> Self {
        Self { seed, ..self }
    }

    /// Uses at most this many threads, in place of one for each core. The figures stay the same.
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self {
            threads: Some(threads),
            ..self
        }
    }

    /// Drives each `player` actor from its own predicting client, over a link like this. If no
    /// actor is a `player`, each one with a priority list counts as one.
    #[must_use]
    pub fn with_net(self, conditions: Conditions) -> Self {
        Self {
            net: Some(conditions),
            ..self
        }
    }

    /// Calls `progress`, from any thread, with the number of fights finished since the last call.
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(u32) + Send + Sync + 'static) -> Self {
        Self {
            progress: Some(Arc::new(progress)),
            ..self
        }
    }

    /// Its `title`.
    pub fn title(&self) -> Option<&str> {
        self.lineup.script.title.as_deref()
    }

    /// The likely slips in its files.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.lineup.rules.warnings()
    }

    /// Plays every fight.
    ///
    /// # Errors
    /// If there are no fights or too many, or a fight cannot be played to its end.
    pub fn run(&self) -> Result<Summary, SimulationError> {
        Ok(Summary::new(&self.lineup, batch::play(self)?))
    }

    /// Plays one fight with its log. `seed` is that fight's own: see [`FightResult::seed`].
    ///
    /// # Errors
    /// If the fight cannot be played to its end.
    pub fn replay(&self, seed: Seed) -> Result<Replay, SimulationError> {
        replay::play(self, seed)
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("title", &self.title())
            .field("fights", &self.fights)
            .field("seed", &self.seed)
            .field("net", &self.net)
            .finish_non_exhaustive()
    }
}
