//! The argument of `--sweep`.

use std::str::FromStr;

use spellwire_lab::simulation::Sweep;

#[derive(Clone, Debug)]
pub struct SweepRange {
    pub actor: String,
    pub attribute: String,
    from: f64,
    to: f64,
}

impl SweepRange {
    /// Evenly spaced, with both ends.
    pub fn values(&self, steps: usize) -> Vec<f64> {
        let inner = |step| self.from + (self.to - self.from) * step as f64 / (steps - 1) as f64;
        (0..steps - 1).map(inner).chain([self.to]).collect()
    }
}

impl FromStr for SweepRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (name, range) = text.rsplit_once('=')?;
            let ((actor, attribute), (from, to)) = (name.split_once('.')?, range.split_once("..")?);
            Some(Self {
                actor: actor.trim().to_owned(),
                attribute: attribute.trim().to_owned(),
                from: number(from)?,
                to: number(to)?,
            })
        };
        parse().ok_or("write it as in `mage.Intelligence=10..30` or `mage.CritChance=0%..50%`")
    }
}

/// A percentage means what it does in a formula.
fn number(text: &str) -> Option<f64> {
    match text.trim().strip_suffix('%') {
        Some(percent) => Some(percent.parse::<f64>().ok()? / 100.0),
        None => text.trim().parse().ok(),
    }
}

pub fn steps(text: &str) -> Result<usize, String> {
    let steps = text
        .parse()
        .ok()
        .filter(|steps| (2..=Sweep::MAX_POINTS).contains(steps));
    steps.ok_or_else(|| format!("it must be a whole number from 2 to {}", Sweep::MAX_POINTS))
}
