//! Saves, reloads and recordings.

mod actor;
mod files;
mod limits;
mod record;
mod reload;
mod round_trip;
mod samples;
mod skirmish;

use spellwire::save::Misfit;
use spellwire::{ActorId, Rules, Time, World};

fn rules(text: &str) -> Rules {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

fn value(world: &World, actor: ActorId, attribute: &str) -> f64 {
    let attribute = world.rules().attribute(attribute).unwrap();
    world.value(actor, attribute).unwrap()
}

/// The names of an actor's effects, oldest first.
fn effects(world: &World, actor: ActorId) -> Vec<&str> {
    let effects = world.effects(actor);
    effects.map(|it| world.rules().name(it.effect)).collect()
}

fn run(world: &mut World, seconds: f64) {
    let end = world.now() + Time::from_seconds(seconds);
    while world.now() < end {
        world.step().for_each(drop);
    }
}

fn lines(misfits: &[Misfit]) -> Vec<String> {
    misfits.iter().map(ToString::to_string).collect()
}
