//! A match in the harness that keeps every event, for the other tests to question.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use spellwire::internals::Replication;
use spellwire::internals::state::ActorState;
use spellwire::{
    AbilityId, Action, ActorId, AttributeId, Command, Event, EventKind, Reading, Replicate, Rules,
    Seed, TagId, Target, Tick, View, World,
};
use spellwire_net::{
    Client, ClientConfig, ClientEvent, ClientStatus, Conditions, Harness, PlayerId, Server,
    ServerConfig, Turn,
};

pub const DUEL: &str = include_str!("duel.toml");
pub static RULES: LazyLock<Rules> = LazyLock::new(|| DUEL.parse().unwrap());

pub const FIRST: PlayerId = PlayerId(0);
pub const SECOND: PlayerId = PlayerId(1);

pub fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

pub fn link(text: &str) -> Conditions {
    text.parse().unwrap()
}

pub fn activate(ability: &str, target: impl Into<Option<ActorId>>) -> Command {
    Command::new(
        RULES.ability(ability).unwrap(),
        Action::Activate(Target::actors(target.into())),
    )
}

pub fn value(view: &impl View, actor: ActorId, attribute: &str) -> f64 {
    view.read(
        actor,
        Reading::Current(view.rules().attribute(attribute).unwrap()),
    )
}

pub fn spawn(world: &mut World) -> ActorId {
    world
        .spawn(world.rules().archetype("Duelist").unwrap())
        .unwrap()
}

pub fn apply(server: &mut Server, effect: &str, actor: ActorId) {
    let effect = server.world().rules().effect(effect).unwrap();
    server.world_mut().apply(actor, effect).unwrap();
}

pub fn state_hash(world: &World, actor: ActorId) -> u64 {
    let mut state = ActorState::default();
    world.owner_state(actor, &mut state).unwrap();
    state.hash()
}

/// An event as `kind name`, for the kinds that tests count.
pub fn label(rules: &Rules, event: &Event) -> String {
    let (kind, name) = match event.kind {
        EventKind::Activated { ability } => ("activated", rules.name(ability)),
        EventKind::Rejected { ability, reason } => (reason.name(), rules.name(ability)),
        EventKind::Ended { ability } => ("ended", rules.name(ability)),
        EventKind::Cancelled { ability } => ("cancelled", rules.name(ability)),
        EventKind::Corrected { ability } => ("corrected", rules.name(ability)),
        EventKind::CastStarted { ability, .. } => ("cast_started", rules.name(ability)),
        EventKind::CastStopped { ability } => ("cast_stopped", rules.name(ability)),
        EventKind::Executed { effect } => ("executed", rules.name(effect)),
        EventKind::Cue { cue, .. } => ("cue", rules.name(cue)),
        EventKind::CueAdded { cue } => ("cue_added", rules.name(cue)),
        EventKind::CueRemoved { cue } => ("cue_removed", rules.name(cue)),
        EventKind::Phase { phase } => ("phase", rules.name(phase)),
        _ => ("other", ""),
    };
    format!("{kind} {name}")
}

/// Who saw an event: the server, or a player.
pub type Witness = Option<PlayerId>;
pub const SERVER: Witness = None;

pub struct Game {
    pub harness: Harness,
    /// Each player's actor.
    pub actors: Vec<ActorId>,
    pub events: BTreeMap<Witness, Vec<Event>>,
    /// What clients reported besides the game's events.
    pub notices: Vec<(PlayerId, ClientEvent)>,
}

impl Game {
    /// Duelists with the default settings.
    pub fn new(players: usize, conditions: Conditions, seed: u64) -> Self {
        Self::with(
            &RULES,
            (ServerConfig::new(), ClientConfig::new()),
            players,
            conditions,
            seed,
        )
    }

    /// Players at 200 ms who have every ability of some rules, one second into their match.
    pub fn of(rules: &str, players: usize) -> Self {
        Self::served(rules, players, ServerConfig::new())
    }

    pub fn served(rules: &str, players: usize, config: ServerConfig) -> Self {
        let bare: Rules = rules.parse().unwrap();
        let abilities: Vec<_> = bare.all::<AbilityId>().map(|id| bare.name(id)).collect();
        let rules = format!("{rules}\n[archetypes.Duelist]\nabilities = {abilities:?}");
        let config = (config, ClientConfig::new().with_self_check(true));
        let mut game = Self::with(&rules.parse().unwrap(), config, players, link("200ms"), 1);
        game.wait(1.0);
        game
    }

    /// Has the first player do something with an ability now.
    pub fn act(&mut self, ability: &str, action: Action) {
        let ability = self.world().rules().ability(ability).unwrap();
        self.command(FIRST, Command::new(ability, action));
    }

