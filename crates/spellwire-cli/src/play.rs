//! A match between bots, as `demo`, `serve` and `bots` play it.

mod crowd;
mod host;
mod pace;
mod pilot;
mod recording;
mod schedule;
mod seats;
mod signal;

use std::time::Duration;

pub use crowd::Crowd;
pub use host::Host;
pub use pace::Pace;
pub use pilot::Tally;
pub use recording::{RecordArg, RecordFile};
pub use schedule::Schedule;
pub use signal::StopSignal;

/// The most bots of one process, and the most clients of one server.
pub const MAX_BOTS: u32 = 10_000;

/// Parses `--seconds`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 86_400.0;
    match text.strip_suffix('s').unwrap_or(text).parse() {
        Ok(seconds) if (0.0..=YEAR).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("expected a number of seconds from 0 to {YEAR}")),
    }
}

/// Bytes a second for each client, to a tenth.
pub fn per_client_second(bytes: u64, client_time: Duration) -> f64 {
    if client_time.is_zero() {
        return 0.0;
    }
    (bytes as f64 / client_time.as_secs_f64() * 10.0).round() / 10.0
}
