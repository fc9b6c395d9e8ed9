//! What came of running a scenario.

use std::fmt;

use spellwire::Diagnostic;

/// A longer log is cut, with a line that says so.
const MAX_LOG_LINES: usize = 100_000;
/// Further failures and `error` events are counted, but not kept.
const MAX_KEPT: usize = 100;

/// The outcome of a scenario.
///
/// It displays its failures, each with its line, the expected and the actual value. The
/// alternate form (`{:#}`) adds terminal colours.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub(super) checks: u64,
    failure_count: usize,
    failures: Vec<Diagnostic>,
    errors: Vec<String>,
    log: Vec<String>,
}

impl Verdict {
    /// Whether every check held, and every action could be carried out.
    pub fn passed(&self) -> bool {
        self.failure_count == 0
    }

    /// How many checks ran, with each repetition counted.
    pub fn checks(&self) -> u64 {
        self.checks
    }

    /// The first hundred failures.
    pub fn failures(&self) -> &[Diagnostic] {
        &self.failures
    }

    /// The first hundred different `error` events. They fail nothing unless a check counts them.
    pub fn errors(&self) -> &[String] {
        &self.errors
    }

    /// The log's lines, if [one was asked for](super::Scenario::with_log).
    pub fn log(&self) -> &[String] {
        &self.log
    }

    pub(super) fn fail(&mut self, failure: impl FnOnce() -> Diagnostic) {
        self.failure_count += 1;
        if self.failures.len() < MAX_KEPT {
            self.failures.push(failure());
        }
    }

    pub(super) fn note_error(&mut self, message: String) {
        if self.errors.len() < MAX_KEPT && !self.errors.contains(&message) {
            self.errors.push(message);
        }
    }

    pub(super) fn write(&mut self, line: impl FnOnce() -> String) {
        match self.log.len() {
            ..MAX_LOG_LINES => self.log.push(line()),
            MAX_LOG_LINES => self.log.push(format!(
                "the log is cut at its limit of {MAX_LOG_LINES} lines"
            )),
            _ => {}
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for failure in &self.failures {
            failure.fmt(f)?;
            f.write_str("\n\n")?;
        }
        write!(
            f,
            "{} failed, of {} checked",
            self.failure_count, self.checks
        )
    }
}
