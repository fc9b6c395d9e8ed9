//! The settings of a server and of a client.

use std::time::Duration;

use spellwire::{PhaseId, Report, Rules};

use crate::limits::{MAX_SEND_RATE, MAX_TIMEOUT, MIN_BYTE_BUDGET};

pub(crate) const DEFAULT_SEND_RATE: u32 = 30;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// A setting that is out of its range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The send rate is 0, or over [`MAX_SEND_RATE`].
    #[error("the send rate must be from 1 to {MAX_SEND_RATE} a second, not {0}")]
    SendRate(u32),
    /// The byte budget is under [`MIN_BYTE_BUDGET`].
    #[error("the byte budget must be at least {MIN_BYTE_BUDGET} a second, not {0}")]
    ByteBudget(u32),
    /// The timeout is 0, or over [`MAX_TIMEOUT`].
    #[error("the timeout must be above zero and at most {MAX_TIMEOUT:?}, not {0:?}")]
    Timeout(Duration),
    /// The loading phase belongs to other rules.
    #[error("the rules do not have the loading phase")]
    LoadingPhase,
}

/// The settings of a [`Server`](crate::Server), which checks them once.
#[derive(Clone, Debug)]
#[must_use]
pub struct ServerConfig {
    pub(crate) send_rate: u32,
    pub(crate) byte_budget: u32,
    pub(crate) max_clients: usize,
    pub(crate) timeout: Duration,
    pub(crate) loading_phase: PhaseId,
    pub(crate) loading_timeout: Duration,
    pub(crate) effects: bool,
    pub(crate) instigators: bool,
    pub(crate) causers: bool,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            send_rate: DEFAULT_SEND_RATE,
            byte_budget: 64_000,
            max_clients: 10_000,
            timeout: DEFAULT_TIMEOUT,
            loading_phase: PhaseId::from_index(0),
            loading_timeout: Duration::from_secs(60),
            effects: false,
            instigators: true,
            causers: true,
        }
    }
}

impl ServerConfig {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends this often in a second (default 30), and at most once a tick.
    pub fn with_send_rate(self, send_rate: u32) -> Self {
        Self { send_rate, ..self }
    }

    /// Sends each client at most this many bytes a second (default 64,000), not counting what the
    /// transport adds. One send has at most
    /// [`MAX_PACKETS_PER_SEND`](crate::limits::MAX_PACKETS_PER_SEND) packets.
    pub fn with_byte_budget(self, byte_budget: u32) -> Self {
        Self {
            byte_budget,
            ..self
        }
    }

    /// Refuses clients beyond this many (default 10,000).
    pub fn with_max_clients(self, max_clients: usize) -> Self {
        Self {
            max_clients,
            ..self
        }
    }

    /// Drops a client that is silent for this long (default 30 s).
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Makes this phase (default: the first) wait for each client that joins before it is over, until
    /// that client has loaded, has left, or has [run out of time](Self::with_loading_timeout).
    pub fn with_loading_phase(self, loading_phase: PhaseId) -> Self {
        Self {
            loading_phase,
            ..self
        }
    }

    /// Lets a client hold the loading phase for this long at most (default 60 s).
    pub fn with_loading_timeout(self, loading_timeout: Duration) -> Self {
        Self {
            loading_timeout,
            ..self
        }
    }

    /// Says whether observers learn the stacks and time left of others' effects (default no).
    pub fn with_effects(self, effects: bool) -> Self {
        Self { effects, ..self }
    }

    /// Says whether observers learn the instigator of a cue (default yes).
    pub fn with_instigators(self, instigators: bool) -> Self {
        Self {
            instigators,
            ..self
        }
    }

    /// Says whether observers learn the causer of a cue (default yes).
    pub fn with_causers(self, causers: bool) -> Self {
        Self { causers, ..self }
    }

    pub(crate) fn check(&self, rules: &Rules) -> Result<(), ConfigError> {
        check_pace(self.send_rate, self.timeout)?;
        if self.byte_budget < MIN_BYTE_BUDGET {
            return Err(ConfigError::ByteBudget(self.byte_budget));
        }
        if rules.contains(self.loading_phase) {
            Ok(())
        } else {
            Err(ConfigError::LoadingPhase)
        }
    }
}

/// The settings of a [`Client`](crate::Client), which checks them once.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClientConfig {
    pub(crate) send_rate: u32,
    pub(crate) timeout: Duration,
    pub(crate) report: Report,
    pub(crate) manual_loading: bool,
    pub(crate) self_check: bool,
    pub(crate) interpolation_delay: u32,
}

impl Default for ClientConfig {
    fn default() -> Self {
        Self {
            send_rate: DEFAULT_SEND_RATE,
            timeout: DEFAULT_TIMEOUT,
            report: Report::NONE,
            manual_loading: false,
            self_check: false,
            interpolation_delay: 0,
        }
    }
}

impl ClientConfig {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends this often in a second (default 30). With `[movement]`, it sends on every tick for a
    /// moment after each command or change of direction.
    pub fn with_send_rate(self, send_rate: u32) -> Self {
        Self { send_rate, ..self }
    }

    /// Gives up on a server that is silent for this long (default 30 s).
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Asks for optional events. [`Report::with_changes`] covers every actor in view; the others cover
    /// what the client predicts.
    pub fn with_report(self, report: Report) -> Self {
        Self { report, ..self }
    }

    /// Says whether the client counts as loading until
    /// [`finish_loading`](crate::Client::finish_loading), instead of until it is in step.
    pub fn with_manual_loading(self, manual_loading: bool) -> Self {
        Self {
            manual_loading,
            ..self
        }
    }

    /// Turns on a slow mode for tests. On every tick the client passes its state through the codec,
    /// rolls back, replays and compares hashes; it also compares each state from the server with
    /// what it predicted. [`ClientStats`](crate::ClientStats) has the counts.
    pub fn with_self_check(self, self_check: bool) -> Self {
        Self { self_check, ..self }
    }

    /// Says how many ticks behind the server the game draws other actors, for their nameplates.
    pub fn with_interpolation_delay(self, ticks: u32) -> Self {
        Self {
            interpolation_delay: ticks,
            ..self
        }
    }

    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        check_pace(self.send_rate, self.timeout)
    }
}

fn check_pace(send_rate: u32, timeout: Duration) -> Result<(), ConfigError> {
    if !(1..=MAX_SEND_RATE).contains(&send_rate) {
        return Err(ConfigError::SendRate(send_rate));
    }
    if timeout.is_zero() || timeout > MAX_TIMEOUT {
        Err(ConfigError::Timeout(timeout))
    } else {
        Ok(())
    }
}
