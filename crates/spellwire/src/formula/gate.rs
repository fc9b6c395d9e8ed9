//! Conditions that only ask whether one number lies in a range: `Health <= 0`, `not has(Dead)`.
//! Most conditions do, and they need neither a program nor a walk.

use std::ops::RangeInclusive;

use super::tolerance::{highest, lowest};
use super::{Binary, Expr, Reading, Unary, Who};

#[derive(Clone, Debug)]
pub(crate) struct Gate {
    pub who: Who,
    pub reading: Reading,
    low: f64,
    high: f64,
    is_inverted: bool,
}

impl Gate {
    pub fn of(condition: &Expr) -> Option<Self> {
        let within = |read: &Expr, low, high| match *read {
            Expr::Read(who, reading) => Some(Self {
                who,
                reading,
                low,
                high,
                is_inverted: false,
            }),
            _ => None,
        };
        match condition {
            Expr::Read(_, Reading::Has(_)) => within(condition, 1.0, 1.0),
            Expr::Unary(Unary::Not, inner) => Self::of(inner).map(|gate| Self {
                is_inverted: !gate.is_inverted,
                ..gate
            }),
            Expr::Binary(operator, pair) => {
                let (low, high) = range(*operator, &pair[1])?;
                within(&pair[0], low, high)
            }
            _ => None,
        }
    }

    /// The values that it admits, if they lie together.
    pub fn span(&self) -> Option<RangeInclusive<f64>> {
        (!self.is_inverted).then_some(self.low..=self.high)
    }

    /// Whether the condition holds if its reading has this value.
    #[inline]
    pub fn admits(&self, value: f64) -> bool {
        (self.low <= value && value <= self.high) != self.is_inverted
    }
}

fn range(comparison: Binary, bound: &Expr) -> Option<(f64, f64)> {
    Some(match (comparison, bound) {
        (_, Expr::Number(bound)) if !bound.is_finite() => return None,
        (Binary::Less, &Expr::Number(bound)) => (f64::NEG_INFINITY, lowest(bound).next_down()),
        (Binary::LessOrEqual, &Expr::Number(bound)) => (f64::NEG_INFINITY, highest(bound)),
        (Binary::Greater, &Expr::Number(bound)) => (highest(bound).next_up(), f64::INFINITY),
        (Binary::GreaterOrEqual, &Expr::Number(bound)) => (lowest(bound), f64::INFINITY),
        (Binary::Equal, &Expr::Number(bound)) => (lowest(bound), highest(bound)),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::truth;

    #[test]
    fn a_gate_admits_what_its_comparison_does() {
        use Binary::*;
        let edges = [
            -1.0,
            -0.0,
            0.0,
            f64::MIN_POSITIVE,
            2.0,
            2f64.next_up(),
            f64::MAX,
        ];
        let values = edges.into_iter().chain([f64::INFINITY, f64::NAN]);
        for (value, bound) in values.flat_map(|value| edges.map(|bound| (value, bound))) {
            for operator in [Less, LessOrEqual, Greater, GreaterOrEqual, Equal] {
                let read = Expr::Read(Who::Holder, Reading::Team);
                let plain = Expr::Binary(operator, Box::new([read, Expr::Number(bound)]));
                let negated = Expr::Unary(Unary::Not, Box::new(plain.clone()));
                let holds = truth(operator.apply(value, bound));
                let admits = |condition| Gate::of(condition).unwrap().admits(value);
                assert_eq!(
                    [admits(&plain), admits(&negated)],
                    [holds, !holds],
                    "{value} {operator:?} {bound}"
                );
            }
        }
    }
}
