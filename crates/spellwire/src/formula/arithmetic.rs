//! Operators and pure functions, with the same result on every platform.

use super::tolerance::{at_most, equal, floor, highest, lowest, tolerance, truth};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Not,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
}

impl Unary {
    #[inline]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Not => f64::from(!truth(x)),
            Self::Abs => x.abs(),
            Self::Floor => floor(x),
            Self::Ceil => libm::ceil(lowest(x)),
            Self::Round => libm::round(highest(x.abs())).copysign(x),
            Self::Sqrt => x.sqrt(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Modulo,
    Min,
    Max,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        use Binary::*;
        matches!(
            self,
            Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual
        )
    }

    #[inline]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => libm::pow(a, b),
            Self::Modulo => modulo(a, b),
            Self::Min => min(a, b),
            Self::Max => max(a, b),
            Self::Less => f64::from(a < lowest(b)),
            Self::LessOrEqual => f64::from(at_most(a, b)),
            Self::Greater => f64::from(a > highest(b)),
            Self::GreaterOrEqual => f64::from(a >= lowest(b)),
            Self::Equal => f64::from(equal(a, b)),
            Self::NotEqual => f64::from(!equal(a, b)),
        }
    }
}

/// The lower bound wins where the two cross.
#[inline]
pub(crate) fn clamp(x: f64, low: f64, high: f64) -> f64 {
    max(min(x, high), low)
}

// Unlike `f64::min`, these keep a NaN, so that it is reported, and treat signed zeros alike on
// every platform.
#[inline]
fn min(a: f64, b: f64) -> f64 {
    if b < a || b.is_nan() { b } else { a }
}

#[inline]
fn max(a: f64, b: f64) -> f64 {
    if b > a || b.is_nan() { b } else { a }
}

/// The remainder with the sign of `b`.
fn modulo(a: f64, b: f64) -> f64 {
    let rest = libm::fmod(a, b);
    if rest.abs().min(b.abs() - rest.abs()) <= tolerance(a) && !rest.is_nan() {
        0.0
    } else if (rest < 0.0) != (b < 0.0) {
        rest + b
    } else {
        rest
    }
}

/// The entry at a position from 1, rounded down, holding at both ends. None for NaN.
#[inline]
pub(crate) fn nth<T>(position: f64, entries: &[T]) -> Option<&T> {
    let at = (highest(position) as usize).min(entries.len()).max(1);
    entries.get(at - 1).filter(|_| !position.is_nan())
}
