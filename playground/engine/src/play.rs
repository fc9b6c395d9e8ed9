//! A match on a real server and client, joined by a simulated link.

mod bots;
mod controls;
mod hud;
mod journal;
mod pops;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use spellwire::{ActorId, Event, EventKind, Seed, Tick, View, World};
use spellwire_net::{
    Client, ClientEvent, ClientStatus, Conditions, Harness, PlayerId, Server, ServerConfig, Turn,
};
use tsify::Tsify;

use self::controls::{Controls, Hands};
use self::hud::Hud;
use self::journal::{Journal, Kept};
use self::pops::{Pop, Pops};
use crate::lineup::{Lineup, Roster};
use crate::project::Project;
use crate::scene::{self, Barrier, Key, Profiles, Scene};
use crate::timeline::{Recorder, Timeline};

/// How far the timeline of a match goes back.
const REMEMBERED_SECONDS: f64 = 120.0;
const SCENES_A_SECOND: u32 = 15;
/// After a longer stall, the match goes on from where it was.
const MAX_CATCH_UP_SECONDS: f64 = 0.25;

#[derive(Deserialize, Tsify)]
pub struct MatchRequest {
    project: Project,
    lineup: Lineup,
    network: Network,
}

#[derive(Clone, Copy, Deserialize, Tsify)]
pub struct Network {
    /// In milliseconds, as the jitter is.
    ping: u32,
    jitter: u32,
    /// In percent.
    loss: u32,
}

#[derive(Serialize, Tsify)]
pub struct Frame {
    hero: Key,
    target: Option<Key>,
    walls: Vec<Barrier>,
    client: Picture,
    server: Picture,
    hud: Option<Hud>,
}

#[derive(Serialize, Tsify)]
pub struct Picture {
    scene: Scene,
    pops: Vec<Pop>,
}

pub struct Match {
    harness: Harness,
    player: PlayerId,
    lineup: Lineup,
    roster: Roster,
    /// The time up to which the match is due to have run, in seconds.
    clock: f64,
    table: Table,
}

/// All that takes part in a turn, beside the server and the client.
struct Table {
    hero: ActorId,
    bots: Vec<ActorId>,
    profiles: Profiles,
    hands: Hands,
    journal: Journal,
    recorder: Recorder,
    server_pops: Pops,
    client_pops: Pops,
    /// The client's corrections that the timeline does not have yet.
    corrections: Vec<Event>,
    last_error: Option<String>,
}

impl Network {
    pub fn conditions(self) -> Result<Conditions> {
        Ok(format!("{}ms,{}ms,{}%", self.ping, self.jitter, self.loss).parse()?)
    }
}

impl Match {
    pub fn start(request: MatchRequest) -> Result<Self> {
        let roster = Roster::new(&request.project, &request.lineup)?;
        let rules = roster.scenario.rules();
        // A scenario's own seed, so that a kept one rolls as the match did.
        let mut world = World::new(rules.clone(), Seed::default());
        let mut named = Vec::new();
        for (name, spec) in roster.scenario.actors() {
            named.push((world.spawn(spec.clone())?, name.to_owned()));
        }
        let hero = named[roster.hero].0;
        let bots = named.iter().map(|it| it.0);
        let ticks_per_scene = rules.tick_rate().get().div_ceil(SCENES_A_SECOND);
        let mut table = Table {
            hero,
            bots: bots.filter(|&it| roster.has_bots && it != hero).collect(),
            profiles: Profiles::new(named),
            hands: Hands::default(),
            journal: Journal::default(),
            recorder: Recorder::new(REMEMBERED_SECONDS, ticks_per_scene.into()),
            server_pops: Pops::default(),
            client_pops: Pops::default(),
            corrections: Vec::new(),
            last_error: None,
        };
        table.profiles.update(&world);
        let config = ServerConfig::new().with_effects(true);
        let conditions = request.network.conditions()?;
        let mut harness = Harness::new(world, config, conditions, Seed::default())?;
        Ok(Self {
            player: harness.add_player(hero)?,
            harness,
            lineup: request.lineup,
            roster,
            clock: 0.0,
            table,
        })
    }

