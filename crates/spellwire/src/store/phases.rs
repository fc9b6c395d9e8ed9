//! Where a match stands, and the tasks that hold it there.

use serde::{Deserialize, Serialize};

use crate::{PhaseId, TaskId, Time};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Phases {
    pub current: PhaseId,
    /// When the phase's `duration` runs out.
    pub ends: Time,
    /// `advance`, its `duration` or its `until` has released the phase.
    pub released: bool,
    /// Those in the phase's `until`.
    pub snapshots: Vec<f64>,
    /// With `check_every`, when the next check is due.
    pub next_check: Time,
    /// In the order of adding.
    pub tasks: Vec<Task>,
}

impl Default for Phases {
    fn default() -> Self {
        Self {
            current: PhaseId(0),
            ends: Time::NEVER,
            released: false,
            snapshots: Vec::new(),
            next_check: Time::ZERO,
            tasks: Vec::new(),
        }
    }
}

/// Something that must be done before a phase can end: one line of a loading screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub(crate) id: TaskId,
    pub(crate) phase: PhaseId,
    pub(crate) text: String,
    pub(crate) timeout: Option<Time>,
    /// Never, until its phase is entered.
    pub(crate) deadline: Time,
}

impl Task {
    /// The id that it was added with.
    pub fn id(&self) -> TaskId {
        self.id
    }

    /// The phase that it holds.
    pub fn phase(&self) -> PhaseId {
        self.phase
    }

    /// What to show the player.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How long it may take once its phase has begun, before the match is aborted.
    pub fn timeout(&self) -> Option<Time> {
        self.timeout
    }
}
