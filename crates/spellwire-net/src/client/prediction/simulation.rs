//! A client's world, run one beat at a time.

use std::collections::VecDeque;

use spellwire::internals::Replication;
use spellwire::internals::state::ActorState;
use spellwire::{ActorId, Event, Rules, World};
use spellwire_wire::WireError;

use crate::Pose;
use crate::protocol::progress::CommandProgress;
use crate::protocol::timeline::Timeline;
use crate::protocol::walk::Walks;
use crate::protocol::{Beat, Owner, StampedCommand};

const UNFIT_STATE: WireError = WireError::Invalid("an actor's state does not fit the rules");

/// What set an event off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::client) enum RaisedBy {
    Timer,
    Command,
}

/// A predicting world, and the commands that it runs.
pub(in crate::client) struct Simulation {
    pub world: World,
    pub actor: ActorId,
    pub timeline: Timeline,
    pub beat: Beat,
    /// The beat of the server's latest state. No command is replayed before the next.
    pub confirmed_at: Beat,
    /// How many commands that state includes.
    pub commands_confirmed: u32,
    /// The commands after those.
    pub pending: VecDeque<StampedCommand>,
    /// The changes of direction that it does not include.
    pub walks: Walks,
    pub progress: CommandProgress,
    /// The actor at the end of the beat before.
    pub pose_before: Option<Pose>,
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
            commands_confirmed: first.progress.commands_run,
            progress: first.progress.clone(),
            pending: VecDeque::new(),
            walks: Walks::new(),
            pose_before: None,
        })
    }

    /// Goes back to the end of `beat`.
    pub fn restore(
        &mut self,
        beat: Beat,
        state: &ActorState,
        progress: &CommandProgress,
    ) -> Result<(), WireError> {
        self.beat = beat;
        self.progress.clone_from(progress);
        self.world
            .restore(self.timeline.tick(beat), state)
            .map_err(|_| UNFIT_STATE)
    }

    pub fn finish_beat(&mut self) {
        if self.beat >= self.timeline.origin {
            self.world.finish_tick();
        }
    }

    /// Starts the next beat as the server would: timers, then the commands and walks that are due.
    pub fn next_beat(&mut self, mut raise: impl FnMut(Event, RaisedBy)) {
        self.beat += 1;
        self.pose_before = Pose::of(&self.world, self.actor);
        if self.beat > self.timeline.origin {
            self.world
                .step()
                .for_each(|event| raise(event, RaisedBy::Timer));
        }
        self.run_due_commands();
        self.world
            .drain_events()
            .for_each(|event| raise(event, RaisedBy::Command));
    }

    pub fn run_due_commands(&mut self) {
        let (world, progress) = (&mut self.world, &mut self.progress);
        let run = progress
            .commands_run
            .saturating_sub(self.commands_confirmed);
        for stamped in self.pending.iter().skip(run as usize) {
            if progress.due(stamped, world, self.actor) > self.beat {
                break;
            }
            progress.run_walks(&self.walks, world, self.actor, self.beat, true);
            progress.run(stamped, world, self.actor, self.timeline, self.beat);
        }
        progress.run_walks(&self.walks, world, self.actor, self.beat, false);
    }
}
