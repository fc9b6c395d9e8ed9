//! Two runs on the same seeds, set side by side.

use super::{Estimate, FightResult, SimulationError, Summary};

/// A change below this share of the figure is rounding, however steady.
const ROUNDING: f64 = 1e-9;

/// How a second run differs from a first, fight for fight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The length of a fight, in seconds.
    pub length: Difference,
    /// Actors are paired by name, and those that are left over, in written order within a team.
    pub actors: Vec<Contrast>,
}

/// One actor of the first run against its counterpart in the second.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contrast {
    /// Its name in the first run.
    pub name: String,
    /// Its name in the second.
    pub counterpart: String,
    /// Its damage per second.
    pub dps: Difference,
    /// Its team's win rate.
    pub win_rate: Difference,
}

/// One figure in two runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Its mean in the first run.
    pub first: f64,
    /// Its mean in the second.
    pub second: f64,
    /// The second less the first. Luck that both fights of a seed share drops out of the interval.
    pub change: Estimate,
}

impl Difference {
    /// Whether the change is more than noise: its 95% interval leaves out zero.
    pub fn is_significant(&self) -> bool {
        self.change.mean.abs() > self.change.ci95 + ROUNDING * self.first.abs()
    }

    fn new(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        Self {
            first: Estimate::of_all(pairs.clone().map(|pair| pair.0)).mean,
            second: Estimate::of_all(pairs.clone().map(|pair| pair.1)).mean,
            change: Estimate::of_all(pairs.map(|(first, second)| second - first)),
        }
    }
}

impl Summary {
    /// How `second` differs from this run.
    ///
    /// # Errors
    /// If the two did not play the same seeds.
    pub fn compare(&self, second: &Self) -> Result<Comparison, SimulationError> {
        let seed = |fight: &FightResult| fight.seed;
        if !self
            .fights
            .iter()
            .map(seed)
            .eq(second.fights.iter().map(seed))
        {
            return Err(SimulationError::OtherSeeds);
        }
        let pairs = || self.fights.iter().zip(&second.fights);
        let contrast = |(one, other): (usize, usize)| {
            let (actor, counterpart) = (&self.actors[one], &second.actors[other]);
            Contrast {
                name: actor.name.clone(),
                counterpart: counterpart.name.clone(),
                dps: Difference::new(pairs().map(|(a, b)| (a.dps[one], b.dps[other]))),
                win_rate: Difference::new(
                    pairs().map(|(a, b)| (a.score(actor.team), b.score(counterpart.team))),
                ),
            }
        };
        Ok(Comparison {
            length: Difference::new(pairs().map(|(a, b)| (a.length.seconds(), b.length.seconds()))),
            actors: self.counterparts(second).map(contrast).collect(),
        })
    }

    fn counterparts(&self, second: &Self) -> impl Iterator<Item = (usize, usize)> {
        let is_spare = |&slot: &usize| self.actor(&second.actors[slot].name).is_none();
        let mut spare: Vec<_> = (0..second.actors.len()).filter(is_spare).collect();
        self.actors
            .iter()
            .enumerate()
            .filter_map(move |(slot, actor)| {
                let namesake = second
                    .actors
                    .iter()
                    .position(|other| other.name == actor.name);
                let stand_in = || {
                    let place = spare
                        .iter()
                        .position(|&other| second.actors[other].team == actor.team)?;
                    Some(spare.remove(place))
                };
                Some((slot, namesake.or_else(stand_in)?))
            })
    }
}
