//! A client's world, run one beat at a time.

use std::collections::VecDeque;

use spellwire::state::ActorState;
use spellwire::{ActorId, Event, Rules, World};
use spellwire_wire::WireError;

use crate::protocol::{Beat, Order, Owner};
use crate::timeline::Timeline;

const UNFIT_STATE: WireError = WireError::Invalid("an actor's state does not fit the rules");

/// A predicting world, and the commands that it runs.
pub(super) struct Simulation {
    pub world: World,
    pub actor: ActorId,
    pub timeline: Timeline,
    pub beat: Beat,
    /// The beat of the server's latest state. No command is replayed before the next.
    pub confirmed_at: Beat,
    pub commands_run: u32,
    /// The commands after `commands_run`.
    pub pending: VecDeque<Order>,
}

impl Simulation {
    /// Starts at the end of `beat`, from the first record about `actor`.
    pub fn new(
        rules: &Rules,
        actor: ActorId,
        timeline: Timeline,
        beat: Beat,
        first: &Owner,
    ) -> Result<Self, WireError> {
        let world = World::predicting(rules.clone(), actor, timeline.tick(beat), &first.state);
        Ok(Self {
            world: world.map_err(|_| UNFIT_STATE)?,
            actor,
            timeline,
            beat,
            confirmed_at: beat,
            commands_run: first.commands_run,
            pending: VecDeque::new(),
        })
    }

    /// Goes back to the end of `beat`.
    pub fn restore(&mut self, beat: Beat, state: &ActorState) -> Result<(), WireError> {
        self.beat = beat;
        self.world
            .restore(self.timeline.tick(beat), state)
            .map_err(|_| UNFIT_STATE)
    }

    pub fn finish_beat(&mut self) {
        if self.beat >= self.timeline.origin {
            self.world.finish_tick();
        }
    }

    /// Starts the next beat as the server would: timers, then the commands that are due.
    pub fn next_beat(&mut self, mut raise: impl FnMut(Event)) {
        self.beat += 1;
        if self.beat > self.timeline.origin {
            self.world.step().for_each(&mut raise);
        }
        for position in 0..self.pending.len() {
            if self.pending[position].beat.max(self.confirmed_at + 1) == self.beat {
                self.run(position);
            }
        }
        self.world.drain_events().for_each(raise);
    }

    pub fn run(&mut self, position: usize) {
        let number = self.commands_run.saturating_add(1 + position as u32);
        let command = self
            .timeline
            .command(&self.pending[position], number, self.beat);
        // The actor is always there, the command has been through the codec, and a refusal comes
        // as an event.
        let _ = self.world.command(self.actor, command);
    }
}
