//! A rate limit that allows bursts.

use std::time::Duration;

/// A token bucket. It starts full, and may go into debt.
#[derive(Clone, Debug)]
pub(crate) struct Bucket {
    per_second: f64,
    capacity: f64,
    tokens: f64,
    filled_at: Duration,
}

impl Bucket {
    pub fn new(now: Duration, per_second: f64, capacity: f64) -> Self {
        Self {
            per_second,
            capacity,
            tokens: capacity,
            filled_at: now,
        }
    }

    pub fn set_rate(&mut self, per_second: f64) {
        self.per_second = per_second;
    }

    /// The whole tokens that are there at `now`.
    pub fn available(&mut self, now: Duration) -> usize {
        if let Some(waited) = now.checked_sub(self.filled_at) {
            self.tokens = (self.tokens + waited.as_secs_f64() * self.per_second).min(self.capacity);
            self.filled_at = now;
        }
        self.tokens as usize
    }

    pub fn spend(&mut self, tokens: usize) {
        self.tokens -= tokens as f64;
    }

    /// Spends one token if there is one.
    pub fn take(&mut self, now: Duration) -> bool {
        let available = self.available(now) > 0;
        self.spend(usize::from(available));
        available
    }
}
