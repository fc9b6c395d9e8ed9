//! The state of one run, which is the same with a network and without.

use std::collections::BTreeMap;
use std::fmt::Display;

use spellwire::{ActorId, Event, EventKind, Report, Rules, Seed, Subjects, TaskId, Time, World};

use super::counts::{EventCounts, Mark};
use super::schedule::{Due, Schedule};
use super::watch::Watcher;
use super::{Scenario, Verdict};

/// Whose events and state: a player's client, by the actor's position, or else the world's own.
pub(super) type Witness = Option<usize>;

pub(super) struct Run<'a> {
    pub scenario: &'a Scenario,
    /// In the order of the scenario's actors.
    pub actors: Vec<ActorId>,
    /// The phase tasks that have been added, by their text.
    pub tasks: BTreeMap<&'a str, Vec<TaskId>>,
    pub tasks_added: u64,
    pub counts: BTreeMap<Witness, EventCounts>,
    pub verdict: Verdict,
    pub watcher: Option<Watcher<'a>>,
    queries_asked: u64,
}

impl<'a> Run<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            actors: Vec::new(),
            tasks: BTreeMap::new(),
            tasks_added: 0,
            counts: BTreeMap::new(),
            verdict: Verdict::default(),
            watcher: None,
            queries_asked: 0,
        }
    }

    pub fn rules(&self) -> &'a Rules {
        &self.scenario.rules
    }

    pub fn name(&self, actor: usize) -> &'a str {
        &self.scenario.script.actors[actor].name
    }

    pub fn schedule(&self) -> Schedule<'a> {
        Schedule::new(
            &self.scenario.script.timeline,
            self.rules().tick_rate(),
            self.scenario.net.is_some(),
        )
    }

    /// The world at its first tick, with the actors in it.
    pub fn spawn(&mut self) -> Option<World> {
        let mut world = World::new(self.rules().clone(), self.scenario.seed);
        if self.scenario.keeps_log {
            world.set_report(Report::NONE.with_changes().with_reasons());
        }
        for actor in &self.scenario.script.actors {
            match world.spawn(actor.spec.clone()) {
                Ok(id) => self.actors.push(id),
                Err(error) => {
                    return self
                        .abandon(format_args!("`{}` cannot be spawned: {error}", actor.name));
                }
            }
        }
        self.record(None, Time::ZERO, world.drain_events());
        Some(world)
    }

    /// Each formula of the timeline rolls afresh.
    pub fn subjects(&mut self, holder: Option<ActorId>) -> Subjects<'_> {
        self.queries_asked += 1;
        let seed = Seed(self.scenario.seed.0.rotate_left(32) ^ self.queries_asked);
        holder
            .map_or_else(Subjects::default, Subjects::of)
            .with_named(&self.actors)
            .with_seed(seed)
    }

    pub fn record(&mut self, witness: Witness, now: Time, events: impl Iterator<Item = Event>) {
        for event in events {
            if let Some(mark) = Mark::of(&event) {
                self.counts.entry(witness).or_default().add(mark);
            }
            if let (None, EventKind::Error(fault)) = (witness, &event.kind) {
                self.verdict.note_error(fault.to_string());
            }
            if self.scenario.keeps_log {
                let line = self.describe(&event);
                self.log(witness, now, line);
            }
            if let (None, Some(watcher)) = (witness, &mut self.watcher) {
                watcher.events.push(event);
            }
        }
    }

    /// The tick has ended, and its events are recorded.
    pub fn show(&mut self, world: &World) {
        if let Some(watcher) = &mut self.watcher {
            watcher.show(world, &self.actors);
        }
    }

    fn describe(&self, event: &Event) -> String {
        let name = |id: ActorId| self.name(id.index());
        event.display_with(self.rules(), name).to_string()
    }

    pub fn log(&mut self, witness: Witness, now: Time, text: impl Display) {
        if self.scenario.keeps_log {
            let client = witness
                .map(|player| format!("[{}'s client] ", self.name(player)))
                .unwrap_or_default();
            for line in text.to_string().lines() {
                self.verdict
                    .write(|| format!("{:>9.3}s  {client}{line}", now.seconds()));
            }
        }
    }

    pub fn fail(&mut self, due: Due, message: impl Display, hint: Option<String>) {
        let rules = self.rules();
        self.verdict.fail(|| {
            due.entry
                .failure(rules, format!("at {}, {message}", due.at), hint)
        });
    }

    /// Fails a scenario that cannot even start.
    pub fn abandon<T>(&mut self, message: impl Display) -> Option<T> {
        let (script, rules) = (&self.scenario.script, self.rules());
        self.verdict
            .fail(|| script.failure(rules, message.to_string()));
        None
    }
}
