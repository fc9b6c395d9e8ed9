//! The context that every effect carries.

mod field;
mod packed;

use std::sync::Arc;

pub use field::{FieldError, FieldValue};

use packed::Packed;
use serde::{Deserialize, Serialize};

use crate::{AbilityId, ActorId, EffectId, FieldId, Hit, Rules, Vec3};

/// Who and what is behind an effect: instigator, causer, ability, source object, actors, hit
/// result, origin, and the ruleset's own `[context]` fields. Each is optional.
///
/// Copying one never allocates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    pub(crate) instigator: Option<ActorId>,
    ability: Packed,
    /// Only an event's context has one, so it is never stored.
    #[serde(skip)]
    effect: Packed,
    /// One bit for each flag of the ruleset, in the order of their ids.
    pub(crate) flags: u64,
    /// Absent when empty, so that equal contexts compare equal.
    pub(crate) rare: Option<Arc<Rare>>,
}

/// The parts that most contexts lack.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rare {
    pub causer: Option<ActorId>,
    pub source_object: Option<u64>,
    pub actors: Vec<ActorId>,
    pub hit: Option<Hit>,
    pub origin: Option<Vec3>,
    #[serde(default)]
    pub activation: Option<u64>,
    #[serde(default)]
    pub point: Option<Vec3>,
    /// Sorted by field. Flags are not here.
    pub fields: Vec<(FieldId, FieldValue)>,
}

impl Context {
    /// The most actors that a context may list.
    pub const MAX_ACTORS: usize = 64;

    /// An empty context.
    pub const fn new() -> Self {
        Self {
            instigator: None,
            ability: Packed::NONE,
            effect: Packed::NONE,
            flags: 0,
            rare: None,
        }
    }

    /// The actor that is responsible: the caster.
    pub fn instigator(&self) -> Option<ActorId> {
        self.instigator
    }

    /// The actor that did it physically: a turret, a trap.
    pub fn causer(&self) -> Option<ActorId> {
        self.rare.as_ref()?.causer
    }

    /// The ability that it goes back to.
    pub fn ability(&self) -> Option<AbilityId> {
        self.ability.get().map(AbilityId)
    }

    /// On a cue or a `Modified` event, the effect whose execution or steps raised it: the burn,
    /// where [`Context::ability`] is the bolt that lit it.
    pub fn effect(&self) -> Option<EffectId> {
        self.effect.get().map(EffectId)
    }

    /// The game's own id for the thing that it came from: a weapon, an item.
    pub fn source_object(&self) -> Option<u64> {
        self.rare.as_ref()?.source_object
    }

    /// Further actors that took part.
    pub fn actors(&self) -> &[ActorId] {
        self.rare.as_ref().map_or(&[], |rare| &rare.actors)
    }

    /// Where a trace struck.
    pub fn hit(&self) -> Option<Hit> {
        self.rare.as_ref()?.hit
    }

    /// Where it came from.
    pub fn origin(&self) -> Option<Vec3> {
        self.rare.as_ref()?.origin
    }

    /// A number that tells the activation behind it from every other. Contexts have one only under
    /// rules that read `activation`.
    pub fn activation(&self) -> Option<u64> {
        self.rare.as_ref()?.activation
    }

    /// The point of the steps that made the effect. Contexts have one only under rules whose effects
    /// use a point.
    #[inline]
    pub fn point(&self) -> Option<Vec3> {
        self.rare.as_ref()?.point
    }

    /// Sets or clears the point that an effect's steps start with.
    #[must_use]
    pub fn with_point(self, point: impl Into<Option<Vec3>>) -> Self {
        self.with_rare(point.into(), |rare| &mut rare.point)
    }

    /// Sets or clears the number of the activation.
    #[must_use]
    pub fn with_activation(self, number: impl Into<Option<u64>>) -> Self {
        self.with_rare(number.into(), |rare| &mut rare.activation)
    }

    /// Sets or clears the instigator.
    #[must_use]
    pub fn with_instigator(mut self, instigator: impl Into<Option<ActorId>>) -> Self {
        self.instigator = instigator.into();
        self
    }

    /// Sets or clears the causer.
    #[must_use]
    pub fn with_causer(self, causer: impl Into<Option<ActorId>>) -> Self {
        self.with_rare(causer.into(), |rare| &mut rare.causer)
    }

    /// Sets or clears the ability.
    #[must_use]
    pub fn with_ability(mut self, ability: impl Into<Option<AbilityId>>) -> Self {
        self.ability = ability.into().map(|it| it.0).into();
        self
    }

    /// Sets or clears the effect.
    #[must_use]
    pub fn with_effect(mut self, effect: impl Into<Option<EffectId>>) -> Self {
        self.effect = effect.into().map(|it| it.0).into();
        self
    }

    /// Sets or clears the source object.
    #[must_use]
    pub fn with_source_object(self, object: impl Into<Option<u64>>) -> Self {
        self.with_rare(object.into(), |rare| &mut rare.source_object)
    }

    /// Replaces the further actors.
    #[must_use]
    pub fn with_actors(self, actors: impl IntoIterator<Item = ActorId>) -> Self {
        self.with_rare(actors.into_iter().collect(), |rare| &mut rare.actors)
    }

    /// Sets or clears the hit result.
    #[must_use]
    pub fn with_hit(self, hit: impl Into<Option<Hit>>) -> Self {
        self.with_rare(hit.into(), |rare| &mut rare.hit)
    }

    /// Sets or clears the origin.
    #[must_use]
    pub fn with_origin(self, origin: impl Into<Option<Vec3>>) -> Self {
        self.with_rare(origin.into(), |rare| &mut rare.origin)
    }

    /// A copy with another instigator. It is built in one go, since moving a context just after a
    /// change to one of its fields stalls the processor.
    #[inline(always)]
    pub(crate) fn copy_for(&self, instigator: Option<ActorId>) -> Self {
        self.copy_with(instigator, self.effect())
    }

    /// As [`Self::copy_for`], with another effect too.
    #[inline(always)]
    pub(crate) fn copy_with(&self, instigator: Option<ActorId>, effect: Option<EffectId>) -> Self {
        Self {
            rare: self.rare.clone(),
            instigator,
            effect: effect.map(|it| it.0).into(),
            ..*self
        }
    }

    fn with_rare<T: Default + PartialEq>(
        mut self,
        value: T,
        part: impl Fn(&mut Rare) -> &mut T,
    ) -> Self {
        if self.rare.is_some() || value != T::default() {
            let rare = Arc::make_mut(self.rare.get_or_insert_default());
            *part(rare) = value;
            if *rare == Rare::default() {
                self.rare = None;
            }
        }
        self
    }

    /// Whether every id is one of these rules', and every number finite.
    pub(crate) fn fits(&self, rules: &Rules) -> bool {
        self.ability().is_none_or(|ability| rules.contains(ability))
            && self.effect().is_none_or(|effect| rules.contains(effect))
            && self.rare.as_ref().is_none_or(|rare| {
                rare.actors.len() <= Self::MAX_ACTORS
                    && rare.hit.is_none_or(Hit::is_finite)
                    && rare.origin.is_none_or(Vec3::is_finite)
                    && rare.point.is_none_or(Vec3::is_finite)
                    && rare
                        .fields
                        .iter()
                        .all(|&(field, value)| value.fits(rules, field))
            })
    }
}
