//! Evaluating a formula against whatever supplies its names.

use smallvec::SmallVec;

use super::{Expr, Local, Reading, Slot, Who, clamp, truth};

/// Supplies the names in a formula. What it cannot supply is NaN.
pub(crate) trait Inputs {
    fn read(&mut self, who: Who, reading: Reading) -> f64;
    fn read_from(&mut self, who: Who, reading: Reading, by: Who) -> f64;
    fn local(&mut self, local: Local) -> f64;
    fn var(&mut self, slot: Slot) -> f64;
    fn let_value(&mut self, slot: Slot) -> f64;
    fn curve(&mut self, curve: usize, x: f64) -> f64;
    /// A uniform value from 0 up to, but not including, 1.
    fn roll(&mut self) -> f64;
    fn count_actors(&mut self, condition: &Expr) -> f64;
    fn call(&mut self, function: usize, arguments: &[f64]) -> f64;
}

impl Expr {
    /// Leaves are most of any formula, so they are answered without a call.
    #[inline(always)]
    pub fn evaluate(&self, inputs: &mut impl Inputs) -> f64 {
        match *self {
            Self::Number(value) => value,
            Self::Read(who, reading @ Reading::Current(_)) => inputs.read(who, reading),
            _ => self.evaluate_node(inputs),
        }
    }

    fn evaluate_node(&self, inputs: &mut impl Inputs) -> f64 {
        match self {
            Self::Number(value) => *value,
            Self::Read(who, reading) => inputs.read(*who, *reading),
            Self::ReadFrom { who, reading, by } => inputs.read_from(*who, *reading, *by),
            Self::Local(local) => inputs.local(*local),
            Self::Var(slot) => inputs.var(*slot),
            Self::Let(slot) => inputs.let_value(*slot),
            Self::Unary(operator, x) => operator.apply(x.evaluate(inputs)),
            Self::Binary(operator, pair) => {
                operator.apply(pair[0].evaluate(inputs), pair[1].evaluate(inputs))
            }
            Self::And(pair) => f64::from(pair.iter().all(|side| truth(side.evaluate(inputs)))),
            Self::Or(pair) => f64::from(pair.iter().any(|side| truth(side.evaluate(inputs)))),
            Self::If(three) => three[if truth(three[0].evaluate(inputs)) {
                1
            } else {
                2
            }]
            .evaluate(inputs),
            Self::Clamp(three) => clamp(
                three[0].evaluate(inputs),
                three[1].evaluate(inputs),
                three[2].evaluate(inputs),
            ),
            Self::Curve(curve, x) => {
                let x = x.evaluate(inputs);
                inputs.curve(*curve, x)
            }
            Self::Chance(odds) => chance(odds.evaluate(inputs), inputs),
            Self::Random(range) => {
                let (low, high) = (range[0].evaluate(inputs), range[1].evaluate(inputs));
                clamp(low + (high - low) * inputs.roll(), low, high)
            }
            Self::Actors(condition) => inputs.count_actors(condition),
            Self::Call(function, arguments) => call(*function, arguments, inputs),
        }
    }
}

#[inline]
fn chance(odds: f64, inputs: &mut impl Inputs) -> f64 {
    if odds.is_nan() {
        odds
    } else {
        f64::from(inputs.roll() < odds)
    }
}

#[inline(never)]
fn call(function: usize, arguments: &[Expr], inputs: &mut impl Inputs) -> f64 {
    let values: SmallVec<[f64; 8]> = arguments
        .iter()
        .map(|argument| argument.evaluate(inputs))
        .collect();
    inputs.call(function, &values)
}
