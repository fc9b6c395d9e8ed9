//! The engine's `churn` benchmark with change reports on, and one call for each application.

use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use cpu_time::ProcessTime;
use spellwire::{Report, Rules, Seed, World};

const ACTORS: usize = 10_000;
const PER_TICK: usize = 1000;
const TICKS: usize = 600;

/// Gives the processor time of one tick, and the last state hash.
pub fn play(path: &str) -> Result<(Duration, u64), Box<dyn Error>> {
    let rules = Rules::load(path)?;
    let mut world = World::new(rules.clone(), Seed(1));
    world.set_report(Report::NONE.with_changes());
    let unit = rules.archetype("Unit")?;
    let actors = (0..ACTORS)
        .map(|_| world.spawn(unit))
        .collect::<Result<Vec<_>, _>>()?;
    for tick in 0..60 {
        for &actor in actors.iter().skip(tick).step_by(60) {
            world.apply(actor, rules.effect("Poison")?)?;
            world.apply(actor, rules.effect("Clarity")?)?;
        }
        world.step().for_each(drop);
    }
    let work = [
        (rules.effect("Quickness")?, 7919),
        (rules.effect("Hit")?, 104_729),
    ];
    let (agility, health) = (rules.attribute("Agility")?, rules.attribute("Health")?);

    let start = ProcessTime::now();
    for tick in 0..TICKS {
        let targets =
            |stride| (tick * PER_TICK..(tick + 1) * PER_TICK).map(move |k| k * stride % ACTORS);
        for (effect, stride) in work {
            for at in targets(stride) {
                world.apply(actors[at], effect)?;
            }
        }
        for event in world.step().as_slice() {
            black_box(event.actor);
        }
        for at in work.iter().flat_map(|&(_, stride)| targets(stride)) {
            black_box(world.value(actors[at], agility)? + world.value(actors[at], health)?);
        }
    }
    Ok((start.elapsed() / TICKS as u32, world.state_hash()))
}
