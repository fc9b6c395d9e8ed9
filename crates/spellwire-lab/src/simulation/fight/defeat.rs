//! Finding who is defeated, and taking them out of the fight.

use spellwire::{Seed, Subjects, World, WorldError};

use super::{Fight, Host};

impl Fight<'_> {
    #[inline(always)]
    pub(super) fn judge(&mut self, host: &mut impl Host) -> Result<(), WorldError> {
        self.count_effects(host.world());
        while self.is_anyone_falling(host.world()) {
            self.defeat_the_falling(host)?;
        }
        Ok(())
    }

    #[inline]
    fn is_anyone_falling(&self, world: &World) -> bool {
        (0..self.ids.len()).any(|slot| self.is_falling(slot, world))
    }

    #[inline(always)]
    fn is_falling(&self, slot: usize, world: &World) -> bool {
        match &self.lineup.defeat_range {
            // The defeated have left the world, and so have no value.
            Some((attribute, range)) => world
                .value(self.ids[slot], *attribute)
                .is_ok_and(|it| range.contains(&it)),
            None => self.ask_if_falling(slot, world),
        }
    }

    #[inline(never)]
    fn ask_if_falling(&self, slot: usize, world: &World) -> bool {
        let rolls = Seed(self.seed.0 ^ world.tick().0.rotate_left(32) ^ slot as u64);
        let subjects = Subjects::of(self.ids[slot])
            .with_named(&self.ids)
            .with_seed(rolls);
        !self.fighters[slot].is_defeated && self.lineup.script.defeated.holds(world, subjects)
    }

    /// All who are defeated at once fall together.
    #[cold]
    fn defeat_the_falling(&mut self, host: &mut impl Host) -> Result<(), WorldError> {
        let world = host.world();
        let falling = (0..self.ids.len()).filter(|&slot| self.is_falling(slot, world));
        for slot in falling.collect::<Vec<_>>() {
            self.defeat(slot, world)?;
        }
        self.count(host);
        self.count_effects(host.world());
        Ok(())
    }

    fn defeat(&mut self, slot: usize, world: &mut World) -> Result<(), WorldError> {
        let (id, tally) = (self.ids[slot], &mut self.tally.actors[slot]);
        self.fighters[slot].is_defeated = true;
        self.fighters[slot].leave(world.now(), tally);
        tally.defeats += 1;
        for fighter in &mut self.fighters {
            fighter.enemies.retain(|&enemy| enemy != id);
        }
        self.is_decided = self
            .fighters
            .iter()
            .all(|it| it.is_defeated || it.enemies.is_empty());
        if let Some(chronicle) = &mut self.chronicle {
            chronicle.defeat(world.now(), id);
        }
        world.despawn(id)
    }
}
