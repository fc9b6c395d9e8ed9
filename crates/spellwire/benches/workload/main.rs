//! Ten thousand actors under timed effects, through the public API, as one line of JSON. It runs
//! as the Bevy plugin does: one `apply` for each actor, and change reports on.
//!
//! `cargo bench --bench workload -- [steady|churn] [--rules realistic|bare|FILE] [--actors N]
//! [--ticks N] [--per-tick N] [--idle N] [--record]`

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use spellwire::{ActorId, ActorSpec, AttributeId, Report, Rules, Seed, World, WorldError};

const TICK_RATE: usize = 60;
/// The attributes of the checksum, which the peers have too.
const COUNTED: [&str; 8] = [
    "Health",
    "Mana",
    "Strength",
    "Agility",
    "Intellect",
    "Armor",
    "Speed",
    "Haste",
];

struct Options {
    workload: String,
    rules: String,
    actors: usize,
    ticks: usize,
    /// Buffs, and also hits, on each tick.
    per_tick: usize,
    /// Further actors, to which nothing happens.
    idle: usize,
    records: bool,
}

fn main() -> ExitCode {
    match options().and_then(|options| run(&options)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn options() -> Result<Options, Box<dyn Error>> {
    let mut options = Options {
        workload: "churn".into(),
        rules: "realistic".into(),
        actors: 10_000,
        ticks: 600,
        per_tick: 1000,
        idle: 0,
        records: false,
    };
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        let number = match word.as_str() {
            "--bench" => continue,
            "steady" | "churn" => {
                options.workload = word;
                continue;
            }
            "--rules" => {
                options.rules = words.next().ok_or("--rules needs a name or a file")?;
                continue;
            }
            "--record" => {
                options.records = true;
                continue;
            }
            "--actors" => &mut options.actors,
            "--ticks" => &mut options.ticks,
            "--per-tick" => &mut options.per_tick,
            "--idle" => &mut options.idle,
            _ => {
                return Err(format!(
                    "{word:?} is not steady, churn, --rules, --actors, --ticks, --per-tick, --idle or --record"
                )
                .into());
            }
        };
        let value = words
            .next()
            .and_then(|value| value.parse().ok())
            .filter(|&value| value > 0);
        *number = value.ok_or(format!("{word} needs a positive integer"))?;
    }
    if options.workload == "steady" {
        options.per_tick = 0;
    }
    Ok(options)
}

fn set_up(rules: &Rules, options: &Options) -> Result<(World, Vec<ActorId>), Box<dyn Error>> {
    let mut world = World::new(rules.clone(), Seed(1));
    world.set_report(Report::NONE.with_changes());
    let unit = rules.archetype("Unit")?;
    let mut actors = Vec::new();
    for _ in 0..options.actors {
        actors.push(world.spawn(unit)?);
        world.drain_events().for_each(drop);
    }
    for _ in 0..options.idle {
        world.spawn(ActorSpec::new())?;
    }
    for tick in 0..TICK_RATE {
        for &actor in actors.iter().skip(tick).step_by(TICK_RATE) {
            world.apply(actor, rules.effect("Poison")?)?;
            world.apply(actor, rules.effect("Clarity")?)?;
        }
        world.step().for_each(drop);
    }
    Ok((world, actors))
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let rules: Rules = match options.rules.as_str() {
        "realistic" => include_str!("realistic.toml").parse()?,
        "bare" => include_str!("bare.toml").parse()?,
        file => Rules::load(file)?,
    };
    let (mut world, actors) = set_up(&rules, options)?;
    let (buff, hit) = (rules.effect("Quickness")?, rules.effect("Hit")?);
    let read = [rules.attribute("Agility")?, rules.attribute("Health")?];
    if options.records {
        world.record(std::io::sink())?;
    }
    let mut samples = Vec::with_capacity(options.ticks);
    for tick in 0..options.ticks {
        let targets = |stride: usize| -> Vec<ActorId> {
            (0..options.per_tick)
                .map(|k| actors[(tick * options.per_tick + k) * stride % actors.len()])
                .collect()
        };
        let (buffed, struck) = (targets(7919), targets(104_729));

        let start = Instant::now();
        for (targets, effect) in [(&buffed, buff), (&struck, hit)] {
            for &actor in black_box(targets) {
                world.apply(actor, effect)?;
            }
        }
        for event in world.step().as_slice() {
            black_box(event.actor);
        }
        black_box(sum(&world, &buffed, &read)? + sum(&world, &struck, &read)?);
        samples.push(start.elapsed().as_nanos());
    }

    let counted = COUNTED
        .map(|name| rules.attribute(name))
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    samples.sort_unstable();
    let line = serde_json::json!({
        "contender": "spellwire",
        "workload": options.workload,
    "rules": options.rules,
        "actors": options.actors,
        "ticks": options.ticks,
        "ns_per_tick": samples.iter().sum::<u128>() / samples.len() as u128,
        "p99_ns": samples[(samples.len() * 99).div_ceil(100) - 1],
        "checksum": sum(&world, &actors, &counted)?.round() as i64,
        "peak_rss_kb": peak_rss_kb(),
    });
    println!("{line}");
    Ok(())
}

fn sum(world: &World, actors: &[ActorId], attributes: &[AttributeId]) -> Result<f64, WorldError> {
    let mut total = 0.0;
    for &actor in actors {
        for &attribute in attributes {
            total += world.value(actor, attribute)?;
        }
    }
    Ok(total)
}

/// Linux only.
fn peak_rss_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status
        .split_once("VmHWM:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
