//! Actors coming and going.

use std::collections::BTreeSet;

use super::settle::{add_count, insert_sorted};
use super::{Ending, Engine};
use crate::state::ActorState;
use crate::store::{Departed, Due, Store};
use crate::{ActorId, ActorSpec, AttributeId, EffectSpec, Time};

/// How long a departed actor can be read even if nothing in the world refers to it, since the
/// game may hold an effect that it made.
const REMEMBERED: Time = Time::from_micros(60_000_000);

impl Engine<'_> {
    pub fn spawn(&mut self, spec: &ActorSpec) -> ActorId {
        let archetype = spec
            .archetype
            .map(|id| &self.defs.archetypes[id.index()].spec);
        let layers = || archetype.into_iter().chain([spec]);
        let (id, row) = (
            self.store.actors.take_id(),
            self.store.values.allocate(self.plan.row_len, f64::NAN),
        );
        self.store
            .values
            .slice_mut(row, 2 * self.plan.attributes.len())
            .fill(0.0);
        let actor = self.store.actors.insert(id, row);
        (actor.player, actor.team, actor.position) = (spec.player, spec.team, spec.position);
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
            if let Some(made) =
                self.make_from_spec(&EffectSpec::new(effect).with_level(level), id, id)
            {
                self.apply(id, made);
            }
        }
        id
    }

    pub(super) fn start_attribute<'a>(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        layers: impl DoubleEndedIterator<Item = &'a ActorSpec>,
    ) {
        let (def, mut frame) = (
            &self.defs.attributes[attribute.index()],
            self.attribute_frame(actor),
        );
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
    pub(super) fn forget_changes(&mut self) {
        let work = &mut *self.work;
        work.stale
            .drain()
            .for_each(|rank| work.is_stale[rank.0 as usize] = false);
        work.moved.clear();
        work.recounted.clear();
        work.unstored.clear();
        (
            work.recheck_conditions,
            work.recheck_grants,
            work.notify_watchers,
            work.unsettled,
        ) = (false, false, false, false);
    }

    pub fn despawn(&mut self, id: ActorId) {
        let mut state = ActorState::default();
        self.reader().state_into(id, &mut state);
        let position = self.position(id).unwrap_or_default();
        let actor = &mut self.store.actors[id];
        let departed = Departed {
            state,
            tags: actor.tags.clone(),
            position,
            at: self.store.now,
        };
        actor.watchers.clear();
        // With the chain marked as cut, things end with their events but without their steps.
        // Reactions wait, since those on other actors do run their steps.
        (self.work.cut, self.work.reactions_deep) = (true, u32::MAX);
        self.cancel_where(id, |_| true);
        while let Some(place) = self.store.actors.holdings(id).oldest {
            self.remove_instance(place, Ending::Removed);
        }
        (self.work.cut, self.work.reactions_deep) = (false, 0);
        self.store.actors[id].due = Due::NONE;
        self.work.reacting.retain(|&actor| actor != id);
        self.store.grid.remove(id, self.store.actors[id].position);
        self.store
            .values
            .release(self.store.actors.row_of(id), self.plan.row_len);
        self.store.actors.remove(id);
        self.store.departed.insert(id, departed);
        self.react();
        if self.store.departed.len() >= self.store.sweep_at {
            self.store.sweep_departed();
        }
    }
}

impl Store {
    /// Forgets the actors that left long ago, and that no formula can read any more.
    fn sweep_departed(&mut self) {
        let mut read = BTreeSet::new();
        for (id, actor) in self.actors.ids().map(|id| (id, &self.actors[id])) {
            read.extend(
                self.instances_of(id)
                    .map(|place| self.instances[place].source),
            );
            read.extend(actor.flights.iter().map(|flight| flight.source));
            read.extend(actor.queued.iter().flat_map(|queued| queued.other));
            for state in actor
                .activations
                .iter()
                .map(|&place| &self.activations[place].state)
            {
                read.extend(state.targets.iter().copied().chain(state.other));
            }
        }
        self.departed
            .retain(|id, gone| gone.at + REMEMBERED > self.now || read.contains(id));
        self.sweep_at = Self::FIRST_SWEEP.max(2 * self.departed.len());
    }
}
