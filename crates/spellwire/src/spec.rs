//! Descriptions of an actor to spawn and of an effect to apply.

use serde::{Deserialize, Serialize};

use crate::formula::Formula;
use crate::{AbilityId, ActorId, ArchetypeId, AttributeId, Context, EffectId, TagId, Team, Vec3};

/// An actor to spawn: an archetype, and whatever this one has besides.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ActorSpec {
    pub(crate) archetype: Option<ArchetypeId>,
    pub(crate) attributes: Vec<(AttributeId, f64)>,
    /// Bases that are formulas. Only archetypes and scenarios have them.
    #[serde(skip)]
    pub(crate) formulas: Vec<(AttributeId, Formula)>,
    /// Takes the place of the rules' `spawn_order`, where that cannot suit these bases.
    #[serde(skip)]
    pub(crate) order: Option<Vec<AttributeId>>,
    pub(crate) tags: Vec<TagId>,
    pub(crate) abilities: Vec<(AbilityId, f64)>,
    pub(crate) effects: Vec<(EffectId, f64)>,
    pub(crate) player: bool,
    pub(crate) team: Team,
    pub(crate) position: Vec3,
}

impl ActorSpec {
    /// An actor with nothing but the attributes' own starting values, on team 1, at the origin.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces an attribute's starting value.
    #[must_use]
    pub fn attribute(mut self, attribute: AttributeId, base: f64) -> Self {
        self.attributes.push((attribute, base));
        self
    }

    /// Adds a tag.
    #[must_use]
    pub fn tag(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }

    /// Grants an ability at a level.
    #[must_use]
    pub fn ability(mut self, ability: AbilityId, level: f64) -> Self {
        self.abilities.push((ability, level));
        self
    }

    /// Applies an effect at a level, with the actor as its source.
    #[must_use]
    pub fn effect(mut self, effect: EffectId, level: f64) -> Self {
        self.effects.push((effect, level));
        self
    }

    /// Says whether a player drives it. A player cannot ask for server-only, passive or
    /// triggered abilities.
    #[must_use]
    pub fn player(mut self, player: bool) -> Self {
        self.player = player;
        self
    }

    /// Sets the team.
    #[must_use]
    pub fn team(mut self, team: Team) -> Self {
        self.team = team;
        self
    }

    /// Sets the position.
    #[must_use]
    pub fn position(mut self, position: impl Into<Vec3>) -> Self {
        self.position = position.into();
        self
    }
}

impl From<ArchetypeId> for ActorSpec {
    fn from(archetype: ArchetypeId) -> Self {
        Self {
            archetype: Some(archetype),
            ..Self::default()
        }
    }
}

/// An effect to apply: which one, from whom, at what level, with what parameters and context.
///
/// [`World::make`](crate::World::make) freezes its snapshots of the source, so that it can be
/// kept, in a projectile say, and applied later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EffectSpec {
    pub(crate) effect: EffectId,
    pub(crate) source: Option<ActorId>,
    pub(crate) level: f64,
    pub(crate) stacks: u32,
    pub(crate) params: Vec<(String, f64)>,
    pub(crate) context: Context,
    /// The effect's slots, once it has been made.
    pub(crate) made: Option<Vec<f64>>,
}

impl EffectSpec {
    /// One stack at level 1, whose source is the actor that it is applied to.
    #[inline]
    pub fn new(effect: EffectId) -> Self {
        Self {
            effect,
            source: None,
            level: 1.0,
            stacks: 1,
            params: Vec::new(),
            context: Context::new(),
            made: None,
        }
    }

    /// Sets the source, which is also the context's instigator unless that is set.
    #[must_use]
    pub fn by(mut self, source: ActorId) -> Self {
        self.source = Some(source);
        self
    }

    /// Sets the level.
    #[must_use]
    pub fn with_level(mut self, level: f64) -> Self {
        self.level = level;
        self
    }

    /// Sets how many stacks it adds.
    #[must_use]
    pub fn with_stacks(mut self, stacks: u32) -> Self {
        self.stacks = stacks;
        self
    }

    /// Sets a parameter.
    #[must_use]
    pub fn with_param(mut self, name: impl Into<String>, value: f64) -> Self {
        self.params.push((name.into(), value));
        self
    }

    /// Replaces the context.
    #[must_use]
    pub fn with_context(mut self, context: Context) -> Self {
        self.context = context;
        self
    }

    /// The effect.
    pub fn effect(&self) -> EffectId {
        self.effect
    }

    /// The source, if one was set.
    pub fn source(&self) -> Option<ActorId> {
        self.source
    }

    /// The level.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.context
    }
}

impl From<EffectId> for EffectSpec {
    #[inline]
    fn from(effect: EffectId) -> Self {
        Self::new(effect)
    }
}

/// What can be applied: an [`EffectId`], an [`EffectSpec`], or a reference to one that is kept.
pub trait Applicable: sealed::Lend {}

impl<T: sealed::Lend> Applicable for T {}

/// One stack of an effect, with no parameters and no context.
#[derive(Clone, Copy)]
pub struct Bare {
    pub(crate) effect: EffectId,
    pub(crate) source: Option<ActorId>,
    pub(crate) level: f64,
}

pub(crate) mod sealed {
    use std::borrow::Borrow;

    use super::{Bare, EffectId, EffectSpec};

    pub trait Lend {
        /// What it says, if that is no more than this.
        fn bare(&self) -> Option<Bare>;
        fn lend<R>(self, to: impl FnOnce(&EffectSpec) -> R) -> R;
    }

    impl Lend for EffectId {
        #[inline]
        fn bare(&self) -> Option<Bare> {
            Some(Bare {
                effect: *self,
                source: None,
                level: 1.0,
            })
        }

        fn lend<R>(self, to: impl FnOnce(&EffectSpec) -> R) -> R {
            to(&self.into())
        }
    }

    pub trait Spec: Borrow<EffectSpec> {}

    impl Spec for EffectSpec {}
    impl Spec for &EffectSpec {}

    impl<T: Spec> Lend for T {
        #[inline]
        fn bare(&self) -> Option<Bare> {
            let spec: &EffectSpec = self.borrow();
            let is_bare = spec.made.is_none()
                && spec.stacks == 1
                && spec.level.is_finite()
                && spec.params.is_empty()
                && spec.context.is_empty();
            is_bare.then_some(Bare {
                effect: spec.effect,
                source: spec.source,
                level: spec.level,
            })
        }

        #[inline]
        fn lend<R>(self, to: impl FnOnce(&EffectSpec) -> R) -> R {
            to(self.borrow())
        }
    }
}
