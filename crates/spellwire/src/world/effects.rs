//! What the game does to actors: effects, modifiers, gameplay events and cues.

use crate::engine::{Change, Ending, Frame};
use crate::record::Input;

use crate::{
    ActorId, Applicable, AttributeId, Context, EffectHandle, EffectId, EffectSpec, EventKind,
    Operation, Refusal, TagId, World, WorldError,
};

/// What came of applying an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Application {
    /// It became an instance, or joined this one's stack.
    Lasting(EffectHandle),
    /// It was instant, and has executed.
    Executed,
    /// The rules refused it.
    Refused(Refusal),
    /// It could not be applied, and an `error` event says why.
    Failed,
}

impl Application {
    /// The instance, if it became one or joined one.
    pub fn handle(self) -> Option<EffectHandle> {
        match self {
            Self::Lasting(handle) => Some(handle),
            Self::Executed | Self::Refused(_) | Self::Failed => None,
        }
    }
}

impl World {
    /// Applies an effect: an [`EffectId`], or an [`EffectSpec`] with a source, a level and so on.
    ///
    /// # Errors
    /// If the target has gone, or the spec does not fit the rules.
    #[inline]
    pub fn apply(
        &mut self,
        on: ActorId,
        effect: impl Applicable,
    ) -> Result<Application, WorldError> {
        self.apply_spec(on, &effect.as_spec())
    }

    /// Applies an effect to several actors, and says on how many it was accepted. It does just
    /// what a call of [`World::apply`] for each would do.
    ///
    /// # Errors
    /// As [`World::apply`]. It is then applied to none of them.
    pub fn apply_to_each(
        &mut self,
        actors: &[ActorId],
        effect: impl Applicable,
    ) -> Result<usize, WorldError> {
        let spec = effect.as_spec();
        actors.iter().try_for_each(|&on| self.check().actor(on))?;
        self.check().effect_spec(&spec)?;
        // An earlier application may despawn a later actor.
        let accepts = |&&on: &&ActorId| {
            self.contains(on)
                && matches!(
                    self.apply_checked(on, &spec),
                    Application::Lasting(_) | Application::Executed
                )
        };
        Ok(actors.iter().filter(accepts).count())
    }

    fn apply_spec(&mut self, on: ActorId, spec: &EffectSpec) -> Result<Application, WorldError> {
        self.check().actor(on)?;
        self.check().effect_spec(spec)?;
        Ok(self.apply_checked(on, spec))
    }

    #[inline(always)]
    fn apply_checked(&mut self, on: ActorId, spec: &EffectSpec) -> Application {
        self.note(|| Input::Apply(on, spec.clone()));
        let source = spec.source.or(spec.context.instigator).unwrap_or(on);
        self.act(|engine| engine.apply_spec(spec, source, on))
    }

    /// Makes an effect now, to [apply](World::apply) later: its snapshots of the source are taken
    /// at once, and all else is read as it arrives.
    ///
    /// # Errors
    /// If the spec has no source, lacks a parameter, or does not fit the rules.
    pub fn make(&mut self, effect: EffectSpec) -> Result<EffectSpec, WorldError> {
        let source = effect
            .source
            .or(effect.context.instigator)
            .ok_or(WorldError::Malformed("an effect needs a source to be made"))?;
        self.check().source(source)?;
        self.check().effect_spec(&effect)?;
        self.note(|| Input::Make(effect.clone()));
        let made = self.act(|engine| {
            engine
                .make_from_spec(&effect, source, source)
                .map(|made| engine.export(made))
        });
        made.ok_or_else(|| WorldError::MissingParameter(self.rules.name(effect.effect).into()))
    }

    /// Removes one instance.
    ///
    /// # Errors
    /// If it has gone already.
    pub fn remove(&mut self, instance: EffectHandle) -> Result<(), WorldError> {
        let place = self
            .store
            .find_instance(instance)
            .ok_or(WorldError::NoSuchInstance(instance))?;
        self.note(|| Input::Remove(instance));
        self.act(|engine| engine.remove_instance(place, Ending::Removed));
        Ok(())
    }

