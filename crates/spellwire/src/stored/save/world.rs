//! Saving and loading a whole world.

use super::snapshot::{Place, residents};
use super::{Misfit, Save, SaveError, Snapshot};
use crate::engine::{Changes, Work};
use crate::store::Store;
use crate::stored::budget::Budget;
use crate::{ActorId, Rules, Seed, World};

impl World {
    /// Copies everything that decides what happens next: actors with their effects, cooldowns
    /// and running abilities, the phase and its tasks, and the rolls to come. Undrained events
    /// are not saved.
    pub fn save(&self) -> Save {
        Save(Snapshot::of(self))
    }

    /// Builds a saved world, in which every [`ActorId`] and handle means what it did. Under the
    /// rules that it was saved with, it goes on exactly as the original would. Under others, it
    /// is treated as by [`World::reload`], and may also have another tick rate.
    ///
    /// It has no [`Space`](crate::Space) and no [`Report`](crate::Report) until they are set.
    ///
    /// # Errors
    /// If the save holds what no world could, or too much for these rules.
    pub fn load(rules: Rules, save: &Save) -> Result<(Self, Vec<Misfit>), SaveError> {
        Self::from_snapshot(rules, save.0.clone())
    }

    pub(crate) fn from_snapshot(
        rules: Rules,
        mut snapshot: Snapshot,
    ) -> Result<(Self, Vec<Misfit>), SaveError> {
        let changes = snapshot.translate(&rules, Budget::growth())?;
        let mut world = Self {
            store: Store::new(&rules, Seed(0)),
            rules,
            work: Work::default(),
        };
        let misfits = world.install(snapshot, changes);
        Ok((world, misfits))
    }

    /// Fills an empty world from a snapshot that has been translated for its rules.
    pub(super) fn install(&mut self, snapshot: Snapshot, changes: Option<Changes>) -> Vec<Misfit> {
        let (store, tick) = (&mut self.store, snapshot.tick);
        store.tick = tick;
        store.now = self.rules.tick_rate().time_of(tick);
        store.finished = snapshot.finished;
        store.hands_over_emits = snapshot.takes_emits;
        store.time_limit = snapshot.time_limit.unwrap_or(crate::Time::NEVER);
        store.rolls = snapshot.rolls;
        store.phases = snapshot.phases;
        snapshot
            .shots
            .into_iter()
            .for_each(|shot| store.add_shot(shot));
        store.departed = snapshot.departed;
        store.sweep_at = snapshot.sweep_at.try_into().unwrap_or(usize::MAX);
        store.timers.reset(tick);
        store.actors.extend_to(snapshot.places.len());
        for (index, place) in (0..).zip(&snapshot.places) {
            if let &Place::Vacant(generation) = place {
                store.actors.vacant.insert(ActorId::new(index, generation));
            }
        }
        // Every actor is there before any is restored, since they watch and hold each other.
        let mut ids = Vec::new();
        for (id, it) in residents(&snapshot.places) {
            let actor = store.admit(self.rules.plan(), id);
            actor.spawn_order = it.spawn_order;
            actor.position = it.position;
            store.grid.insert(id, it.position);
            ids.push(id);
        }
        store.actors.spawned = snapshot.spawned;
        let mut engine = self.engine();
        residents(&snapshot.places).for_each(|(id, it)| engine.restore(id, &it.state));
        ids.iter().for_each(|&id| engine.rejoin_auras(id));
        changes.map_or_else(Vec::new, |mut changes| {
            engine.adapt(&engine.store.actors.ids_in_spawn_order(), &mut changes);
            engine.adapt_phase(changes.restart);
            changes.misfits.into_list()
        })
    }
}
