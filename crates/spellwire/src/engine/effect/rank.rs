//! `strongest` groups that are kept in order, so that a change costs no scan of the group.

use crate::engine::Engine;
use crate::store::{InstanceRef, Rival};

impl Engine<'_> {
    /// An instance as it was last ranked, if it was.
    fn rival(&self, place: InstanceRef) -> Option<Rival> {
        let instance = &self.store.instances[place];
        let (def, plan) = self.effect(instance.effect);
        let strength = self.store.values[(instance.vars, plan.strength.filter(|_| plan.ranked)?)];
        let group = def.strongest.as_ref()?.group;
        (!strength.is_nan()).then_some(Rival {
            group,
            strength,
            age: instance.age,
            instance: place,
        })
    }

    /// Ranks an instance by the strength that it has kept.
    pub fn enter_rival(&mut self, place: InstanceRef) {
        if let Some(rival) = self.rival(place) {
            self.store.actors[self.store.instances[place].holder]
                .rivals
                .insert(rival);
        }
    }

    /// Follows the coming, the going or a change of an instance. The caller must settle.
    #[inline(never)]
    pub fn rerank(&mut self, place: InstanceRef) -> Option<()> {
        let (holder, effect) = (
            self.store.instances[place].holder,
            self.store.instances[place].effect,
        );
        let (def, plan) = self.effect(effect);
        let (strongest, slot) = def.strongest.as_ref().zip(plan.strength)?;
        let before = self.store.actors[holder].rivals.winner(strongest.group);
        if let Some(rival) = self.rival(place) {
            self.store.actors[holder].rivals.remove(rival);
        }
        if !self.store.instances[place].gone {
            let frame = &mut self.instance_frame(place);
            self.follow(&strongest.value, frame.vars, slot, frame);
            self.store.instances[place].eligible = true;
            self.enter_rival(place);
        }
        let winner = self.store.actors[holder].rivals.winner(strongest.group);
        for it in [winner, before, Some(place)].into_iter().flatten() {
            self.flip(holder, it, Some(it) == winner);
        }
        self.work.unsettled = true;
        Some(())
    }
}