    pub fn advance(&mut self, controls: Controls) -> Result<Frame> {
        self.harness.set_conditions(controls.network.conditions()?);
        self.clock += controls.seconds.clamp(0.0, MAX_CATCH_UP_SECONDS);
        let rate = self.roster.scenario.rules().tick_rate().get();
        let table = &mut self.table;
        table.hands.take(&controls);
        let due = Tick((self.clock * f64::from(rate)) as u64 + 1);
        self.harness.run_to(due, |turn| match turn {
            Turn::Server(server) => table.server_turn(server),
            Turn::Client(_, client) => table.client_turn(client),
            _ => {}
        });
        if let ClientStatus::Disconnected(reason) = self.harness.client(self.player).status() {
            bail!("The client lost its connection: {reason}");
        }
        Ok(self.frame(&controls))
    }

    fn frame(&mut self, controls: &Controls) -> Frame {
        let (world, client) = (
            self.harness.server().world(),
            self.harness.client(self.player),
        );
        let (table, clock) = (&mut self.table, self.harness.now());
        let target = table.hands.target(client, &table.profiles);
        Frame {
            hero: table.hero.into(),
            target: target.map(Into::into),
            walls: scene::walls(world.rules()),
            client: Picture {
                scene: Scene::of(client, &table.profiles, clock),
                pops: table.client_pops.take(),
            },
            server: Picture {
                scene: Scene::of(world, &table.profiles, clock),
                pops: table.server_pops.take(),
            },
            hud: (controls.panel.as_ref()).map(|it| Hud::new(world, client, table, target, it)),
        }
    }

    /// Goes on under the project's rules, and says what did not fit them.
    pub fn reload(&mut self, project: &Project) -> Result<Vec<String>> {
        let roster = Roster::new(project, &self.lineup)?;
        let server = self.harness.server_mut();
        server.drain_events().for_each(drop);
        let misfits = server.reload(roster.scenario.rules().clone())?;
        self.roster = roster;
        self.table.profiles.renew(server.world());
        self.table.last_error = None;
        Ok(misfits.iter().map(ToString::to_string).collect())
    }

    pub fn timeline(&self) -> Timeline {
        let walls = scene::walls(self.roster.scenario.rules());
        self.table.recorder.timeline("What was just played", walls)
    }

    pub fn keep(&self) -> Result<Kept> {
        let (world, table) = (self.harness.server().world(), &self.table);
        table.journal.keep(&self.roster, world, &table.profiles)
    }
}

impl Table {
    fn server_turn(&mut self, server: &mut Server) {
        for &bot in &self.bots {
            bots::play(server.world_mut(), bot, &mut self.journal, &self.profiles);
        }
        server.world_mut().finish_tick();
        let events: Vec<_> = server.drain_events().collect();
        let world = server.world();
        self.profiles.update(world);
        self.recorder.observe(world, &events, &self.profiles);
        for correction in self.corrections.drain(..) {
            self.recorder.note(world, &correction, &self.profiles);
        }
        for event in &events {
            self.server_pops.note(world.rules(), event, self.hero);
            if let EventKind::Error(fault) = &event.kind {
                self.last_error = Some(fault.to_string());
            }
        }
        self.server_pops.watch_life(world);
    }

    fn client_turn(&mut self, client: &mut Client) {
        self.hands.act(client, &mut self.journal, &self.profiles);
        while let Some(event) = client.poll_event() {
            if let ClientEvent::World(event) = event {
                self.client_pops.note(client.rules(), &event, self.hero);
                if let EventKind::Corrected { .. } = event.kind {
                    self.corrections.push(event);
                }
            }
        }
        self.client_pops.watch_life(client);
    }
}
