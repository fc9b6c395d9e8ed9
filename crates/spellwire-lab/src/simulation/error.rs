//! Why a simulation cannot be run.

use spellwire::{LoadError, UnknownName, WorldError};

use super::{Simulation, Sweep};

/// Why a simulation cannot be loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SimulationError {
    /// Its files have mistakes.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// There is nobody to fight.
    #[error("a simulation needs actors on two teams or more; give an opponent `team = 2`")]
    OneTeam,
    /// It has more than [`Simulation::MAX_ACTORS`].
    #[error("the simulation has {0} actors, and the limit is {max}", max = Simulation::MAX_ACTORS)]
    TooManyActors(usize),
    /// The number of fights is out of range for this many actors.
    #[error("cannot run {asked} fights: with these actors a run has from 1 to {most}")]
    Fights {
        /// The number asked for.
        asked: u32,
        /// The most that is allowed.
        most: u32,
    },
    /// A sweep names an actor that the simulation lacks.
    #[error("the simulation has no actor named {name:?}; it has {known:?}")]
    UnknownActor {
        /// The name given.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// A sweep names an attribute that the rules lack.
    #[error(transparent)]
    UnknownAttribute(#[from] UnknownName),
    /// A sweep names an attribute that has no starting value of its own.
    #[error(
        "{0:?} is derived or meta, so it has no base to vary; sweep an attribute that it comes from"
    )]
    NoBase(String),
    /// A sweep's values cannot give a slope.
    #[error("a sweep takes from 2 to {max} finite values, not all the same", max = Sweep::MAX_POINTS)]
    SweepValues,
    /// The attribute's bounds do not let it start at one of a sweep's values.
    #[error("{attribute:?} cannot start at {asked}: its bounds make that {actual}")]
    OutOfBounds {
        /// The attribute.
        attribute: String,
        /// The sweep's value.
        asked: f64,
        /// What the actor would get.
        actual: f64,
    },
    /// Two runs that are compared did not play the same seeds.
    #[error("only runs with the same seed and number of fights can be compared")]
    OtherSeeds,
    /// The world refused a call.
    #[error(transparent)]
    World(#[from] WorldError),
    /// The fight cannot be played over this link.
    #[error("the fight cannot be played over this link: {0}")]
    Network(String),
    /// The system gave no threads.
    #[error("cannot start the simulation's threads: {0}")]
    Threads(String),
}
