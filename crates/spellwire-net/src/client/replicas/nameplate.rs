//! The row over the head of one who casts, and how long it stays.

use std::fmt;
use std::time::Duration;

use crate::CastBroadcast;

/// A row stays this long, so that a quick cast can be read.
const MINIMUM_SHOWN: Duration = Duration::from_millis(600);
/// How long a row outlasts its cast when no stop comes.
const GRACE: Duration = Duration::from_millis(1500);
/// The least time allowed for holding a charge or a channel.
const MINIMUM_HOLD: Duration = Duration::from_secs(1);

/// What the receiver knows of a cast's reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CastInfo {
    name: String,
    duration: Duration,
    hold_allowance: Duration,
}

impl CastInfo {
    /// A cast that takes `duration`, the caster's haste included. Zero is an instant one.
    pub fn new(name: impl Into<String>, duration: Duration) -> Self {
        Self {
            name: name.into(),
            duration,
            hold_allowance: Duration::ZERO,
        }
    }

    /// Marks a charge or a channel, which may be held for twice its `activation_time`.
    #[must_use]
    pub fn with_hold(self, activation_time: Duration) -> Self {
        Self {
            hold_allowance: activation_time.saturating_mul(2).max(MINIMUM_HOLD),
            ..self
        }
    }
}

/// One caster's row. It displays as its text, such as `Casting FireBolt`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nameplate {
    start: CastBroadcast,
    info: Option<CastInfo>,
    shown_at: Duration,
    /// How much of the cast was over when the row appeared.
    missed: Duration,
    expires_at: Duration,
}

impl Nameplate {
    /// The row for a cast of which `missed` is over at `now`, unless that is all of it.
    pub(super) fn start(
        now: Duration,
        start: CastBroadcast,
        info: Option<CastInfo>,
        missed: Duration,
    ) -> Option<Self> {
        let expires_at = now.saturating_add(lifetime(info.as_ref(), missed)?);
        Some(Self {
            start,
            info,
            shown_at: now,
            missed,
            expires_at,
        })
    }

    /// The reference of the cast's start message.
    pub fn reference(&self) -> i64 {
        self.start.reference
    }

    /// How far the cast has come at `now`, from 0 to 1.
    pub fn progress(&self, now: Duration) -> f64 {
        let duration = self
            .info
            .as_ref()
            .map_or(Duration::ZERO, |info| info.duration);
        let elapsed = self
            .missed
            .saturating_add(now.saturating_sub(self.shown_at));
        if elapsed >= duration {
            1.0
        } else {
            elapsed.div_duration_f64(duration)
        }
    }

    /// When the row goes, unless a message changes that.
    pub fn expires_at(&self) -> Duration {
        self.expires_at
    }

    pub(super) fn stop(&mut self, now: Duration, reference: i64) {
        if reference == self.start.reference || reference == 0 || self.start.reference == 0 {
            let earliest = self.shown_at.saturating_add(MINIMUM_SHOWN);
            self.expires_at = self.expires_at.min(now.max(earliest));
        }
    }
}

impl fmt::Display for Nameplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.info, self.start.consumable) {
            (Some(info), false) => write!(f, "Casting {}", info.name),
            (Some(info), true) => write!(f, "Using {}", info.name),
            (None, false) => f.write_str("Casting"),
            (None, true) => f.write_str("Using an item"),
        }
    }
}

/// How long a row lasts without a stop, or `None` if its cast is already over.
fn lifetime(info: Option<&CastInfo>, missed: Duration) -> Option<Duration> {
    let Some(info) = info else { return Some(GRACE) };
    let remaining = info.duration.saturating_sub(missed);
    if info.duration.is_zero() && info.hold_allowance.is_zero() {
        Some(MINIMUM_SHOWN)
    } else if !info.duration.is_zero() && remaining.is_zero() {
        None
    } else {
        Some(
            remaining
                .saturating_add(info.hold_allowance)
                .saturating_add(GRACE),
        )
    }
}
