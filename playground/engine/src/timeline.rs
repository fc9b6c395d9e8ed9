//! A record of what happened, with a lane for each actor.

mod lane;

use std::collections::{BTreeMap, VecDeque};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use spellwire::{ActorId, Event, World};
use spellwire_lab::Scenario;
use tsify::Tsify;

use self::lane::Lane;
use crate::check::Problem;
use crate::play::Network;
use crate::project::{self, Project};
use crate::scene::{self, Barrier, Profiles, Scene};

/// Past this, every other scene is dropped.
const MAX_SCENES: usize = 2000;
/// Further actors get no lane.
const MAX_LANES: usize = 200;

#[derive(Deserialize, Tsify)]
pub struct ScenarioRequest {
    project: Project,
    path: String,
    network: Option<Network>,
}

#[derive(Serialize, Tsify)]
pub struct Timeline {
    title: String,
    from: f64,
    to: f64,
    lanes: Vec<Lane>,
    scenes: Vec<Scene>,
    walls: Vec<Barrier>,
    /// Of a scenario.
    outcome: Option<Outcome>,
}

#[derive(Serialize, Tsify)]
pub struct Outcome {
    checks: u64,
    failures: Vec<Problem>,
    errors: Vec<String>,
}

pub struct Recorder {
    /// How many seconds it keeps.
    memory: f64,
    now: f64,
    lanes: BTreeMap<ActorId, Lane>,
    scenes: VecDeque<Scene>,
    ticks_per_scene: u64,
}

impl Recorder {
    pub fn new(memory: f64, ticks_per_scene: u64) -> Self {
        Self {
            memory,
            now: 0.0,
            lanes: BTreeMap::new(),
            scenes: VecDeque::new(),
            ticks_per_scene,
        }
    }

    /// Takes in the end of a tick.
    pub fn observe(&mut self, world: &World, events: &[Event], profiles: &Profiles) {
        self.now = world.now().seconds();
        for actor in world.actors() {
            if self.lanes.len() < MAX_LANES {
                let new = || Lane::new(world, actor, profiles);
                self.lanes.entry(actor).or_insert_with(new);
            }
        }
        for (&actor, lane) in &mut self.lanes {
            lane.observe(world, actor);
        }
        for event in events {
            self.note(world, event, profiles);
        }
        if world.tick().0.is_multiple_of(self.ticks_per_scene) {
            self.scenes
                .push_back(Scene::of(world, profiles, world.now().into()));
            self.make_room();
        }
    }

    pub fn note(&mut self, world: &World, event: &Event, profiles: &Profiles) {
        if let Some(lane) = event.actor.and_then(|it| self.lanes.get_mut(&it)) {
            lane.note(world, event, profiles);
        }
    }

    fn start(&self) -> f64 {
        (self.now - self.memory).max(0.0)
    }

    fn make_room(&mut self) {
        let start = self.start();
        while self.scenes.pop_front_if(|it| it.time < start).is_some() {}
        self.lanes.retain(|_, lane| lane.forget_before(start));
        if self.scenes.len() > MAX_SCENES {
            self.scenes = self.scenes.drain(..).step_by(2).collect();
            self.ticks_per_scene *= 2;
        }
    }

    pub fn timeline(&self, title: &str, walls: Vec<Barrier>) -> Timeline {
        Timeline {
            title: title.into(),
            from: self.start(),
            to: self.now,
            lanes: self.lanes.values().map(Lane::finished).collect(),
            scenes: self.scenes.iter().cloned().collect(),
            walls,
            outcome: None,
        }
    }
}

pub fn of_scenario(request: ScenarioRequest) -> Result<Timeline> {
    let rules = request.project.load(&request.path)?;
    let mut scenario = Scenario::from_builder(project::builder_of(&rules))?;
    if let Some(network) = request.network {
        scenario = scenario.with_net(network.conditions()?);
    }
    let (mut recorder, mut profiles) = (Recorder::new(f64::INFINITY, 1), None);
    let verdict = scenario.watch(|moment| {
        let names = scenario.actors().map(|(name, _)| name.to_owned());
        let named = || Profiles::new(moment.actors.iter().copied().zip(names));
        let profiles = profiles.get_or_insert_with(named);
        profiles.update(moment.world);
        recorder.observe(moment.world, moment.events, profiles);
    });
    let title = scenario.title().unwrap_or(&request.path);
    Ok(Timeline {
        outcome: Some(Outcome {
            checks: verdict.checks(),
            failures: verdict.failures().iter().map(Into::into).collect(),
            errors: verdict.errors().to_vec(),
        }),
        ..recorder.timeline(title, scene::walls(&rules))
    })
}
