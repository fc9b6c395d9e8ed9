//! Rewriting a saved actor in the ids and layouts of the present rules.
//!
//! No formula runs here. A number that the save lacks is left as NaN, for the engine to work out
//! once the actor stands in a world.

mod ability;
mod effect;
mod space;

use std::collections::BTreeMap;

use self::ability::AbilityBridge;
use self::effect::EffectBridge;
use super::layout::{Label, Layout};
use super::legend::{Legend, bits};
use super::{MisfitKind, Misfits, SaveError};
use crate::engine::Changes;
use crate::state::ActorState;
use crate::store::Departed;
use crate::stored::budget::Budget;
use crate::stored::error::require;
use crate::{
    AbilityId, ActorId, ArchetypeId, AttributeId, Context, EffectId, FieldValue, Rules, TagId,
};

const UNNAMED: SaveError = SaveError::Damaged("it uses an id for which it has no name");

/// About what a misfit takes beside its name; and what an actor takes in a set of them.
const MISFIT_BYTES: usize = 256;
const ACTOR_ID_BYTES: usize = 16;

pub(super) struct Translator<'a> {
    rules: &'a Rules,
    legend: &'a Legend,
    row: Bridge,
    /// The stored attributes that the save has and the rules do not.
    lost_attributes: Vec<&'a str>,
    effects: BTreeMap<EffectId, EffectBridge<'a>>,
    abilities: BTreeMap<AbilityId, AbilityBridge>,
    /// By the name of each cooldown group: its first ability, and its number.
    cooldown_groups: BTreeMap<&'a str, (AbilityId, u32)>,
    growth: Budget,
    /// The living actor being translated. What a departed one loses is nobody's loss.
    actor: Option<ActorId>,
    /// Whether the rules are those of the save, so that nothing need be worked out again.
    pub is_exact: bool,
    pub changes: Changes,
}

/// Where each number of a present layout comes from in a saved one.
struct Bridge(Vec<Option<usize>>);

impl Bridge {
    /// `values` may be just the first of the saved layout.
    fn carry(&self, values: &[f64], growth: &Budget) -> Result<Vec<f64>, SaveError> {
        growth.spend(self.0.len().saturating_sub(values.len()) * size_of::<f64>())?;
        let value = |from: &Option<usize>| from.and_then(|at| values.get(at)).copied();
        Ok(self
            .0
            .iter()
            .map(|it| value(it).unwrap_or(f64::NAN))
            .collect())
    }

    /// The saved labels that lead nowhere.
    fn lost<'a>(&self, saved: &'a Layout) -> impl Iterator<Item = &'a Label> + use<'a> {
        let mut is_used = vec![false; saved.0.len()];
        self.0.iter().flatten().for_each(|&at| is_used[at] = true);
        let labels = saved.0.iter().zip(is_used);
        labels.filter_map(|(label, is_used)| (!is_used).then_some(label))
    }
}

impl<'a> Translator<'a> {
    pub fn new(rules: &'a Rules, legend: &'a Legend, growth: Budget) -> Self {
        let layout = Layout::of_actor(rules);
        let row = Bridge(layout.sources_in(&legend.row));
        let lost_attributes = row.lost(&legend.row).filter_map(|label| {
            let Label::Stored(name) = label else {
                return None;
            };
            Some(name.as_str())
        });
        let is_new = |id: &AttributeId| row.0[id.base_slot().index()].is_none();
        let new_attributes = rules.defs().spawn_order.iter().copied().filter(is_new);
        let effects = legend.effects.iter();
        let abilities = legend.abilities.iter();
        Self {
            rules,
            legend,
            lost_attributes: lost_attributes.collect(),
            effects: effects
                .filter_map(|(&id, entry)| Some((id, EffectBridge::new(rules, entry)?)))
                .collect(),
            abilities: abilities
                .filter_map(|(&id, entry)| Some((id, AbilityBridge::new(rules, entry)?)))
                .collect(),
            cooldown_groups: ability::cooldown_groups(rules),
            growth,
            actor: None,
            is_exact: legend.rules_hash == rules.hash() && layout == legend.row,
            changes: Changes {
                new_attributes: new_attributes.collect(),
                ..Changes::default()
            },
            row,
        }
    }

    pub fn living(&mut self, id: ActorId, saved: &ActorState) -> Result<ActorState, SaveError> {
        self.actor = Some(id);
        for at in 0..self.lost_attributes.len() {
            let outcome = "lost its value: the rules no longer store it";
            self.misfit(MisfitKind::Attribute, self.lost_attributes[at], outcome)?;
        }
        self.state(saved)
    }

    pub fn departed(&mut self, saved: &Departed) -> Result<Departed, SaveError> {
        self.actor = None;
        Ok(Departed {
            state: self.state(&saved.state)?,
            tags: self.tags(&saved.tags)?,
            ..*saved
        })
    }

