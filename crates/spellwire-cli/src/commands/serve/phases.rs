//! Moves a dedicated server's match along, where the rules leave that to the game.

use spellwire::{PhaseId, TaskId, Time, World};

use crate::play::Schedule;

const FIGHT: TaskId = TaskId(1);

#[derive(Default)]
pub struct Referee {
    /// The current phase, and when it was first seen.
    entered: Option<(PhaseId, Time)>,
}

impl Referee {
    /// The fight goes on until the rules end it. Any other held phase ends after an interlude.
    pub fn direct(&mut self, world: &mut World) -> anyhow::Result<()> {
        let rules = world.rules().clone();
        let phase = world.phase();
        let now = world.now();
        let since = match self.entered {
            Some((entered, since)) if entered == phase => since,
            first => {
                let play = Schedule::of(&rules).play;
                if first.is_none() && !rules.holds_phase(play) && !rules.phase_ends_itself(play) {
                    world.add_task(FIGHT, play, "Fighting", None)?;
                }
                self.entered.insert((phase, now)).1
            }
        };
        let waits_for_game = rules.holds_phase(phase) && !rules.phase_ends_itself(phase);
        if waits_for_game && now >= since + Schedule::INTERLUDE {
            self.entered = Some((phase, now));
            if phase != Schedule::of(&rules).play {
                world.advance_phase();
            }
        }
        Ok(())
    }
}
