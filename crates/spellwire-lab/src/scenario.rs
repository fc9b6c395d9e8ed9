//! Runs a designer's test on a world, or on a server and its predicting clients.

mod act;
mod counts;
mod judge;
mod local;
mod memory;
mod networked;
mod run;
mod schedule;
mod search;
mod verdict;
mod watch;

use std::path::Path;

use spellwire::internals::script;
use spellwire::{ActorSpec, LoadError, Rules, RulesBuilder, Seed};
use spellwire_net::Conditions;

use self::run::Run;
pub use self::search::{assert_scenarios_pass, find_scenarios};
pub use self::verdict::Verdict;
pub use self::watch::Moment;
use self::watch::Watcher;

/// A file with a `[scenario]` table, loaded and ready to run.
///
/// ```
/// use spellwire::Rules;
/// use spellwire_lab::Scenario;
///
/// let text = r#"
///     attributes.Health = 100
///     scenario.actors.hero = { player = true }
///     scenario.timeline = [
///       { at = "1s", modify = "Health", add = -30, on = "hero" },
///       { at = "2s", expect = "hero.Health", view = "hero", is = 70 },
///     ]
/// "#;
/// let scenario = Scenario::from_builder(Rules::builder().text("hit.toml", text))?;
/// assert!(scenario.run().passed());
/// assert!(scenario.with_net("200ms".parse()?).run().passed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario {
    rules: Rules,
    script: script::Scenario,
    seed: Seed,
    net: Option<Conditions>,
    keeps_log: bool,
}

impl Scenario {
    /// Loads a scenario file, and the ruleset that it names.
    ///
    /// # Errors
    /// With every mistake in either, or if the file has no `[scenario]`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::from_builder(Rules::builder().path(path))
    }

    /// Loads the scenario among a builder's files, with its extensions and tick rate.
    ///
    /// # Errors
    /// As [`Scenario::load`].
    pub fn from_builder(builder: RulesBuilder) -> Result<Self, LoadError> {
        let (rules, script) = script::scenario(builder)?;
        Ok(Self {
            rules,
            script,
            seed: Seed::default(),
            net: None,
            keeps_log: false,
        })
    }

    /// Sets what the rolls, and a simulated network's losses, start from. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: Seed) -> Self {
        Self { seed, ..self }
    }

    /// Drives each `player` actor from its own predicting client, over a link like this.
    #[must_use]
    pub fn with_net(self, conditions: Conditions) -> Self {
        Self {
            net: Some(conditions),
            ..self
        }
    }

    /// Keeps a [log](Verdict::log) of every event, with each refusal and each checked attribute
    /// explained.
    #[must_use]
    pub fn with_log(self) -> Self {
        Self {
            keeps_log: true,
            ..self
        }
    }

    /// Its `title`.
    pub fn title(&self) -> Option<&str> {
        self.script.title.as_deref()
    }

    /// The rules that it runs on.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Each actor's name, and what it is spawned from, in written order.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = (&str, &ActorSpec)> {
        self.script.actors.iter().map(|it| (&*it.name, &it.spec))
    }

    /// Plays the whole timeline. A failed check does not stop it.
    #[must_use]
    pub fn run(&self) -> Verdict {
        self.play(Run::new(self))
    }

    /// As [`Scenario::run`], and shows `see` the end of every tick, for a tool that draws it.
    #[must_use]
    pub fn watch(&self, mut see: impl FnMut(Moment<'_>)) -> Verdict {
        let mut run = Run::new(self);
        run.watcher = Some(Watcher::new(&mut see));
        self.play(run)
    }

    fn play(&self, mut run: Run<'_>) -> Verdict {
        if let Some(world) = run.spawn() {
            match self.net {
                Some(conditions) => networked::play(&mut run, world, conditions),
                None => local::play(&mut run, world),
            }
        }
        run.verdict
    }
}
