//! A fight on one world, which passes over the ticks in which nothing can happen.

use spellwire::{Event, World};

use super::SimulationError;
use super::fight::{Fight, Host};

pub(super) fn play(mut fight: Fight<'_>, mut world: World) -> Result<(), SimulationError> {
    while let Some(wake) = fight.play_tick(&mut world)? {
        world.skip_idle(wake);
        fight.sample(&world);
        fight.count_events(world.step().as_slice());
    }
    Ok(())
}

impl Host for World {
    fn world(&mut self) -> &mut World {
        self
    }

    #[inline(always)]
    fn drain(&mut self, see: impl FnOnce(&[Event])) {
        see(self.drain_events().as_slice());
    }
}
