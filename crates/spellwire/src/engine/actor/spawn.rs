//! Spawning an actor.

use crate::engine::attribute::insert_sorted;
use crate::engine::{Engine, Frame};
use crate::formula::Facts;
use crate::state::SummonState;
use crate::store::add_count;
use crate::{Body, Context, Vec3};

use crate::{ActorId, ActorSpec, AttributeId, EffectSpec};

impl<'r> Engine<'r> {
    pub fn spawn(&mut self, spec: &ActorSpec) -> ActorId {
        let id = self.add_actor(spec, None);
        self.start_actor(id, spec, None);
        id
    }

    /// A spec's archetype, and then the spec itself.
    fn layers<'a>(
        &self,
        spec: &'a ActorSpec,
    ) -> impl DoubleEndedIterator<Item = &'a ActorSpec> + Clone + use<'a, 'r>
    where
        'r: 'a,
    {
        let archetypes = &self.defs.archetypes;
        spec.archetype
            .map(|id| &archetypes[id.index()].spec)
            .into_iter()
            .chain([spec])
    }

    /// Puts an actor in the world, with nothing yet but its body.
    pub fn add_actor(&mut self, spec: &ActorSpec, summoned: Option<SummonState>) -> ActorId {
        let (id, layers) = (self.store.actors.take_id(), self.layers(spec));
        let body = layers
            .clone()
            .fold(Body::default(), |body, layer| body.with(layer.body));
        let actor = self.store.admit(self.plan, id);
        (actor.player, actor.team, actor.archetype) = (spec.player, spec.team, spec.archetype);
        (actor.position, actor.own_body, actor.summoned) = (spec.position, body, summoned);
        actor.motion.facing = layers
            .rev()
            .find_map(|layer| layer.facing?.direction())
            .unwrap_or(Vec3::X);
        self.store.set_body(id, body);
        self.store.grid.insert(id, spec.position);
        self.watch_owner(id);
        id
    }

    /// Gives a new actor its tags, attributes, abilities and effects. A summon's effects have the
    /// context of the step that made it, and belong to that step's chain.
    pub fn start_actor(&mut self, id: ActorId, spec: &ActorSpec, step: Option<&Frame>) {
        let layers = self.layers(spec);
        let layers = || layers.clone();
        let (row, pairs) = (self.store.actors.row_of(id), self.plan.row_snapshots.start);
        self.store
            .values
            .row_mut(row, pairs)
            .for_each(|value| *value = 0.0);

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
        let point = |frame: &Frame| {
            frame
                .point
                .filter(|_| self.defs.facts.contains(Facts::POINT))
        };
        let context = step.map_or_else(Context::new, |frame| {
            frame.context.clone().with_point(point(frame))
        });
        for &(effect, level) in layers().flat_map(|layer| &layer.effects) {
            if step.is_none() {
                self.end_action();
            }
            let effect = EffectSpec::new(effect)
                .with_level(level)
                .with_context(context.clone());
            if self.store.actors.contains(id) {
                self.apply_spec(&effect, id, id);
            }
        }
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
        work.stale.clear();
        work.moved.clear();
        work.recounted.clear();
        work.unstored.clear();
        work.recheck_conditions = false;
        work.recheck_grants = false;
        work.notify_watchers = false;
        work.unsettled = false;
    }
}
