//! Resources over time, averaged over fights whose length is not known beforehand.

use spellwire::Tick;

use super::lineup::Lineup;

/// Once a fight outlasts this many samples, every other one is dropped and the spacing doubles.
const MOST_SAMPLES: usize = 128;
/// A curve stops where fewer than one fight in this many is still running.
const RAREST: u32 = 20;

/// An attribute's mean value as the fights go on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// The attribute's name.
    pub attribute: String,
    /// Seconds into the fight, and the mean over the fights that lasted so long.
    pub points: Vec<(f64, f64)>,
}

pub(super) struct Curves {
    /// The number of values in a sample: one for each resource of each seat.
    width: usize,
    /// The ticks between samples: a power of two.
    spacing: u64,
    samples: Vec<Sample>,
}

struct Sample {
    fights: u32,
    sums: Vec<f64>,
}

impl Curves {
    pub fn new(lineup: &Lineup) -> Self {
        Self {
            width: lineup.resources.iter().map(Vec::len).sum(),
            spacing: 1,
            samples: Vec::new(),
        }
    }

    /// Adds a fight's values, which hold from one tick to another, to the samples in that span.
    /// Gives the tick of the next sample.
    pub fn add(&mut self, from: Tick, to: Tick, values: impl Iterator<Item = f64> + Clone) -> Tick {
        while to.0 / self.spacing >= MOST_SAMPLES as u64 {
            self.thin();
        }
        let last = to.0 / self.spacing;
        for index in from.0.div_ceil(self.spacing)..=last {
            self.sample(index as usize).add(1, values.clone());
        }
        Tick((last + 1) * self.spacing)
    }

    pub fn append(&mut self, mut other: Self) {
        while self.spacing != other.spacing {
            if self.spacing < other.spacing {
                self.thin()
            } else {
                other.thin()
            }
        }
        for (index, sample) in other.samples.into_iter().enumerate() {
            self.sample(index)
                .add(sample.fights, sample.sums.into_iter());
        }
    }

    pub fn of_seat(&self, lineup: &Lineup, seat: usize) -> Vec<Curve> {
        let first: usize = lineup.resources[..seat].iter().map(Vec::len).sum();
        let fights = self.samples.first().map_or(0, |sample| sample.fights);
        let common = || {
            self.samples
                .iter()
                .take_while(|sample| sample.fights * RAREST >= fights)
        };
        let seconds = |index| {
            lineup
                .rules
                .tick_rate()
                .time_of(Tick(index * self.spacing))
                .seconds()
        };
        let curve = |(column, &attribute): (usize, _)| Curve {
            attribute: lineup.rules.name(attribute).to_owned(),
            points: (0..)
                .zip(common())
                .map(|(index, it)| (seconds(index), it.sums[column] / f64::from(it.fights)))
                .collect(),
        };
        (first..).zip(&lineup.resources[seat]).map(curve).collect()
    }

    fn sample(&mut self, index: usize) -> &mut Sample {
        while self.samples.len() <= index {
            self.samples.push(Sample {
                fights: 0,
                sums: vec![0.0; self.width],
            });
        }
        &mut self.samples[index]
    }

    fn thin(&mut self) {
        self.samples = self.samples.drain(..).step_by(2).collect();
        self.spacing *= 2;
    }
}

impl Sample {
    fn add(&mut self, fights: u32, values: impl Iterator<Item = f64>) {
        self.fights += fights;
        self.sums
            .iter_mut()
            .zip(values)
            .for_each(|(sum, value)| *sum += value);
    }
}
