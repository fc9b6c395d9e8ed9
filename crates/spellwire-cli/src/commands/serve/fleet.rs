//! `--agones`: the server waits to be allocated, plays one match, and asks to be shut down.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};
use spellwire_udp::PendingMatch;
use spellwire_udp::agones::{Agones, Allocation};
use spellwire_udp::transport::Listener;

use super::Settings;
use crate::play::{self, StopSignal};
use crate::terminal::Plain;

const PREFIX: &str = "spellwire/";
const SEED: &str = "spellwire/seed";
const FIGHT_SECONDS: &str = "spellwire/fight-seconds";

/// A turn of the loop while there is no match.
const IDLE_TURN: Duration = Duration::from_millis(20);

/// How long a server whose match is over waits for SIGTERM. One that exits sooner may be restarted.
const TERMINATION_WAIT: Duration = Duration::from_secs(60);

/// How long a server that has to stop waits for the sidecar to hear of it.
const FAREWELL_WAIT: Duration = Duration::from_secs(3);

pub struct Fleet {
    agones: Agones,
    pending: PendingMatch,
}

impl Fleet {
    pub fn join(port: u16, pending: PendingMatch) -> anyhow::Result<Self> {
        let agones = Agones::ready(port)?;
        Ok(Self { agones, pending })
    }

    pub fn heartbeat(&self) {
        self.agones.heartbeat();
    }

    /// Waits for the allocation, whose annotations go into `settings`. Says whether it came.
    pub fn await_match(
        &self,
        listener: &mut Listener,
        settings: &mut Settings,
        must_stop: impl Fn() -> bool,
    ) -> anyhow::Result<bool> {
        tracing::info!("waiting to be allocated");
        self.idle_until(|| {
            listener.receive(Instant::now());
            must_stop() || self.agones.allocation().is_some()
        });
        let Some(allocation) = self.agones.allocation() else {
            return Ok(false);
        };
        let problem = |key: &str| format!("the annotation `{}` is wrong", Plain(key));
        for (key, value) in &allocation.annotations {
            apply(key, value.trim(), settings).with_context(|| problem(key))?;
        }
        let id = (allocation.match_id()).with_context(|| problem(Allocation::MATCH))?;
        tracing::info!("allocated to match {id}");
        self.pending.open(id);
        Ok(true)
    }

    /// Asks to be shut down. After a whole match, it then waits to be.
    pub fn leave(self, stop: &StopSignal, is_match_over: bool) {
        tracing::info!("asking Agones to shut the server down");
        self.agones.shut_down();
        let asked = Instant::now();
        self.idle_until(|| {
            !is_match_over || stop.is_raised() || asked.elapsed() > TERMINATION_WAIT
        });
        let stopped = Instant::now();
        self.idle_until(|| self.agones.is_shut_down() || stopped.elapsed() > FAREWELL_WAIT);
        if !self.agones.is_shut_down() {
            tracing::warn!("the Agones sidecar did not answer the request to shut down");
        }
    }

    fn idle_until(&self, mut is_done: impl FnMut() -> bool) {
        while !is_done() {
            self.heartbeat();
            sleep(IDLE_TURN);
        }
    }
}

fn apply(key: &str, value: &str, settings: &mut Settings) -> anyhow::Result<()> {
    match key {
        SEED => settings.seed = Some(value.parse().context("expected a whole number")?),
        FIGHT_SECONDS => {
            settings.fight_seconds = Some(play::seconds(value).map_err(|it| anyhow!(it))?)
        }
        Allocation::MATCH => {}
        _ if key.starts_with(PREFIX) => {
            bail!(
                "expected `{}`, `{SEED}` or `{FIGHT_SECONDS}`",
                Allocation::MATCH
            )
        }
        _ => {}
    }
    Ok(())
}