    pub fn press(&mut self, ability: &str, target: impl Into<Option<ActorId>>) {
        self.act(ability, Action::Activate(Target::actors(target.into())));
    }

    pub fn with(
        rules: &Rules,
        (server, client): (ServerConfig, ClientConfig),
        players: usize,
        conditions: Conditions,
        seed: u64,
    ) -> Self {
        let mut world = World::new(rules.clone(), Seed(seed));
        let actors: Vec<_> = (0..players).map(|_| spawn(&mut world)).collect();
        let harness = Harness::new(world, server, conditions, Seed(seed)).unwrap();
        let mut harness = harness.with_client_config(client).unwrap();
        for &actor in &actors {
            harness.add_player(actor).unwrap();
        }
        Self {
            harness,
            actors,
            events: BTreeMap::new(),
            notices: Vec::new(),
        }
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.actors.len() as u64).map(PlayerId)
    }

    pub fn server(&mut self) -> &mut Server {
        self.harness.server_mut()
    }

    pub fn world(&self) -> &World {
        self.harness.server().world()
    }

    pub fn client(&self, player: PlayerId) -> &Client {
        self.harness.client(player)
    }

    /// Has a player make a command now.
    pub fn command(&mut self, player: PlayerId, command: Command) -> spellwire::PredictionKey {
        self.harness.client_mut(player).command(command).unwrap()
    }

    pub fn wait(&mut self, span: f64) {
        self.play(span, |_| {});
    }

    pub fn play(&mut self, span: f64, mut turn: impl FnMut(&mut Turn<'_>)) {
        let ticks = self
            .world()
            .rules()
            .tick_rate()
            .tick_at(seconds(span).into());
        self.harness
            .run_to(Tick(self.world().tick().0 + ticks.0), |mut whose| {
                turn(&mut whose);
                if let Turn::Server(server) = whose {
                    self.events
                        .entry(SERVER)
                        .or_default()
                        .extend(server.drain_events());
                }
            });
        for player in self.players() {
            while let Some(event) = self.harness.client_mut(player).poll_event() {
                match event {
                    ClientEvent::World(event) => {
                        self.events.entry(Some(player)).or_default().push(event)
                    }
                    notice => self.notices.push((player, notice)),
                }
            }
        }
    }

    /// The events that `witness` saw whose [`label`] starts with `what`.
    pub fn seen(&self, witness: impl Into<Witness>, what: &str) -> Vec<&Event> {
        let events = self.events.get(&witness.into()).into_iter().flatten();
        events
            .filter(|event| label(self.world().rules(), event).starts_with(what))
            .collect()
    }

    pub fn count(&self, witness: impl Into<Witness>, what: &str) -> usize {
        self.seen(witness, what).len()
    }

    /// Checks, in a world at rest, that every client has what the server has.
    #[track_caller]
    pub fn assert_agreement(&self) {
        let (world, rules) = (self.world(), self.world().rules());
        for (player, &own) in self.players().zip(&self.actors) {
            let client = self.client(player);
            assert_eq!(client.status(), &ClientStatus::Connected);
            assert_eq!(
                state_hash(client.world().unwrap(), own),
                state_hash(world, own)
            );
            assert_eq!(client.current_phase(), world.phase());
            assert_eq!(client.stats().self_check_failures, 0);
            for other in client.actors().filter(|&other| other != own) {
                for attribute in rules.all::<AttributeId>() {
                    let reading = Reading::Current(attribute);
                    let public = rules.replicate(attribute) == Replicate::All;
                    let expected = if public {
                        world.read(other, reading)
                    } else {
                        0.0
                    };
                    let error = (client.read(other, reading) - expected).abs();
                    assert!(error <= rules.precision(attribute).unwrap_or(0.0) * 0.51);
                }
                for reading in rules
                    .all::<TagId>()
                    .map(Reading::Count)
                    .chain([Reading::Team])
                {
                    assert_eq!(client.read(other, reading), world.read(other, reading));
                }
            }
        }
    }

    /// Checks that no player is left with a looping cue or a cast on screen.
    #[track_caller]
    pub fn assert_all_ended(&self) {
        for player in self.players() {
            assert_eq!(
                self.count(player, "cue_added"),
                self.count(player, "cue_removed")
            );
            assert_eq!(
                self.count(player, "cast_started"),
                self.count(player, "cast_stopped")
            );
            assert!(
                self.actors
                    .iter()
                    .all(|&actor| self.client(player).nameplate(actor).is_none())
            );
        }
    }
}
