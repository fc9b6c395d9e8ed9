//! A server's life in an [Agones](https://agones.dev) fleet. Needs the feature `agones`.
//!
//! [`Agones`] talks to the sidecar on threads of its own, so a sidecar that is late, slow or gone
//! never holds up a tick. [`MatchEnd`] reads from the phases when the match is over.
//!
//! ```no_run
//! use std::{thread::sleep, time::Duration};
//! use spellwire::{Rules, Seed, World};
//! use spellwire_net::{Server, ServerConfig};
//! use spellwire_udp::agones::{Agones, MatchEnd};
//! use spellwire_udp::{PendingMatch, Security, UdpServer, transport::Listener};
//!
//! fn serve(rules: Rules, seed: Seed, security: Security) -> Result<(), Box<dyn std::error::Error>> {
//!     let tick = Duration::from_secs(1) / rules.tick_rate().get();
//!     let pending = PendingMatch::new();
//!     let listener = Listener::bind("0.0.0.0:7777".parse()?, security.awaiting(&pending))?;
//!     let agones = Agones::ready(Agones::port_from_env()?)?;
//!     let allocation = loop {
//!         agones.heartbeat();
//!         match agones.allocation() {
//!             Some(allocation) => break allocation,
//!             None => sleep(tick),
//!         }
//!     };
//!     pending.open(allocation.match_id()?);
//!
//!     let server = Server::new(World::new(rules.clone(), seed), ServerConfig::new())?;
//!     let mut host = UdpServer::new(server, listener);
//!     let (mut end, mut events) = (MatchEnd::new(), Vec::new());
//!     while !events.drain(..).any(|event| end.is_marked_by(&event, &rules)) {
//!         agones.heartbeat();
//!         host.receive();
//!         events.extend(host.server_mut().start_tick());
//!         // The game seats its players and takes its turn here.
//!         host.finish_tick();
//!         events.extend(host.server_mut().drain_events());
//!         sleep(tick);
//!     }
//!
//!     host.shut_down().world_mut().stop_recording()?;
//!     agones.shut_down();
//!     // Kubernetes ends the process with SIGTERM. One that exits sooner may be restarted.
//!     loop {
//!         agones.heartbeat();
//!         sleep(tick);
//!     }
//! }
//! ```

mod match_end;
mod sidecar;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{env, io, thread};

pub use self::match_end::MatchEnd;
use self::sidecar::Sidecar;
use crate::{MatchId, SetupError};

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";

/// Well within the 5 s that Agones allows by default.
const HEALTH_PERIOD: Duration = Duration::from_secs(1);

/// How often the allocation is asked for, and a call that failed is made again.
const POLL_PERIOD: Duration = Duration::from_millis(200);

/// A server's link to its Agones sidecar. No method waits for the sidecar.
/// Dropping it ends the calls.
#[derive(Debug)]
pub struct Agones(Arc<Lifecycle>);

/// What a server was allocated for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Allocation {
    /// The name of the `GameServer`, which the matchmaker gets as `gameServerName`.
    pub server_name: String,
    /// The annotations of the `GameServer`, with those that the allocation added.
    pub annotations: BTreeMap<String, String>,
}

/// Why there is no link to a sidecar.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AgonesError {
    /// The process does not run under Agones.
    #[error("{PORT_VARIABLE} is not set; Agones sets it in a game server's container")]
    NoPort,
    /// The variable holds this, which is no port.
    #[error("{PORT_VARIABLE} is {0:?}, which is not a port")]
    BadPort(String),
    /// The system refused a thread.
    #[error("cannot start a thread for the Agones sidecar")]
    Thread(#[source] io::Error),
}

/// What the game's loop and the threads tell each other.
#[derive(Debug, Default)]
struct Lifecycle {
    /// A call of `/ready` went unanswered, so the sidecar may have acted on it.
    may_be_ready: AtomicBool,
    is_ready: AtomicBool,
    has_turned: AtomicBool,
    allocation: OnceLock<Allocation>,
    is_over: AtomicBool,
    is_shut_down: AtomicBool,
    is_dropped: AtomicBool,
}

impl Agones {
    /// The sidecar's port, from `AGONES_SDK_HTTP_PORT`.
    ///
    /// # Errors
    ///
    /// If that is not set, or is no port.
    pub fn port_from_env() -> Result<u16, AgonesError> {
        let text = env::var_os(PORT_VARIABLE).ok_or(AgonesError::NoPort)?;
        let text = text.to_string_lossy();
        let port = text.trim().parse().ok().filter(|&port| port != 0);
        port.ok_or_else(|| AgonesError::BadPort(text.into_owned()))
    }

