//! How bad a simulated link is.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// The round trip, jitter, loss and duplication of a [`Link`](crate::Link).
///
/// As text it is a preset (`good`, `average`, `bad`, `awful`) or `RTT[,JITTER[,LOSS[,DUPLICATES]]]`.
/// Jitter is the most by which one trip differs from half the round trip; loss and duplicates apply
/// to each direction.
///
/// ```
/// use spellwire_net::Conditions;
///
/// assert_eq!("100ms,15ms,2%".parse(), Ok(Conditions::AVERAGE));
/// assert_eq!(Conditions::BAD.to_string(), "200ms,30ms,10%,1%");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    round_trip: Duration,
    jitter: Duration,
    loss_percent: f64,
    duplicate_percent: f64,
}

/// Why a text is no [`Conditions`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConditionsError {
    /// The first part is neither a preset nor a time.
    #[error(
        "{0:?} is neither a preset (good, average, bad, awful) nor a round trip from 0ms to 60s"
    )]
    RoundTrip(String),
    /// The second part is no time.
    #[error("the jitter {0:?} is not a time from 0ms to 60s")]
    Jitter(String),
    /// The third or fourth part is no percentage.
    #[error("{0:?} is not a percentage from 0% to 100%")]
    Percentage(String),
    /// There are more than four parts.
    #[error("a link has at most four parts: RTT[,JITTER[,LOSS[,DUPLICATES]]]")]
    TooManyParts,
}

impl Conditions {
    /// No delay and no loss.
    pub const PERFECT: Self = Self::preset(0, 0, 0.0, 0.0);
    /// 40 ms, 6 ms of jitter, 0.2% loss.
    pub const GOOD: Self = Self::preset(40, 6, 0.2, 0.0);
    /// 100 ms, 15 ms of jitter, 2% loss.
    pub const AVERAGE: Self = Self::preset(100, 15, 2.0, 0.0);
    /// 200 ms, 30 ms of jitter, 10% loss, 1% duplicates.
    pub const BAD: Self = Self::preset(200, 30, 10.0, 1.0);
    /// 1,000 ms, 100 ms of jitter, 25% loss, 25% duplicates.
    pub const AWFUL: Self = Self::preset(1000, 100, 25.0, 25.0);
    /// The presets by name, best first.
    pub const PRESETS: &[(&str, Self)] = &[
        ("good", Self::GOOD),
        ("average", Self::AVERAGE),
        ("bad", Self::BAD),
        ("awful", Self::AWFUL),
    ];
    /// The longest round trip, and the most jitter.
    pub const MAX_DELAY: Duration = Duration::from_secs(60);

    const fn preset(round_trip_ms: u64, jitter_ms: u64, loss: f64, duplicates: f64) -> Self {
        Self {
            round_trip: Duration::from_millis(round_trip_ms),
            jitter: Duration::from_millis(jitter_ms),
            loss_percent: loss,
            duplicate_percent: duplicates,
        }
    }

    /// The time there and back.
    pub fn round_trip(&self) -> Duration {
        self.round_trip
    }

    /// The most by which one trip differs from half the round trip.
    pub fn jitter(&self) -> Duration {
        self.jitter
    }

    /// The share of packets lost, from 0 to 1.
    pub fn loss(&self) -> f64 {
        self.loss_percent / 100.0
    }

    /// The share of packets that arrive twice, from 0 to 1.
    pub fn duplicates(&self) -> f64 {
        self.duplicate_percent / 100.0
    }
}

impl FromStr for Conditions {
    type Err = ConditionsError;

    fn from_str(text: &str) -> Result<Self, ConditionsError> {
        let named = |(name, _): &&(&str, Self)| name.eq_ignore_ascii_case(text.trim());
        if let Some((_, preset)) = Self::PRESETS.iter().find(named) {
            return Ok(*preset);
        }
        let mut parts = text.split(',').map(str::trim);
        let [round_trip, jitter, loss, duplicates] = [(); 4].map(|()| parts.next().unwrap_or("0"));
        if parts.next().is_some() {
            return Err(ConditionsError::TooManyParts);
        }
        Ok(Self {
            round_trip: time(round_trip)
                .ok_or_else(|| ConditionsError::RoundTrip(round_trip.into()))?,
            jitter: time(jitter).ok_or_else(|| ConditionsError::Jitter(jitter.into()))?,
            loss_percent: percentage(loss)?,
            duplicate_percent: percentage(duplicates)?,
        })
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [round_trip, jitter] =
            [self.round_trip, self.jitter].map(|t| t.as_nanos() as f64 / 1e6);
        write!(
            f,
            "{round_trip}ms,{jitter}ms,{}%,{}%",
            self.loss_percent, self.duplicate_percent
        )
    }
}

/// The number before `unit`. Only zero may go without its unit.
fn quantity(text: &str, unit: &str) -> Option<f64> {
    if text == "0" {
        Some(0.0)
    } else {
        text.strip_suffix(unit)?.trim_end().parse().ok()
    }
}

fn time(text: &str) -> Option<Duration> {
    let seconds = quantity(text, "ms")
        .map(|ms| ms / 1000.0)
        .or_else(|| quantity(text, "s"))?;
    Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|time| *time <= Conditions::MAX_DELAY)
}

fn percentage(text: &str) -> Result<f64, ConditionsError> {
    quantity(text, "%")
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or_else(|| ConditionsError::Percentage(text.into()))
}