    fn state(&mut self, saved: &ActorState) -> Result<ActorState, SaveError> {
        let state = ActorState {
            values: self.values(&saved.values)?,
            tags: self.tags(&saved.tags)?,
            grants: self.grants(&saved.grants)?,
            effects: self.each(&saved.effects, Self::instance)?,
            flights: self.each(&saved.flights, Self::flight)?,
            activations: self.each(&saved.activations, Self::activation)?,
            queued: self.each(saved.queued.as_slice(), Self::queued)?.pop(),
            cooldowns: self.cooldowns(&saved.cooldowns)?,
            archetype: saved.archetype.and_then(|id| self.archetype(id)),
            motion: self.motion(&saved.motion)?,
            summons: saved
                .summons
                .iter()
                .filter_map(|&(id, actor)| Some((self.archetype(id)?, actor)))
                .collect(),
            ..*saved
        };
        state.validate(self.rules).map_err(SaveError::Damaged)?;
        Ok(state)
    }

    /// Translates a list, without the items that no longer fit.
    fn each<T>(
        &mut self,
        saved: &[T],
        translate: impl Fn(&mut Self, &T) -> Result<Option<T>, SaveError>,
    ) -> Result<Vec<T>, SaveError> {
        let items = saved.iter().map(|item| translate(self, item));
        items.filter_map(Result::transpose).collect()
    }

    /// Reports a misfit, and gives nothing in its place.
    fn dropped<T>(
        &mut self,
        kind: MisfitKind,
        name: &str,
        outcome: &'static str,
    ) -> Result<Option<T>, SaveError> {
        self.misfit(kind, name, outcome).map(|()| None)
    }

    fn misfit(
        &mut self,
        kind: MisfitKind,
        name: &str,
        outcome: &'static str,
    ) -> Result<(), SaveError> {
        let misfits = &mut self.changes.misfits;
        let known = misfits.len();
        if self.actor.is_some() {
            misfits.add(self.actor, kind, name, outcome);
        }
        // A repeat pays for the name too, since it was looked up again.
        self.growth
            .spend((misfits.len() - known) * MISFIT_BYTES + ACTOR_ID_BYTES + name.len())
    }

    fn values(&self, saved: &[f64]) -> Result<Vec<f64>, SaveError> {
        require(
            saved.len() == self.legend.row.0.len(),
            "an actor has the wrong number of values",
        )?;
        let mut values = self.row.carry(saved, &self.growth)?;
        for id in &self.changes.new_attributes {
            values[id.current_slot().index()] = 0.0;
            values[id.base_slot().index()] = 0.0;
        }
        let attributes = &values[..2 * self.rules.defs().attributes.len()];
        require(
            attributes.iter().all(|value| value.is_finite()),
            "an attribute is not finite",
        )?;
        Ok(values)
    }

    /// An actor outlives its archetype, which only says how it began.
    fn archetype(&self, saved: ArchetypeId) -> Option<ArchetypeId> {
        self.rules.lookup(self.legend.archetypes.get(&saved)?)
    }

    fn tag(&self, saved: TagId) -> Result<(&'a str, Option<TagId>), SaveError> {
        let name = self.legend.tags.get(&saved).ok_or(UNNAMED)?;
        Ok((name, self.rules.defs().tags.find(name)))
    }

    /// Redirects can make two tags one.
    fn tags(&mut self, saved: &[(TagId, u32)]) -> Result<Vec<(TagId, u32)>, SaveError> {
        let mut counts = BTreeMap::<TagId, u32>::new();
        for &(tag, count) in saved {
            match self.tag(tag)? {
                (_, Some(tag)) => {
                    let total = counts.entry(tag).or_default();
                    *total = total.saturating_add(count);
                }
                (name, None) => self.misfit(MisfitKind::Tag, name, Misfits::GONE)?,
            }
        }
        Ok(counts.into_iter().collect())
    }

    fn context(&mut self, saved: &Context) -> Result<Context, SaveError> {
        let legend = self.legend;
        let mut context = Context::new()
            .with_instigator(saved.instigator())
            .with_ability(saved.ability().and_then(|id| self.ability_id(id)))
            .with_causer(saved.causer())
            .with_source_object(saved.source_object())
            .with_actors(saved.actors().iter().copied())
            .with_hit(saved.hit())
            .with_origin(saved.origin())
            .with_activation(saved.activation())
            .with_point(saved.point());
        let flags = bits(saved.flags).map(|bit| (legend.flags.get(&bit), FieldValue::Flag));
        let others = saved.rare.iter().flat_map(|rare| &rare.fields);
        for (name, value) in flags.chain(others.map(|it| (legend.fields.get(&it.0), it.1))) {
            let name = name.ok_or(UNNAMED)?;
            let value = match value {
                FieldValue::Tag(tag) => self.tag(tag)?.1.map(FieldValue::Tag),
                FieldValue::Flag | FieldValue::Number(_) | FieldValue::Vector(_) => Some(value),
            };
            let field = self.rules.lookup(name).zip(value);
            if field.is_none_or(|(field, value)| context.set(self.rules, field, value).is_err()) {
                let outcome = "was cleared: the rules no longer have it, or its value";
                self.misfit(MisfitKind::Field, name, outcome)?;
            }
        }
        Ok(context)
    }
}
