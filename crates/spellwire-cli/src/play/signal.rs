//! Ctrl-C and SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;

/// The first signal asks for an orderly end, and a second one ends the process.
pub struct StopSignal(Arc<AtomicBool>);

impl StopSignal {
    pub fn install() -> anyhow::Result<Self> {
        const INTERRUPTED: i32 = 130;
        let raised = Arc::new(AtomicBool::new(false));
        let signal = Self(raised.clone());
        let handler = move || {
            if raised.swap(true, Ordering::Relaxed) {
                std::process::exit(INTERRUPTED);
            }
        };
        ctrlc::set_handler(handler).context("cannot listen for Ctrl-C")?;
        Ok(signal)
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