    /// Removes every instance of an effect, or that many `stacks` of each; with `from`, only
    /// what that actor applied. Says how many instances there were.
    ///
    /// # Errors
    /// If the actor has gone, or the effect is not of these rules.
    pub fn remove_effect(
        &mut self,
        on: ActorId,
        effect: EffectId,
        stacks: Option<u32>,
        from: Option<ActorId>,
    ) -> Result<usize, WorldError> {
        self.check().actor(on)?;
        self.check().id(effect)?;
        self.note(|| Input::RemoveEffect(on, effect, stacks, from));
        Ok(self.act(|engine| engine.remove_effect(on, effect, stacks.unwrap_or(u32::MAX), from)))
    }

    /// Removes the effects whose `tags` or `grants` match, oldest first. Says how many.
    ///
    /// # Errors
    /// If the actor has gone, or the tag is not of these rules.
    pub fn dispel(
        &mut self,
        on: ActorId,
        tag: TagId,
        limit: Option<u32>,
    ) -> Result<usize, WorldError> {
        self.check().actor(on)?;
        self.check().id(tag)?;
        self.note(|| Input::Dispel(on, tag, limit));
        Ok(self.act(|engine| engine.dispel(on, &[tag], limit.unwrap_or(u32::MAX), None)))
    }

    /// Executes one modifier on an attribute's base, with the actor as its own source.
    ///
    /// # Errors
    /// As [`World::modify_by`].
    pub fn modify(
        &mut self,
        on: ActorId,
        attribute: AttributeId,
        operation: Operation,
        value: f64,
    ) -> Result<(), WorldError> {
        self.modify_by(on, attribute, operation, value, on)
    }

    /// Executes one modifier from a source. On a meta attribute it runs `resolve`.
    ///
    /// # Errors
    /// If the actor has gone, the attribute is derived, or the value is not finite.
    pub fn modify_by(
        &mut self,
        on: ActorId,
        attribute: AttributeId,
        operation: Operation,
        value: f64,
        by: ActorId,
    ) -> Result<(), WorldError> {
        let check = self.check();
        check
            .actor(on)
            .and(check.source(by))
            .and(check.stored(attribute))
            .and(check.finite("value", value))?;
        self.note(|| Input::Modify(on, attribute, operation, value, by));
        let mut frame = Frame {
            source: by,
            context: Context::new().with_instigator(by),
            ..Frame::of(on)
        };
        self.act(|engine| engine.modify(Change::new(attribute, operation, value), 1, &mut frame));
        Ok(())
    }

    /// Sends a gameplay event from `by`, and gives what the handlers made of its value.
    ///
    /// # Errors
    /// If the actor has gone, the tag is not of these rules, or the value is not finite.
    pub fn send(
        &mut self,
        on: ActorId,
        event: TagId,
        value: f64,
        by: ActorId,
    ) -> Result<f64, WorldError> {
        let check = self.check();
        check
            .actor(on)
            .and(check.source(by))
            .and(check.id(event))
            .and(check.finite("value", value))?;
        self.note(|| Input::Send(on, event, value, by));
        let mut frame = Frame {
            amount: value,
            context: Context::new().with_instigator(by),
            ..Frame::of(by)
        };
        self.act(|engine| engine.send_from(on, event, None, by, &mut frame));
        Ok(frame.amount)
    }

    /// Plays a one-shot cue.
    ///
    /// # Errors
    /// If the actor has gone, or the cue, the value or the context does not fit the rules.
    pub fn cue(
        &mut self,
        on: ActorId,
        cue: TagId,
        value: f64,
        context: Context,
    ) -> Result<(), WorldError> {
        let check = self.check();
        check
            .actor(on)
            .and(check.id(cue))
            .and(check.finite("value", value))
            .and(check.context(&context))?;
        self.note(|| Input::Cue(on, cue, value, context.clone()));
        self.engine().raise(on, None, || EventKind::Cue {
            cue,
            value,
            context,
        });
        Ok(())
    }
}
