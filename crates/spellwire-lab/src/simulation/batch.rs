//! Shares a run's fights among threads, in a way that cannot change its figures.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::thread;

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use spellwire::Seed;

use super::fight::Fight;
use super::replay::Chronicle;
use super::tally::Tally;
use super::{Simulation, SimulationError, local, networked};

/// Sums of floats depend on their order. So the fights are cut into at most this many parts,
/// whatever the number of threads, and the parts are added up in order.
const PARTS: u32 = 128;
/// A fight's seed is short enough to survive a spreadsheet or JavaScript.
const SEED_BITS: u32 = 48;

pub(super) fn play(simulation: &Simulation) -> Result<Tally, SimulationError> {
    let (fights, lineup) = (simulation.fights, &simulation.lineup);
    let most = (Simulation::MAX_RESULTS / lineup.actors().len() as u64)
        .min(Simulation::MAX_FIGHTS.into()) as u32;
    if !(1..=most).contains(&fights) {
        return Err(SimulationError::Fights {
            asked: fights,
            most,
        });
    }
    let parts = fights.min(PARTS);
    let threads = simulation
        .threads
        .or(thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let part = |index| {
        play_part(
            simulation,
            index * fights / parts..(index + 1) * fights / parts,
        )
    };
    // One thread is the caller's own, so that this runs where none can be started, as in a browser.
    let tallies: Result<Vec<_>, _> = match threads.min(parts as usize) {
        1 => (0..parts).map(part).collect(),
        threads => ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|error| SimulationError::Threads(error.to_string()))?
            .install(|| {
                (0..parts)
                    .into_par_iter()
                    .with_max_len(1)
                    .map(part)
                    .collect()
            }),
    };
    let mut total = Tally::new(lineup);
    tallies?.into_iter().for_each(|tally| total.append(tally));
    Ok(total)
}

fn play_part(simulation: &Simulation, fights: Range<u32>) -> Result<Tally, SimulationError> {
    let mut tally = Tally::new(&simulation.lineup);
    let mut seeds = Pcg64Mcg::seed_from_u64(simulation.seed.0);
    seeds.advance(fights.start.into());
    for _ in fights {
        let seed = Seed(seeds.next_u64() >> (u64::BITS - SEED_BITS));
        play_one(simulation, seed, &mut tally, None)?;
        if let Some(progress) = &simulation.progress {
            progress(1);
        }
    }
    Ok(tally)
}

pub(super) fn play_one(
    simulation: &Simulation,
    seed: Seed,
    tally: &mut Tally,
    chronicle: Option<&mut Chronicle>,
) -> Result<(), SimulationError> {
    let (fight, world) = Fight::begin(&simulation.lineup, seed, tally, chronicle)?;
    match simulation.net {
        Some(conditions) => networked::play(fight, world, conditions),
        None => local::play(fight, world),
    }
}
