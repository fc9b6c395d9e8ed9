//! Spawning an actor.

use crate::engine::Engine;
use crate::engine::attribute::{add_count, insert_sorted};

use crate::{ActorId, ActorSpec, AttributeId, EffectSpec};

impl Engine<'_> {
    pub fn spawn(&mut self, spec: &ActorSpec) -> ActorId {
        let archetype = spec
            .archetype
            .map(|id| &self.defs.archetypes[id.index()].spec);
        let layers = || archetype.into_iter().chain([spec]);
        let id = self.store.actors.take_id();
        let actor = self.store.admit(self.plan, id);
        actor.player = spec.player;
        actor.team = spec.team;
        actor.archetype = spec.archetype;
        actor.position = spec.position;
        let (row, pairs) = (self.store.actors.row_of(id), self.plan.row_snapshots.start);
        self.store
            .values
            .row_mut(row, pairs)
            .for_each(|value| *value = 0.0);
        self.store.grid.insert(id, spec.position);
        if self.plan.wiring.all_clocked {
            insert_sorted(&mut self.store.clocked, id);
        }
        for &tag in layers().flat_map(|layer| &layer.tags) {
            add_count(&mut self.store.actors[id].own_tags, tag, 1);
            self.count_tag(id, tag, 1);
        }
        let own_order = layers().rev().find_map(|layer| layer.order.as_ref());
        for &attribute in own_order.unwrap_or(&self.defs.spawn_order) {
            self.start_attribute(id, attribute, layers());
        }
        // Starting values are no changes, and each was worked out after its inputs.
        self.forget_changes();
        for &attribute in &self.plan.watched {
            if let Some(slot) = self.plan.attributes[attribute.index()].announced {
                self.store.values[(row, slot)] = self.store.values[(row, attribute.current_slot())];
            }
        }
        // A formula that read `base()` of an attribute which starts later has to catch up.
        for readers in &self.plan.wiring.base {
            self.notify(readers);
        }
        for &(ability, level) in layers().flat_map(|layer| &layer.abilities) {
            self.store_own_grant(id, ability, Some(level));
        }
        self.settle(id);
        for &(effect, level) in layers().flat_map(|layer| &layer.effects) {
            self.end_action();
            if self.store.actors.contains(id)
                && let Some(made) =
                    self.make_from_spec(&EffectSpec::new(effect).with_level(level), id, id)
            {
                self.apply(id, made);
            }
        }
        id
    }

    pub fn start_attribute<'a>(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        layers: impl DoubleEndedIterator<Item = &'a ActorSpec>,
    ) {
        let def = &self.defs.attributes[attribute.index()];
        let mut frame = self.attribute_frame(actor);
        let given = layers.rev().find_map(|layer| {
            let number = layer
                .attributes
                .iter()
                .rfind(|given| given.0 == attribute)
                .map(|given| Some(given.1));
            number.or_else(|| {
                Some(self.value(
                    &layer.formulas.iter().rfind(|given| given.0 == attribute)?.1,
                    &mut frame,
                ))
            })
        });
        let base = given.unwrap_or_else(|| self.value(def.base.as_ref()?, &mut frame));
        if !def.meta {
            let row = self.store.actors.row_of(actor);
            self.store.values[(row, attribute.base_slot())] = base.unwrap_or(0.0) + 0.0;
        }
        self.capture(def.captures.iter(), &mut frame);
        self.refresh_attribute(actor, attribute);
        self.store_bounds(actor);
    }

    /// Drops the notes of what has changed, for an actor that is being built or taken apart.
    pub fn forget_changes(&mut self) {
        let work = &mut *self.work;
        work.stale
            .drain()
            .for_each(|rank| work.is_stale[rank.0 as usize] = false);
        work.moved.clear();
        work.recounted.clear();
        work.unstored.clear();
        work.recheck_conditions = false;
        work.recheck_grants = false;
        work.notify_watchers = false;
        work.unsettled = false;
    }
}
