//! The phases of a match, and the tasks that hold them.

use crate::record::Input;
use crate::{PhaseId, Task, TaskId, Time, World, WorldError, limits};

impl World {
    /// The current phase.
    pub fn phase(&self) -> PhaseId {
        self.store.phases.current
    }

    /// When the current phase's `duration` runs out, if it has one.
    pub fn phase_ends(&self) -> Option<Time> {
        Some(self.store.phases.ends).filter(|&ends| ends != Time::NEVER)
    }

    /// The open tasks of every phase, in the order of adding: what a loading screen lists.
    pub fn tasks(&self) -> &[Task] {
        &self.store.phases.tasks
    }

    /// Adds a task that holds a phase until it is complete. If it has a `timeout`, and is still
    /// open that long after it was added or its phase began, the match is aborted.
    ///
    /// # Errors
    /// If the id is taken, the phase is not of these rules, or a limit would be passed.
    pub fn add_task(
        &mut self,
        id: TaskId,
        phase: PhaseId,
        text: &str,
        timeout: Option<Time>,
    ) -> Result<(), WorldError> {
        self.check().authority()?;
        self.check().id(phase)?;
        if self.tasks().iter().any(|task| task.id == id) {
            return Err(WorldError::DuplicateTask(id));
        } else if self.tasks().len() >= limits::TASKS {
            return Err(WorldError::Limit("open tasks"));
        } else if text.len() > limits::TASK_TEXT {
            return Err(WorldError::Limit("the length of a task's text"));
        }
        self.note(|| Input::AddTask(id, phase, text.to_owned(), timeout));
        let deadline = self.now()
            + timeout
                .filter(|_| phase == self.phase())
                .unwrap_or(Time::NEVER);
        self.store.phases.tasks.push(Task {
            id,
            phase,
            text: text.to_owned(),
            timeout,
            deadline,
        });
        Ok(())
    }

    /// Completes a task.
    ///
    /// # Errors
    /// If no open task has the id. Leaving a phase drops its tasks.
    pub fn complete_task(&mut self, id: TaskId) -> Result<(), WorldError> {
        let at = self
            .tasks()
            .iter()
            .position(|task| task.id == id)
            .ok_or(WorldError::NoSuchTask(id))?;
        self.note(|| Input::CompleteTask(id));
        self.store.phases.tasks.remove(at);
        Ok(())
    }

    /// Releases the current phase from its hold. It ends once its tasks are complete.
    pub fn advance_phase(&mut self) {
        self.note(|| Input::AdvancePhase);
        self.store.phases.released = true;
    }

    /// Enters a phase at once, dropping the tasks of the current one. Setting the current phase
    /// again does nothing.
    ///
    /// # Errors
    /// If the phase is not of these rules, the world is a client's, or the match is aborted:
    /// only a [restart](World::restart_match) leaves `Abort`.
    pub fn set_phase(&mut self, phase: PhaseId) -> Result<(), WorldError> {
        self.check().authority()?;
        self.check().id(phase)?;
        if self.phase() == self.rules.abort_phase() && phase != self.phase() {
            return Err(WorldError::Aborted);
        }
        self.note(|| Input::SetPhase(phase));
        self.enter(phase);
        Ok(())
    }

    /// Enters `Abort`, and drops every task.
    pub fn abort_match(&mut self) {
        self.note(|| Input::Abort);
        self.enter(self.rules.abort_phase());
    }

    /// Enters the ruleset's `restart` phase, from any phase, dropping that one's tasks.
    pub fn restart_match(&mut self) {
        self.note(|| Input::Restart);
        let (current, restart) = (self.phase(), self.rules.defs().phases.restart);
        self.store.phases.tasks.retain(|task| task.phase != current);
        self.enter(restart);
    }

    fn enter(&mut self, phase: PhaseId) {
        if !self.store.predicting {
            self.act(|engine| engine.set_phase(phase));
        }
    }
}
