//! Takes the match from its first phase to its last, by holding phases with tasks.

use std::time::Duration;

use spellwire::{PhaseId, TaskId, Time, World};

use crate::play::Schedule;

const GATHER: TaskId = TaskId(1);
const FIGHT: TaskId = TaskId(2);
const SETTLE: TaskId = TaskId(3);

/// Phases that take longer than this to reach the fight, or the end, are going round in a circle.
const LONGEST_DETOUR: Time = Time::from_micros(20_000_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Bots are joining.
    Gathering,
    /// The phases before the fight.
    Starting,
    Fighting,
    /// The phases after the fight.
    Ending,
    /// The last phase, in which the clients catch up.
    Settling,
}

pub struct Director {
    schedule: Schedule,
    length: Time,
    bots: usize,
    progress: Progress,
    progressed_at: Time,
    /// The current phase, and when it was first seen.
    entered: (PhaseId, Time),
}

impl Director {
    pub fn new(world: &mut World, length: Duration, bots: usize) -> anyhow::Result<Self> {
        let schedule = Schedule::of(world.rules());
        world.add_task(
            GATHER,
            world.phase(),
            &format!("Waiting for {bots} players"),
            None,
        )?;
        world.add_task(FIGHT, schedule.play, "Fighting", None)?;
        world.add_task(SETTLE, schedule.end, "Letting the clients catch up", None)?;
        Ok(Self {
            schedule,
            length: length.into(),
            bots,
            progress: Progress::Gathering,
            progressed_at: world.now(),
            entered: (world.phase(), world.now()),
        })
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    pub fn direct(&mut self, world: &mut World, playing: usize, stop: bool) -> anyhow::Result<()> {
        let (phase, now) = (world.phase(), world.now());
        let Schedule { play, end, .. } = self.schedule;
        if self.entered.0 != phase {
            self.entered = (phase, now);
        }
        self.progress = match self.progress {
            Progress::Gathering if playing == self.bots => {
                world.complete_task(GATHER)?;
                self.entered.1 = now;
                Progress::Starting
            }
            Progress::Starting if phase == play => Progress::Fighting,
            Progress::Fighting if stop || now >= self.progressed_at + self.length => {
                world.complete_task(FIGHT)?;
                if play != end {
                    world.advance_phase();
                }
                Progress::Ending
            }
            Progress::Ending if phase == end => Progress::Settling,
            Progress::Starting => return self.hurry(world, play, stop),
            Progress::Ending => return self.hurry(world, end, stop),
            Progress::Gathering | Progress::Fighting | Progress::Settling => return Ok(()),
        };
        self.progressed_at = now;
        Ok(())
    }

    /// Cuts long phases short on the way to `goal`, and jumps there if the
    /// rules' `next` leads elsewhere, as to another round.
    fn hurry(&mut self, world: &mut World, goal: PhaseId, stop: bool) -> anyhow::Result<()> {
        let (phase, since) = self.entered;
        let astray =
            phase > goal || (self.progress == Progress::Ending && phase <= self.schedule.play);
        let circling = world.now() - self.progressed_at > LONGEST_DETOUR;
        if astray || circling || stop {
            world.set_phase(goal)?;
        } else if world.now() >= since + Schedule::INTERLUDE {
            world.advance_phase();
        }
        Ok(())
    }
}
