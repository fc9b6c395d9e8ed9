//! Summons: actors that a step makes, and that remember who made them.

use crate::engine::{Engine, Frame};
use crate::state::{Age, SummonState};
use crate::store::TimerKind;
use crate::{ActorId, ActorSpec, EventKind, FaultKind, limits, world};

impl Engine<'_> {
    /// Past `limit` of the archetype, the owner's oldest goes.
    pub fn summon(
        &mut self,
        spec: &ActorSpec,
        summoned: SummonState,
        limit: u32,
        frame: &Frame,
    ) -> Option<ActorId> {
        let (archetype, owner) = (spec.archetype?, summoned.owner);
        let name = &self.defs.archetypes[archetype.index()].name;
        if let Err(error) = (world::Check {
            rules: self.rules,
            store: self.store,
        })
        .room_for_actor()
        {
            self.fault(
                frame.holder,
                FaultKind::Limit,
                format!("{name:?} was not spawned: {error}"),
            );
            return None;
        }
        if summoned.bound && !self.store.actors.is_present(owner) {
            return None;
        }
        self.nested(frame.holder, name, |engine| {
            engine.make_room(owner, archetype, limit);
            let id = engine.add_actor(spec, Some(summoned));
            engine.raise(id, None, || EventKind::Spawned { archetype });
            engine.hand_over_pose(id);
            engine.set_departure_timer(id);
            if engine.store.actors.contains(owner) {
                engine.store.actors[owner].summons.push((archetype, id));
            }
            engine.start_actor(id, spec, Some(frame));
            engine.summons_changed(owner);
            id
        })
    }

    fn make_room(&mut self, owner: ActorId, archetype: crate::ArchetypeId, limit: u32) {
        while let Some(summons) = self.store.actors.get(owner).map(|it| &it.summons) {
            let mut of_kind = summons.iter().filter(|it| it.0 == archetype);
            let oldest = if of_kind.clone().count() >= limit as usize {
                of_kind.next()
            } else {
                summons
                    .first()
                    .filter(|_| summons.len() >= limits::SUMMONS_PER_ACTOR)
            };
            let Some(&(_, oldest)) = oldest.filter(|_| !self.work.budget.cut) else {
                break;
            };
            self.store.actors[owner].summons.retain(|it| it.1 != oldest);
            if self.store.actors.contains(oldest) {
                self.despawn(oldest);
            }
        }
    }

    pub fn set_departure_timer(&mut self, id: ActorId) {
        if let Some(summoned) = self.store.actors[id].summoned {
            self.store
                .timers
                .set(summoned.expires, TimerKind::Departure, id.index, Age(0), 0);
        }
    }

    /// Makes a summon's live formulas follow its owner.
    pub fn watch_owner(&mut self, id: ActorId) {
        let reach = crate::rules::Reach {
            foreign: !self.plan.wiring.foreign.is_empty(),
            clock: false,
        };
        self.subscribe(id, reach, self.store.actors[id].summoned.map(|it| it.owner));
    }

    /// Takes an actor that is leaving off its owner's list.
    pub fn leave_owner(&mut self, id: ActorId) {
        if let Some(SummonState { owner, .. }) = self.store.actors[id].summoned
            && self.store.actors.contains(owner)
        {
            self.store.actors[owner].summons.retain(|it| it.1 != id);
            self.summons_changed(owner);
        }
    }

    fn summons_changed(&mut self, owner: ActorId) {
        if self.store.actors.contains(owner) {
            self.notify(&self.plan.wiring.space);
            self.settle(owner);
        }
    }
}
