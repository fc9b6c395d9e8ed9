//! A fight on one world, which passes over the ticks in which nothing can happen.

use spellwire::{Event, World};

use super::SimulationError;
use super::fight::{Fight, Host};

pub(super) fn play(mut fight: Fight<'_>, mut world: World) -> Result<(), SimulationError> {
    while let Some(wake) = fight.play_tick(&mut world)? {
        world.skip_idle(wake);
        fight.sample(&world);
        for event in world.step().as_slice() {
            fight.count_event(event);
        }
    }
    Ok(())
}

impl Host for World {
    fn world(&mut self) -> &mut World {
        self
    }

    fn drain(&mut self, see: impl FnMut(&Event)) {
        self.drain_events().as_slice().iter().for_each(see);
    }
}
