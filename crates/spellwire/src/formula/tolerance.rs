//! The one rule that keeps float dust from deciding anything: a number that is within the
//! [`tolerance`] of another counts as that number.

/// No tolerance is greater, so numbers that are further apart need none worked out.
pub(crate) const WIDEST: f64 = 5e-4;

/// A billionth of a number, or of 1 if that is more. It stops growing at half a thousandth, so
/// three decimals count however large the number is.
#[inline]
pub(crate) fn tolerance(of: f64) -> f64 {
    let part = of.abs() * 1e-9;
    if part > WIDEST {
        WIDEST
    } else if part > 1e-9 {
        part
    } else {
        1e-9
    }
}

/// The greatest number that counts as `x`.
#[inline]
pub(crate) fn highest(x: f64) -> f64 {
    x + tolerance(x)
}

/// The least number that counts as `x`.
#[inline]
pub(crate) fn lowest(x: f64) -> f64 {
    x - tolerance(x)
}

/// `a <= b`.
#[inline]
pub(crate) fn at_most(a: f64, b: f64) -> bool {
    a <= b || a <= highest(b)
}

/// `a == b`.
#[inline]
pub(crate) fn equal(a: f64, b: f64) -> bool {
    lowest(b) <= a && a <= highest(b)
}

/// Whether a value counts as true. NaN does not.
#[inline]
pub(crate) fn truth(x: f64) -> bool {
    x.abs() > tolerance(0.0)
}

#[inline]
pub(crate) fn floor(x: f64) -> f64 {
    libm::floor(highest(x))
}

/// A count: rounded down, and at least 0.
#[inline]
pub(crate) fn count(x: f64) -> u32 {
    highest(x) as u32
}

/// What is left of `before` after a change: nothing, if it is only dust beside that.
#[inline]
pub(crate) fn left_of(before: f64, after: f64) -> f64 {
    if after.abs() <= WIDEST && after.abs() <= tolerance(before) && after.abs() < before.abs() {
        0.0
    } else {
        after
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_shares_use_up_any_amount() {
        for total in [1.0, 7.0, 100.0, 50_000.0, 1e6, 1e9] {
            for shares in 1..=300 {
                let take = |left: f64, _| left_of(left, left - total / f64::from(shares));
                assert_eq!((0..shares).fold(total, take), 0.0, "{total} in {shares}");
                assert!((1..shares).fold(total, take) > 0.0, "{total} in {shares}");
            }
        }
    }

    #[test]
    fn a_whole_percentage_rounds_down_to_itself() {
        for percent in (0..=1000).map(f64::from) {
            assert_eq!(floor(percent / 100.0 * 100.0), percent);
            assert_eq!(floor(100.0 * (1.0 + percent / 100.0)), 100.0 + percent);
        }
    }

    #[test]
    fn a_difference_that_a_designer_can_write_counts() {
        for (a, b) in [(0.0, 1e-8), (100.0, 100.000_001), (2e9, 2e9 + 0.001)] {
            assert!(!equal(a, b) && !at_most(b, a), "{a} and {b}");
            assert!(left_of(b, b - a) > 0.0, "{b} less {a}");
        }
    }
}
