//! Despawning. It is noted at once and carried out as the chain ends, so nothing that is running
//! ever finds its actor's place empty, or taken by another.

use crate::engine::{Ending, Engine};
use crate::state::ActorState;
use crate::store::{Departed, Due};
use crate::{ActorId, EventKind, Why};

impl Engine<'_> {
    pub fn despawn(&mut self, id: ActorId) {
        if !std::mem::replace(&mut self.store.actors[id].is_leaving, true) {
            self.work.leaving.push(id);
            self.leave_owner(id);
        }
    }

    /// Each one's going is a chain of its own, which may make others go.
    #[cold]
    pub fn remove_leaving(&mut self) {
        let mut next = 0;
        while let Some(&id) = self.work.leaving.get(next) {
            next += 1;
            self.work.budget.end_chain();
            self.remove_actor(id);
        }
        self.work.leaving.clear();
    }

    fn remove_actor(&mut self, id: ActorId) {
        let mut state = ActorState::default();
        self.view().state_into(id, &mut state);
        let position = self.position(id).unwrap_or_default();
        let departed = Departed {
            state,
            tags: self.store.actors.active_effects(id).tags.to_vec(),
            position,
            at: self.store.now,
        };
        self.store.actors[id].watchers.clear();
        // With the chain marked as cut, things end with their events but without their steps.
        // Reactions wait, since those on other actors do run their steps.
        self.work.budget.cut = true;
        self.work.reactions_deep = u32::MAX;
        self.cancel_where(id, Why::Despawned, |_| true);
        while let Some(place) = self.store.actors.active_effects(id).oldest {
            self.remove_instance(place, Ending::Removed);
        }
        if let Some((_, archetype)) = self.store.actors[id]
            .summoned
            .zip(self.store.actors[id].archetype)
        {
            self.raise(id, None, || EventKind::Despawned { archetype });
        }
        for (_, summon) in std::mem::take(&mut self.store.actors[id].summons) {
            if self
                .store
                .actors
                .get(summon)
                .and_then(|it| it.summoned)
                .is_some_and(|it| it.bound)
            {
                self.despawn(summon);
            }
        }
        self.work.budget.cut = false;
        self.work.reactions_deep = 0;
        self.store.actors[id].due = Due::NONE;
        self.work.reacting.retain(|&actor| actor != id);
        self.store.grid.remove(id, self.store.actors[id].position);
        self.store.dismiss(self.plan, id);
        self.store.departed.insert(id, departed);
        self.react();
        if self.store.departed.len() >= self.store.sweep_at {
            self.store.sweep_departed();
        }
    }
}
