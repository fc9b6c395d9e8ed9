//! A world, through its public API.

mod abilities;
mod allocation;
mod bots;
mod calls;
mod describe;
mod effects;
mod equivalence;
mod extensions;
mod limits;
mod memory;
mod observers;
mod phases;
mod properties;
mod shortcuts;
mod space;
mod specs;

use rand_core::{Rng, SeedableRng};
use spellwire::{
    ActorId, ActorSpec, Application, Event, EventKind, Named, Rules, Seed, Subjects, World,
};

/// Whole numbers below a bound, from a seed.
fn dice(seed: u64) -> impl FnMut(u32) -> u32 {
    let mut dice = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    move |sides| dice.next_u32() % sides
}

/// A world with one actor, the hero, who has every ability, and shorthands that go by name.
struct Game {
    world: World,
    rules: Rules,
    hero: ActorId,
}

impl Game {
    fn new(text: &str) -> Self {
        Self::with_rules(text.parse().unwrap_or_else(|error| panic!("{error}")))
    }

    fn with_rules(rules: Rules) -> Self {
        let mut world = World::new(rules.clone(), Seed(1));
        let spec = rules.all().fold(ActorSpec::new(), |spec, ability| {
            spec.with_ability(ability, 1.0)
        });
        let hero = world.spawn(spec).unwrap();
        Self { world, rules, hero }
    }

    fn id<Id: Named>(&self, name: &str) -> Id {
        self.rules.find(name).unwrap()
    }

    fn spawn(&mut self, spec: ActorSpec) -> ActorId {
        self.world.spawn(spec).unwrap()
    }

    fn apply(&mut self, effect: &str) -> Application {
        self.world
            .apply(self.hero, self.rules.effect(effect).unwrap())
            .unwrap()
    }

    fn add(&mut self, attribute: &str, value: f64) {
        self.world
            .modify(
                self.hero,
                self.id(attribute),
                spellwire::Operation::Add,
                value,
            )
            .unwrap();
    }

    fn activate(&mut self, ability: &str) -> spellwire::Response {
        self.world
            .activate(self.hero, self.id(ability), spellwire::Target::none())
            .unwrap()
    }

    fn eval_for(&self, actor: ActorId, formula: &str) -> f64 {
        self.rules
            .query(formula, &[])
            .unwrap()
            .evaluate(&self.world, Subjects::of(actor))
    }

    fn eval(&self, formula: &str) -> f64 {
        self.eval_for(self.hero, formula)
    }

    /// Runs for a time, and gives every event since the last drain.
    fn run(&mut self, seconds: f64) -> Vec<Event> {
        let mut events: Vec<_> = self.world.drain_events().collect();
        for _ in 0..(seconds * 60.0).round() as u32 {
            events.extend(self.world.step());
        }
        events
    }

    /// As [`Game::run`], as lines of a log without the actor and without phases.
    fn log(&mut self, seconds: f64) -> Vec<String> {
        let events = self
            .run(seconds)
            .into_iter()
            .filter(|event| event.actor.is_some());
        events
            .map(|event| {
                event
                    .display(&self.rules)
                    .to_string()
                    .split_once(": ")
                    .unwrap()
                    .1
                    .to_owned()
            })
            .collect()
    }

    fn errors(&mut self, seconds: f64) -> Vec<String> {
        let faults = self
            .run(seconds)
            .into_iter()
            .filter_map(|event| match event.kind {
                EventKind::Error(fault) => Some(fault.to_string()),
                _ => None,
            });
        faults.collect()
    }
}
