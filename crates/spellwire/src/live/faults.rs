//! Which of a world's faults are worth a line in a log.

use std::collections::BTreeSet;

use crate::{Fault, Time};

const INTERVAL_SECONDS: f64 = 60.0;
const MAX_SHOWN: usize = 20;

/// Keeps a slip in the rules, which may raise a [`Fault`] on every tick, from flooding a log.
///
/// In each minute of game time it admits up to 20 different faults, each once, and counts the rest.
#[derive(Clone, Debug, Default)]
pub struct FaultFilter {
    since: Option<Time>,
    shown: BTreeSet<String>,
    withheld: u64,
}

impl FaultFilter {
    /// Whether to log this fault.
    pub fn admits(&mut self, now: Time, fault: &Fault) -> bool {
        self.since.get_or_insert(now);
        let is_new = self.shown.len() < MAX_SHOWN && self.shown.insert(fault.to_string());
        self.withheld += u64::from(!is_new);
        is_new
    }

    /// Call it on every tick. When a minute is over, it does as [`Self::summary`].
    pub fn poll_summary(&mut self, now: Time) -> Option<String> {
        self.since
            .filter(|since| now.seconds() >= since.seconds() + INTERVAL_SECONDS)?;
        self.summary()
    }

    /// Starts afresh. If faults were withheld, it gives a line that says how many.
    pub fn summary(&mut self) -> Option<String> {
        let withheld = std::mem::take(self).withheld;
        (withheld > 0).then(|| format!("errors in the rules that were not shown again: {withheld}"))
    }
}
