//! Moves a dedicated server's match along, where the rules leave that to the game.

use std::time::Duration;

use spellwire::{Event, EventKind, PhaseId, Rules, TaskId, Time, World};
use spellwire_udp::agones::MatchEnd;

use crate::play::Schedule;

const FIGHT: TaskId = TaskId(1);
const RESULTS: TaskId = TaskId(2);

pub struct Referee {
    /// The longest that a fight lasts.
    fight: Option<Time>,
    /// After how many matches the server stops.
    wanted: Option<u64>,
    finished: u64,
    end: MatchEnd,
    /// The phase that was last seen, when it began, and whether the referee has let it go.
    phase: Option<PhaseId>,
    since: Time,
    is_released: bool,
}

impl Referee {
    pub fn new(fight: Option<Duration>, wanted: Option<u64>) -> Self {
        Self {
            fight: fight.map(Time::from),
            wanted,
            finished: 0,
            end: MatchEnd::new(),
            phase: None,
            since: Time::ZERO,
            is_released: false,
        }
    }

    /// How many matches have been played to their end.
    pub fn finished(&self) -> u64 {
        self.finished
    }

    /// Whether the server has played all that it was to play.
    pub fn is_done(&self) -> bool {
        self.wanted.is_some_and(|wanted| self.finished >= wanted)
    }

    /// Whether the server is to stop after a match whose fight nothing ends.
    pub fn waits_in_vain(&self, rules: &Rules) -> bool {
        let is_endless = !rules.phase_ends_itself(Schedule::of(rules).play);
        self.wanted.is_some() && self.fight.is_none() && is_endless
    }

    /// Takes each of the world's events, in order.
    pub fn observe(&mut self, event: &Event, world: &World) {
        if let EventKind::Phase { phase } = event.kind
            && !self.is_done()
        {
            (self.phase, self.since, self.is_released) = (Some(phase), world.now(), false);
            self.finished += u64::from(self.end.is_marked_by(event, world.rules()));
        }
    }

    /// The fight goes on until the rules or its time limit end it. Any other held phase ends
    /// after an interlude.
    pub fn direct(&mut self, world: &mut World) -> anyhow::Result<()> {
        let rules = world.rules().clone();
        let (phase, Schedule { play, last, .. }) = (world.phase(), Schedule::of(&rules));
        self.hold(world, FIGHT, play, "Fighting")?;
        // Clients must hear how a match ended before the server stops, or starts the next.
        if last != play && (self.wanted.is_some() || self.fight.is_some()) {
            self.hold(world, RESULTS, last, "Showing the results")?;
        }

        // The phase began in this very tick, or new rules have renumbered it.
        if self.phase.replace(phase) != Some(phase) {
            (self.since, self.is_released) = (world.now(), false);
        }
        let task = world.tasks().iter().find(|task| task.phase() == phase);
        let task = task.map(|task| task.id());
        let is_held = task.is_some() || rules.holds_phase(phase) && !rules.phase_ends_itself(phase);
        let length = match phase == play {
            true => self.fight,
            false => is_held.then_some(Schedule::INTERLUDE),
        };
        if self.is_released || length.is_none_or(|length| world.now() < self.since + length) {
            return Ok(());
        }
        self.is_released = true;
        if phase == last && self.wanted == Some(self.finished + 1) {
            // Letting the phase go would begin a match that nobody plays.
            self.finished += 1;
            return Ok(());
        }
        if let Some(task) = task {
            world.complete_task(task)?;
        }
        world.advance_phase();
        Ok(())
    }

    /// Keeps a task on a phase that would otherwise be passed at once.
    fn hold(
        &self,
        world: &mut World,
        id: TaskId,
        phase: PhaseId,
        text: &str,
    ) -> anyhow::Result<()> {
        let is_held = world.rules().holds_phase(phase)
            || world.rules().phase_ends_itself(phase)
            || world.tasks().iter().any(|task| task.id() == id);
        let is_leaving = self.is_released && world.phase() == phase;
        if !is_held && !is_leaving {
            world.add_task(id, phase, text, None)?;
        }
        Ok(())
    }
}
