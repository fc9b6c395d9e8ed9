//! Refusing a call that is wrong, before it changes anything.

use crate::store::{Actor, Store};
use crate::{
    ActorId, ActorSpec, AttributeId, Context, EffectHandle, EffectSpec, Named, Rules, TaskId, Vec3,
    limits,
};

/// Why a call to a [`World`](crate::World) was refused. The world is as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// The actor has gone, or never was in this world.
    #[error("there is no actor {0}: it has gone, or belongs to another world")]
    NoSuchActor(ActorId),
    /// The instance has gone.
    #[error("the effect instance is no longer on actor {}", .0.actor())]
    NoSuchInstance(EffectHandle),
    /// No open task has this id.
    #[error("there is no open task with the id {}", .0.0)]
    NoSuchTask(TaskId),
    /// An open task has this id already.
    #[error("a task with the id {} is open already", .0.0)]
    DuplicateTask(TaskId),
    /// An id of this kind is not one of this world's rules.
    #[error("the {0} belongs to other rules than this world's")]
    ForeignId(&'static str),
    /// A number was infinite or NaN.
    #[error("the {0} is not finite")]
    NotFinite(&'static str),
    /// A derived attribute has no base to set or change.
    #[error("the attribute {0:?} is derived, so only lasting effects can change it")]
    Derived(Box<str>),
    /// The effect has no parameter of this name.
    #[error("the effect has no parameter named {0:?}")]
    UnknownParameter(Box<str>),
    /// A parameter without a default was not given.
    #[error("a parameter of the effect {0:?} has no value")]
    MissingParameter(Box<str>),
    /// A context, target data or a stored state does not fit the rules.
    #[error("{0}")]
    Malformed(&'static str),
    /// The call would go past one of the [limits].
    #[error("the limit on {0} would be passed")]
    Limit(&'static str),
    /// The match is in `Abort`, which only a restart leaves.
    #[error("the match is aborted, and only a restart leaves Abort")]
    Aborted,
    /// Only the server does this, and the world is a client's.
    #[error("only the server can do that")]
    NotAuthority,
}

#[derive(Clone, Copy)]
pub(crate) struct Check<'a> {
    pub rules: &'a Rules,
    pub store: &'a Store,
}

impl<'a> Check<'a> {
    #[inline]
    pub fn actor(self, actor: ActorId) -> Result<(), WorldError> {
        if self.store.actors.contains(actor) {
            Ok(())
        } else {
            Err(WorldError::NoSuchActor(actor))
        }
    }

    #[inline]
    pub fn body(self, actor: ActorId) -> Result<&'a Actor, WorldError> {
        self.actor(actor).map(|()| &self.store.actors[actor])
    }

    /// An actor that is there, or that has gone and is still remembered.
    #[inline]
    pub fn source(self, actor: ActorId) -> Result<(), WorldError> {
        self.actor(actor).or_else(|error| {
            if self.store.departed.contains_key(&actor) {
                Ok(())
            } else {
                Err(error)
            }
        })
    }

    #[inline]
    pub fn id(self, id: impl Named) -> Result<(), WorldError> {
        if self.rules.contains(id) {
            Ok(())
        } else {
            Err(WorldError::ForeignId(Rules::kind_of(id)))
        }
    }

    #[inline]
    pub fn finite(self, what: &'static str, value: f64) -> Result<(), WorldError> {
        if value.is_finite() {
            Ok(())
        } else {
            Err(WorldError::NotFinite(what))
        }
    }

    pub fn position(self, position: Vec3) -> Result<(), WorldError> {
        if position.is_finite() {
            Ok(())
        } else {
            Err(WorldError::NotFinite("position"))
        }
    }

    pub fn authority(self) -> Result<(), WorldError> {
        if self.store.predicting {
            Err(WorldError::NotAuthority)
        } else {
            Ok(())
        }
    }

    /// An attribute that has a base of its own.
    #[inline]
    pub fn stored(self, attribute: AttributeId) -> Result<(), WorldError> {
        self.id(attribute)?;
        let def = &self.rules.defs().attributes[attribute.index()];
        if def.derive.is_none() {
            Ok(())
        } else {
            Err(WorldError::Derived(def.name.as_str().into()))
        }
    }

    #[inline]
    pub fn context(self, context: &Context) -> Result<(), WorldError> {
        let why =
            "the context has an id of other rules, a number that is not finite, or too many actors";
        if context.fits(self.rules) {
            Ok(())
        } else {
            Err(WorldError::Malformed(why))
        }
    }

    #[inline(always)]
    pub fn effect_spec(self, spec: &EffectSpec) -> Result<(), WorldError> {
        if spec.made_under.0.is_some_and(|it| it != self.rules.hash()) {
            return Err(WorldError::ForeignId("made effect"));
        }
        self.id(spec.effect)?;
        self.finite("level", spec.level)?;
        self.context(&spec.context)?;
        if !(1..=limits::STACKS).contains(&spec.stacks) {
            return Err(WorldError::Limit("stacks, which are from 1 to a million,"));
        }
        let def = &self.rules.defs().effects[spec.effect.index()];
        if spec
            .made
            .as_ref()
            .is_some_and(|vars| vars.len() != def.slots.count())
        {
            return Err(WorldError::ForeignId("made effect"));
        }
        for (name, value) in &spec.params {
            self.finite("parameter", *value)?;
            if def.params.iter().all(|param| param.name != *name) {
                return Err(WorldError::UnknownParameter(name.as_str().into()));
            }
        }
        Ok(())
    }

    pub fn actor_spec(self, spec: &ActorSpec) -> Result<(), WorldError> {
        spec.archetype
            .map_or(Ok(()), |archetype| self.id(archetype))?;
        self.position(spec.position)?;
        if spec.facing.is_some_and(|it| it.direction().is_none())
            || spec
                .body
                .radius
                .is_some_and(|it| !(it.is_finite() && it >= 0.0))
        {
            return Err(WorldError::Malformed(
                "a facing needs a length, a radius must be 0 or more, and both must be finite",
            ));
        }
        spec.attributes
            .iter()
            .try_for_each(|&(id, base)| self.stored(id).and(self.finite("base", base)))?;
        spec.tags.iter().try_for_each(|&id| self.id(id))?;
        spec.abilities
            .iter()
            .try_for_each(|&(id, level)| self.id(id).and(self.finite("level", level)))?;
        spec.effects
            .iter()
            .try_for_each(|&(id, level)| self.id(id).and(self.finite("level", level)))?;
        self.room_for_actor()
    }

    pub fn room_for_actor(self) -> Result<(), WorldError> {
        let places = self.store.actors.places() + usize::from(self.store.actors.vacant.is_empty());
        if places > limits::ACTORS || places * self.rules.plan().row_len > limits::VALUES {
            return Err(WorldError::Limit("actors"));
        }
        if !self.store.memory.has_room() {
            return Err(WorldError::Limit("memory"));
        }
        Ok(())
    }
}
