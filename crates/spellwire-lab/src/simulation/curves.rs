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
    /// The number of values in a sample: one for each resource of each slot.
    width: usize,
    /// Samples are two to this power of ticks apart.
    spacing: u32,
    /// By sample: the fights that lasted so long.
    fights: Vec<u32>,
    /// By sample, and then by value.
    sums: Vec<f64>,
}

impl Curves {
    pub fn new(lineup: &Lineup) -> Self {
        Self {
            width: lineup.resources.iter().map(Vec::len).sum(),
            spacing: 0,
            fights: Vec::new(),
            sums: Vec::new(),
        }
    }

    /// Adds a fight's values, which hold from one tick to another, to the samples in that span.
    /// Gives the tick of the next sample.
    pub fn add(&mut self, from: Tick, to: Tick, values: &[f64]) -> Tick {
        while to.0 >> self.spacing >= MOST_SAMPLES as u64 {
            self.thin();
        }
        let last = to.0 >> self.spacing;
        for index in from.0.div_ceil(1 << self.spacing)..=last {
            self.add_to_sample(index as usize, 1, values);
        }
        Tick((last + 1) << self.spacing)
    }

    pub fn append(&mut self, mut other: Self) {
        while self.spacing != other.spacing {
            if self.spacing < other.spacing {
                self.thin()
            } else {
                other.thin()
            }
        }
        let samples = other.fights.iter().zip(other.sums.chunks(other.width));
        for (index, (&fights, sums)) in samples.enumerate() {
            self.add_to_sample(index, fights, sums);
        }
    }

    pub fn of_slot(&self, lineup: &Lineup, slot: usize) -> Vec<Curve> {
        let first: usize = lineup.resources[..slot].iter().map(Vec::len).sum();
        let all = self.fights.first().copied().unwrap_or(0);
        let common = || {
            let samples = self.fights.iter().zip(self.sums.chunks(self.width));
            samples.take_while(|&(fights, _)| fights * RAREST >= all)
        };
        let seconds = |index: u64| {
            lineup
                .rules
                .tick_rate()
                .time_of(Tick(index << self.spacing))
                .seconds()
        };
        let curve = |(column, &attribute): (usize, _)| Curve {
            attribute: lineup.rules.name(attribute).to_owned(),
            points: (0..)
                .zip(common())
                .map(|(index, (&fights, sums))| (seconds(index), sums[column] / f64::from(fights)))
                .collect(),
        };
        (first..).zip(&lineup.resources[slot]).map(curve).collect()
    }

    #[inline(always)]
    fn add_to_sample(&mut self, index: usize, fights: u32, values: &[f64]) {
        if self.fights.len() <= index {
            self.resize(index + 1);
        }
        self.fights[index] += fights;
        let sums = &mut self.sums[index * self.width..];
        sums.iter_mut()
            .zip(values)
            .for_each(|(sum, value)| *sum += value);
    }

    fn thin(&mut self) {
        let (kept, width) = (self.fights.len().div_ceil(2), self.width);
        for index in 1..kept {
            self.fights[index] = self.fights[2 * index];
            self.sums
                .copy_within(2 * index * width..(2 * index + 1) * width, index * width);
        }
        self.resize(kept);
        self.spacing += 1;
    }

    fn resize(&mut self, samples: usize) {
        self.fights.resize(samples, 0);
        self.sums.resize(samples * self.width, 0.0);
    }
}
