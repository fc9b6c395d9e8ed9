//! Varying one attribute of one actor, to see what a point of it is worth.

use spellwire::{ActorSpec, AttributeId, World, WorldError};

use super::{Estimate, Simulation, SimulationError};

/// An actor's results at several starting values of one attribute, all on the same seeds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// The actor's name.
    pub actor: String,
    /// The attribute's name.
    pub attribute: String,
    /// One for each value.
    pub points: Vec<SweepPoint>,
    /// The stat weight: damage per second for each point, as the slope of the best straight line.
    pub dps_weight: Estimate,
    /// The same for the win rate.
    pub win_rate_weight: Estimate,
}

/// The results at one value of a [`Sweep`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepPoint {
    /// The base that the actor spawned with.
    pub value: f64,
    /// Its damage per second.
    pub dps: Estimate,
    /// Its team's win rate.
    pub win_rate: Estimate,
}

impl Sweep {
    /// The most values in a sweep.
    pub const MAX_POINTS: usize = 100;
}

impl Simulation {
    /// Runs every fight once for each of `values`, as the base that the actor spawns with.
    ///
    /// # Errors
    /// As [`Simulation::run`] and [`Simulation::check_sweep`].
    pub fn sweep(
        &self,
        actor: &str,
        attribute: &str,
        values: &[f64],
    ) -> Result<Sweep, SimulationError> {
        self.check_sweep(actor, attribute, values)?;
        let (slot, id) = (self.slot(actor)?, self.lineup.rules.attribute(attribute)?);
        // Each seed gets a slope of its own, so that their spread gives the interval.
        let (mut points, mut slopes) = (Vec::new(), Vec::new());
        for (&value, leverage) in values.iter().zip(leverages(values)) {
            let mut variant = self.clone();
            variant.lineup.script.actors[slot].spec = self.varied(slot, id, value);
            let summary = variant.run()?;
            let actor = &summary.actors[slot];
            slopes.resize(summary.fights.len(), (0.0, 0.0));
            for (slope, fight) in slopes.iter_mut().zip(&summary.fights) {
                slope.0 += leverage * fight.dps[slot];
                slope.1 += leverage * fight.score(actor.team);
            }
            points.push(SweepPoint {
                value,
                dps: actor.dps,
                win_rate: actor.win_rate,
            });
        }
        Ok(Sweep {
            actor: actor.to_owned(),
            attribute: attribute.to_owned(),
            points,
            dps_weight: Estimate::of_all(slopes.iter().map(|slope| slope.0)),
            win_rate_weight: Estimate::of_all(slopes.iter().map(|slope| slope.1)),
        })
    }

    /// Finds what is wrong with a sweep, without playing any fight.
    ///
    /// # Errors
    /// If a name is unknown, the attribute has no base of its own or its bounds cut a value, or
    /// the values cannot give a slope.
    pub fn check_sweep(
        &self,
        actor: &str,
        attribute: &str,
        values: &[f64],
    ) -> Result<(), SimulationError> {
        let (slot, rules) = (self.slot(actor)?, &self.lineup.rules);
        let id = rules.attribute(attribute)?;
        if !(2..=Sweep::MAX_POINTS).contains(&values.len())
            || values.iter().all(|&value| value == values[0])
            || !leverages(values).all(f64::is_finite)
        {
            return Err(SimulationError::SweepValues);
        }
        for &asked in values {
            let mut world = World::new(rules.clone(), self.seed);
            let actor = match world.spawn(self.varied(slot, id, asked)) {
                Ok(actor) if !rules.is_meta(id) => actor,
                Ok(_) | Err(WorldError::Derived(_)) => {
                    return Err(SimulationError::NoBase(attribute.to_owned()));
                }
                Err(error) => return Err(error.into()),
            };
            let (bounds, actual) = (world.explain(actor, id)?, world.base(actor, id)?);
            if bounds.min.is_some_and(|min| asked < min)
                || bounds.max.is_some_and(|max| asked > max)
            {
                return Err(SimulationError::OutOfBounds {
                    attribute: attribute.to_owned(),
                    asked,
                    actual,
                });
            }
        }
        Ok(())
    }

    fn slot(&self, name: &str) -> Result<usize, SimulationError> {
        let names = || self.lineup.actors().iter().map(|actor| &actor.name);
        let unknown = || SimulationError::UnknownActor {
            name: name.to_owned(),
            known: names().cloned().collect(),
        };
        names().position(|known| known == name).ok_or_else(unknown)
    }

    fn varied(&self, slot: usize, attribute: AttributeId, base: f64) -> ActorSpec {
        self.lineup.actors()[slot]
            .spec
            .clone()
            .with_attribute(attribute, base)
    }
}

/// By how much the result at each value moves the least-squares slope.
fn leverages(values: &[f64]) -> impl Iterator<Item = f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let spread: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    values.iter().map(move |value| (value - mean) / spread)
}
