//! One fight, played again with everything written down.

mod chronicle;
mod timeline;

use spellwire::Seed;

pub(super) use self::chronicle::Chronicle;
pub use self::timeline::{Span, SpanKind};
use super::tally::Tally;
use super::{Simulation, SimulationError, Summary, batch};

/// One fight in full.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// Its figures, as those of a run of one fight.
    pub summary: Summary,
    /// Every event, why each ability was passed over, and how each modified value came about.
    pub log: Vec<String>,
    /// What ran on each actor and when, in order of starting.
    pub timeline: Vec<Span>,
}

impl Replay {
    /// The most lines in a log, and spans in a timeline. A log that is cut says so.
    pub const MAX_LINES: usize = 1_000_000;
}

pub(super) fn play(simulation: &Simulation, seed: Seed) -> Result<Replay, SimulationError> {
    let lineup = &simulation.lineup;
    let (mut tally, mut chronicle) = (Tally::new(lineup), Chronicle::new(lineup));
    batch::play_one(simulation, seed, &mut tally, Some(&mut chronicle))?;
    let (log, timeline) = chronicle.finish();
    Ok(Replay {
        summary: Summary::new(lineup, tally),
        log,
        timeline,
    })
}
