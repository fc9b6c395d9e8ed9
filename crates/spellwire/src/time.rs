//! Game time: whole microseconds, and the ticks that sample them.

use std::fmt;
use std::ops::{Add, Sub};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::formula::tolerance;

const MICROS_PER_SECOND: u64 = 1_000_000;

/// A moment since the world began, or a length of game time, in whole microseconds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Time(u64);

impl Time {
    /// The start of the world, or no time at all.
    pub const ZERO: Self = Self(0);
    /// Later than every moment. Sums stop here instead of overflowing.
    pub const NEVER: Self = Self(u64::MAX);
    /// A hundred years: what any longer finite time from a formula counts as.
    pub const LONGEST: Self = Self(100 * 365 * 86_400 * MICROS_PER_SECOND);

    /// That many microseconds.
    pub const fn from_micros(micros: u64) -> Self {
        Self(micros)
    }

    /// That many seconds, to the nearest microsecond, and within zero and [`Time::LONGEST`].
    pub fn from_seconds(seconds: f64) -> Self {
        // The cast saturates and takes NaN to 0.
        Self((seconds * MICROS_PER_SECOND as f64 + 0.5) as u64).min(Self::LONGEST)
    }

    /// As [`Time::from_seconds`], for one of a series: a period, or a wait among several. It rounds
    /// down, so that the series never ends later than one span of the same length.
    pub(crate) fn in_series(seconds: f64) -> Self {
        let nearest = Self::from_seconds(seconds);
        let down = Self(tolerance::highest(seconds * MICROS_PER_SECOND as f64) as u64);
        down.max(Self(1)).min(nearest)
    }

    /// The time in microseconds.
    pub const fn micros(self) -> u64 {
        self.0
    }

    /// The time in seconds; infinity for [`Time::NEVER`].
    pub fn seconds(self) -> f64 {
        if self == Self::NEVER {
            f64::INFINITY
        } else {
            self.0 as f64 / MICROS_PER_SECOND as f64
        }
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Stops at zero, and leaves [`Time::NEVER`] as it is.
impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        if self == Self::NEVER {
            self
        } else {
            Self(self.0.saturating_sub(other.0))
        }
    }
}

impl From<Time> for Duration {
    fn from(time: Time) -> Self {
        Self::from_micros(time.0)
    }
}

impl From<Duration> for Time {
    fn from(duration: Duration) -> Self {
        Self(u64::try_from(duration.as_micros()).unwrap_or(u64::MAX))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NEVER {
            f.write_str("never")
        } else {
            write!(f, "{}s", self.seconds())
        }
    }
}

/// The number of a simulation step. It never wraps.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u64);

impl Tick {
    /// The tick after this one.
    #[must_use]
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How many ticks a second has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TickRate(u32);

impl TickRate {
    /// The highest rate.
    pub const MAX: u32 = 1000;

    /// The rate, if it is from 1 to [`TickRate::MAX`].
    pub const fn new(per_second: u32) -> Option<Self> {
        if matches!(per_second, 1..=Self::MAX) {
            Some(Self(per_second))
        } else {
            None
        }
    }

    /// Ticks a second.
    pub const fn get(self) -> u32 {
        self.0
    }

    /// When a tick happens.
    pub fn time_of(self, tick: Tick) -> Time {
        Time(tick.0.saturating_mul(MICROS_PER_SECOND) / u64::from(self.0))
    }

    /// The first tick at or after a time.
    pub fn tick_at(self, time: Time) -> Tick {
        let scaled = time.0.saturating_mul(u64::from(self.0));
        Tick(scaled.saturating_add(MICROS_PER_SECOND - 1) / MICROS_PER_SECOND)
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self(60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_belongs_to_the_first_tick_at_or_after_it() {
        for rate in [1, 20, 60, 128, 1000].map(TickRate) {
            for tick in (0..2000).map(Tick) {
                let time = rate.time_of(tick);
                assert_eq!(rate.tick_at(time), tick);
                assert_eq!(rate.tick_at(time + Time(1)), tick.next());
            }
        }
    }

    #[test]
    fn a_series_never_outlasts_the_span_that_it_divides() {
        for haste in (0..200).map(|percent| 1.0 + f64::from(percent) / 100.0) {
            for count in 1..50u32 {
                let whole = Time::from_seconds(f64::from(count) * 3.0 / haste);
                let series = u64::from(count) * Time::in_series(3.0 / haste).0;
                assert!((series..=series + u64::from(count)).contains(&whole.0));
            }
        }
        assert_eq!(Time::in_series(0.29), Time(290_000));
    }

    #[test]
    fn seconds_round_to_the_nearest_microsecond_and_stay_in_range() {
        assert_eq!(Time::from_seconds(0.07), Time(70_000));
        assert_eq!(Time::from_seconds(4e-7), Time::ZERO);
        assert_eq!(Time::from_seconds(-3.0), Time::ZERO);
        assert_eq!(Time::from_seconds(f64::NAN), Time::ZERO);
        assert_eq!(Time::from_seconds(1e300), Time::LONGEST);
    }
}
