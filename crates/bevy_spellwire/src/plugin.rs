//! The plugin, its settings and its system sets.

use bevy_app::prelude::*;
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use spellwire::{Extensions, Rules, Seed};
use spellwire_net::{ClientConfig, ServerConfig};

use crate::rules::{self, LatestRules};
use crate::{Phase, Spellwire, Transport, WorldEvent, actor, session, tick};

/// Runs a match in `FixedUpdate`, once its rules are loaded and a [`Role`](crate::Role) is inserted.
///
/// It sets the fixed timestep to the rules' tick rate. Add it after Bevy's `TimePlugin` and
/// `StatesPlugin` and, for rules that are assets, its `AssetPlugin`.
#[derive(Debug)]
#[must_use]
pub struct SpellwirePlugin {
    source: Source,
    settings: Settings,
}

#[derive(Debug)]
enum Source {
    Compiled(Rules),
    Assets(Vec<AssetPath<'static>>, Extensions),
}

#[derive(Resource, Clone, Debug)]
pub(crate) struct Settings {
    pub seed: Seed,
    pub server: ServerConfig,
    pub client: ClientConfig,
    pub takes_emits: bool,
    pub allows_loss: bool,
}

/// The parts of one tick, in their order in `FixedUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpellwireSystems {
    /// Networking hands the [`Transport`] what has arrived.
    Receive,
    /// Timers fire, and clients' commands run. Then components are updated and observers run.
    StartTick,
    /// The game's own systems: input, movement, bots. It runs only during a match.
    Act,
    /// Auras and the phase are checked, and packets are made. Components and observers follow.
    FinishTick,
    /// Networking sends what the [`Transport`] holds.
    Send,
}

impl SpellwirePlugin {
    /// Loads the rules from assets. Each path is a `.toml` file or a folder of them.
    ///
    /// A change to any of them, or to a table that they import, is reloaded into the running
    /// match: see [`RulesReloaded`](crate::RulesReloaded) and [`RulesRejected`](crate::RulesRejected).
    pub fn from_assets(paths: impl IntoIterator<Item: Into<AssetPath<'static>>>) -> Self {
        Self::from_extended_assets(paths, Extensions::new())
    }

    /// As [`Self::from_assets`], for rules that name the game's own functions, steps or checks.
    pub fn from_extended_assets(
        paths: impl IntoIterator<Item: Into<AssetPath<'static>>>,
        extensions: Extensions,
    ) -> Self {
        let paths = paths.into_iter().map(Into::into).collect();
        Self::new(Source::Assets(paths, extensions))
    }

    /// Uses rules that are compiled already.
    pub fn from_rules(rules: Rules) -> Self {
        Self::new(Source::Compiled(rules))
    }

    fn new(source: Source) -> Self {
        let settings = Settings {
            seed: Seed(0),
            server: ServerConfig::new(),
            client: ClientConfig::new(),
            takes_emits: false,
            allows_loss: false,
        };
        Self { source, settings }
    }

    /// Sets what the server rolls from, in place of 0.
    pub fn with_seed(mut self, seed: Seed) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Sets the server's send rate, limits and the like.
    pub fn with_server_config(mut self, config: ServerConfig) -> Self {
        self.settings.server = config;
        self
    }

    /// Sets the client's settings. Its loading is always that of its [`PhaseTask`](crate::PhaseTask)s.
    pub fn with_client_config(mut self, config: ClientConfig) -> Self {
        self.settings.client = config;
        self
    }

    /// Says whether the game carries what `emit` steps launch: see [`Emitted`](crate::Emitted).
    /// By default it does not, and the effect lands after `distance / speed`.
    pub fn with_emits(mut self, take: bool) -> Self {
        self.settings.takes_emits = take;
        self
    }

    /// Says whether to reload even rules under which the running match loses something, as it does
    /// under a file that is half written. By default they wait for a
    /// [`ConfirmReload`](crate::ConfirmReload).
    pub fn with_lossy_reloads(mut self, allow: bool) -> Self {
        self.settings.allows_loss = allow;
        self
    }
}

impl Plugin for SpellwirePlugin {
    fn build(&self, app: &mut App) {
        use SpellwireSystems::{Act, FinishTick, Receive, Send, StartTick};

        let is_running = |spellwire: Res<Spellwire>| spellwire.role().is_some();
        let begin = (session::follow_role, tick::begin.run_if(is_running)).chain();
        app.insert_resource(self.settings.clone())
            .init_resource::<Spellwire>()
            .init_resource::<Transport>()
            .insert_state(Phase::NONE)
            .add_message::<WorldEvent>()
            .add_observer(rules::confirm)
            .configure_sets(
                FixedUpdate,
                (Receive, StartTick, Act.run_if(is_running), FinishTick, Send).chain(),
            )
            .add_systems(FixedUpdate, begin.in_set(StartTick))
            .add_systems(
                RunFixedMainLoop,
                actor::pose::draw.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(
                FixedUpdate,
                tick::finish.run_if(is_running).in_set(FinishTick),
            );
        match &self.source {
            Source::Compiled(rules) => _ = app.insert_resource(LatestRules(rules.clone())),
            Source::Assets(paths, extensions) => rules::load(app, paths, extensions.clone()),
        }
        #[cfg(feature = "udp")]
        crate::udp::add_systems(app);
    }
}
