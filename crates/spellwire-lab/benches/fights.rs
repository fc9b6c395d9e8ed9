//! Fights a second, on one thread and on two: `cargo bench -p spellwire-lab [-- FILE]`.

use std::error::Error;
use std::num::NonZeroUsize;
use std::time::Instant;

use spellwire::Rules;
use spellwire_lab::Simulation;
use spellwire_lab::simulation::{SimulationError, Summary};

/// One thread and two take turns, so that both meet the same machine. The medians are reported.
const ROUNDS: usize = 7;
const SECONDS_PER_ROUND: f64 = 1.0;
const WARM_UP_FIGHTS: u32 = 500;
const THREADS: [NonZeroUsize; 2] = [NonZeroUsize::MIN, NonZeroUsize::MIN.saturating_add(1)];

fn main() -> Result<(), Box<dyn Error>> {
    let simulation = match std::env::args().skip(1).find(|arg| !arg.starts_with("--")) {
        Some(file) => Simulation::load(file)?,
        None => Simulation::from_builder(
            Rules::builder().text("caster.toml", include_str!("caster.toml")),
        )?,
    };
    let (rate, summary) = time(&simulation, WARM_UP_FIGHTS, THREADS[0])?;
    let abilities = || summary.actors.iter().flat_map(|actor| &actor.abilities);
    println!(
        "a fight lasts {:.0} s, with {:.0} activations and {:.0} hits",
        summary.length.mean,
        abilities().map(|ability| ability.uses).sum::<f64>(),
        abilities().map(|ability| ability.hits).sum::<f64>(),
    );

    let fights = ((rate * SECONDS_PER_ROUND) as u32).clamp(WARM_UP_FIGHTS, Simulation::MAX_FIGHTS);
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let (one, alone) = time(&simulation, fights, THREADS[0])?;
        let (two, together) = time(&simulation, fights, THREADS[1])?;
        assert!(alone == together, "the figures depend on the threads");
        rounds.push([one, two, two / one]);
    }
    let [one, two, ratio] = [0, 1, 2].map(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    });
    println!("{one:.0} fights a second on one thread, {two:.0} on two: {ratio:.2} times");
    Ok(())
}

fn time(
    simulation: &Simulation,
    fights: u32,
    threads: NonZeroUsize,
) -> Result<(f64, Summary), SimulationError> {
    let simulation = simulation.clone().with_fights(fights).with_threads(threads);
    let start = Instant::now();
    let summary = simulation.run()?;
    Ok((f64::from(fights) / start.elapsed().as_secs_f64(), summary))
}