    /// Tells the sidecar on this loopback port that the server listens, as soon as it answers.
    ///
    /// # Errors
    ///
    /// If a thread cannot be started.
    pub fn ready(port: u16) -> Result<Self, AgonesError> {
        let agones = Self(Arc::default());
        // Health has a thread to itself, so that no other slow call makes the server look dead.
        repeat(
            agones.0.clone(),
            port,
            HEALTH_PERIOD,
            Lifecycle::report_health,
        )?;
        repeat(agones.0.clone(), port, POLL_PERIOD, Lifecycle::advance)?;
        Ok(agones)
    }

    /// Call this on every turn of the server's loop. Health is reported only while these calls
    /// come, so Agones replaces a server that hangs.
    pub fn heartbeat(&self) {
        self.0.has_turned.store(true, Ordering::Relaxed);
    }

    /// The allocation, once there is one. It never changes after that.
    pub fn allocation(&self) -> Option<&Allocation> {
        self.0.allocation.get()
    }

    /// Asks for the server to be deleted, until the sidecar agrees. Finish any recording first.
    pub fn shut_down(&self) {
        self.0.is_over.store(true, Ordering::Release);
    }

    /// Whether the sidecar has agreed to [`shut_down`](Self::shut_down).
    pub fn is_shut_down(&self) -> bool {
        self.0.is_shut_down.load(Ordering::Relaxed)
    }
}

impl Drop for Agones {
    fn drop(&mut self) {
        self.0.is_dropped.store(true, Ordering::Relaxed);
    }
}

impl Allocation {
    /// The annotation that names the match.
    pub const MATCH: &str = "spellwire/match";

    /// The match that the annotation [`MATCH`](Self::MATCH) names, or else the server's name.
    ///
    /// # Errors
    ///
    /// If that cannot be a match's id.
    pub fn match_id(&self) -> Result<MatchId, SetupError> {
        let named = self.annotations.get(Self::MATCH);
        named.unwrap_or(&self.server_name).parse()
    }
}

impl Lifecycle {
    fn report_health(&self, sidecar: &mut Sidecar) {
        if self.is_ready.load(Ordering::Relaxed) && self.has_turned.swap(false, Ordering::Relaxed) {
            // The next report is the retry.
            let _ = sidecar.post("health");
        }
    }

    fn advance(&self, sidecar: &mut Sidecar) {
        if self.is_over.load(Ordering::Acquire) {
            if !self.is_shut_down.load(Ordering::Relaxed) && sidecar.post("shutdown").is_ok() {
                self.is_shut_down.store(true, Ordering::Relaxed);
            }
        } else if !self.is_ready.load(Ordering::Relaxed) {
            let is_ready = self.report_ready(sidecar).is_ok();
            self.is_ready.store(is_ready, Ordering::Relaxed);
        } else if self.allocation.get().is_none()
            && let Ok(Some(allocation)) = sidecar.allocation()
        {
            self.allocation.get_or_init(|| allocation);
        }
    }

    fn report_ready(&self, sidecar: &mut Sidecar) -> Result<(), ureq::Error> {
        // A second `/ready` would hand an allocated server back to the fleet, for another match.
        if self.may_be_ready.load(Ordering::Relaxed) && sidecar.allocation()?.is_some() {
            return Ok(());
        }
        sidecar.post("ready").inspect_err(|error| {
            let refused = io::ErrorKind::ConnectionRefused;
            let never_left = matches!(error, ureq::Error::Io(it) if it.kind() == refused);
            self.may_be_ready.fetch_or(!never_left, Ordering::Relaxed);
        })
    }
}

/// Runs `job` on a new thread, with a pause after each run, until [`Agones`] is dropped.
fn repeat(
    lifecycle: Arc<Lifecycle>,
    port: u16,
    pause: Duration,
    job: fn(&Lifecycle, &mut Sidecar),
) -> Result<(), AgonesError> {
    let thread = thread::Builder::new().name("agones".to_owned());
    let started = thread.spawn(move || {
        let mut sidecar = Sidecar::new(port);
        while !lifecycle.is_dropped.load(Ordering::Relaxed) {
            job(&lifecycle, &mut sidecar);
            thread::sleep(pause);
        }
    });
    started.map(drop).map_err(AgonesError::Thread)
}
