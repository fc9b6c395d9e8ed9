//! Ctrl-C, SIGTERM and a hang-up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The first signal asks for an orderly end, and a second one ends the process.
pub struct StopSignal(Arc<AtomicBool>);

impl StopSignal {
    pub fn install() -> anyhow::Result<Self> {
        const INTERRUPTED: i32 = 130;
        let raised = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, INTERRUPTED, raised.clone())
                .and_then(|_| flag::register(signal, raised.clone()))
                .context("cannot listen for Ctrl-C")?;
        }
        #[cfg(unix)]
        if !ignores_hang_up() {
            flag::register(signal_hook::consts::SIGHUP, raised.clone())
                .context("cannot listen for a hang-up")?;
        }
        Ok(Self(raised))
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Whether the process was started to outlive its terminal, as by `nohup`. Only Linux tells safe
/// code so. Elsewhere the signal is left as it was inherited.
#[cfg(unix)]
fn ignores_hang_up() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_none_or(|mask| mask & (1 << (signal_hook::consts::SIGHUP - 1)) != 0)
}
