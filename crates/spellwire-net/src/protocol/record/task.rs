//! The record of a task that holds a phase.

use spellwire::{PhaseId, Rules, Task, TaskId};
use spellwire_wire::{Archive, WireError};

use crate::protocol::codec::{self, Dense};

/// What a client is told of a [`Task`], for its loading screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskInfo {
    id: TaskId,
    phase: PhaseId,
    text: String,
}

impl TaskInfo {
    pub(crate) const BLANK: Self = Self {
        id: TaskId(0),
        phase: PhaseId::FIRST,
        text: String::new(),
    };

    /// The id that the server's game gave it.
    pub fn id(&self) -> TaskId {
        self.id
    }

    /// The phase that waits for it.
    pub fn phase(&self) -> PhaseId {
        self.phase
    }

    /// Its line for a loading screen.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn of(task: &Task) -> Self {
        Self {
            id: task.id(),
            phase: task.phase(),
            text: task.text().into(),
        }
    }

    pub(crate) fn wire<A: Archive>(
        &mut self,
        archive: &mut A,
        rules: &Rules,
    ) -> Result<(), WireError> {
        archive.varint(&mut self.id.0)?;
        codec::id(archive, rules, &mut self.phase)?;
        archive.text(&mut self.text, spellwire::limits::TASK_TEXT)
    }
}
