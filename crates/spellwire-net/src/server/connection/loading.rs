//! A client's loading, as a task that holds a phase.

use std::time::Duration;

use spellwire::{TaskId, World};

use crate::ServerConfig;
use crate::server::{ClientId, PlayerId};

/// The tasks of loading clients take the highest ids, out of the game's way.
fn task_of(client: ClientId) -> TaskId {
    TaskId(u64::MAX - client.get())
}

#[derive(Debug, Default)]
pub(in crate::server) struct Loading {
    /// When the phase stops waiting, while it does.
    deadline: Option<Duration>,
    pub finished: bool,
}

impl Loading {
    /// Adds the client's task, unless the loading phase is over.
    pub fn begin(
        world: &mut World,
        config: &ServerConfig,
        now: Duration,
        client: ClientId,
        player: PlayerId,
    ) -> Self {
        // A task's own timeout would abort the match, so the deadline is kept here.
        let text = format!("Player {player} is loading");
        let holds = world.phase() <= config.loading_phase
            && world
                .add_task(task_of(client), config.loading_phase, &text, None)
                .is_ok();
        Self {
            deadline: holds.then(|| now.saturating_add(config.loading_timeout)),
            finished: false,
        }
    }

    pub fn release(&mut self, world: &mut World, client: ClientId) {
        if self.deadline.take().is_some() {
            // The task is already gone if its phase was left by force.
            let _ = world.complete_task(task_of(client));
        }
    }

    pub fn is_overdue(&self, now: Duration) -> bool {
        self.deadline.is_some_and(|deadline| now >= deadline)
    }
}
