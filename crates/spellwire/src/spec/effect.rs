//! An effect to apply.

use serde::{Deserialize, Serialize};

use crate::{ActorId, Context, EffectId};

/// An effect to apply: which one, from whom, at what level, with what parameters and context.
///
/// [`World::make`](crate::World::make) freezes its snapshots of the source, so that it can be
/// kept, in a projectile say, and applied later. A made spec belongs to the rules that it was made
/// under: after a [reload](crate::World::reload) that changes them, applying it gives
/// [`WorldError::ForeignId`](crate::WorldError::ForeignId).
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
    #[serde(skip)]
    pub(crate) made_under: MadeUnder,
}

/// The hash of the rules whose ids a made spec holds. It takes no part in comparing specs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MadeUnder(pub Option<u64>);

impl PartialEq for MadeUnder {
    fn eq(&self, _: &Self) -> bool {
        true
    }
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
            made_under: MadeUnder::default(),
        }
    }

    /// Sets the source, which is also the context's instigator unless that is set.
    #[must_use]
    pub fn with_source(mut self, source: ActorId) -> Self {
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
