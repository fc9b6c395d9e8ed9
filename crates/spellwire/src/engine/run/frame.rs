//! The scope that formulas and steps run in.

use crate::engine::{Engine, Outgoing};
use crate::formula::{Situation, Who};
use crate::state::Cause;
use crate::store::{ActivationRef, Block, InstanceRef};
use crate::{ActorId, Call, Context, PredictionKey, Tick, Vec3, View};

pub(crate) struct Frame {
    pub holder: ActorId,
    pub source: ActorId,
    pub other: Option<ActorId>,
    /// The target that a step is acting on or testing.
    pub target: Option<ActorId>,
    /// Borrowed from the spare lists once it is needed; [`Engine::close`] gives it back.
    pub targets: Vec<ActorId>,
    pub point: Option<Vec3>,
    /// In an `on_stop`: a wall stopped it.
    pub blocked: bool,
    pub level: f64,
    pub stacks: u32,
    pub amount: f64,
    pub previous: f64,
    pub waited: f64,
    pub index: f64,
    /// The effect or ability whose tags `effect.has` reads, and that of `event.has`.
    pub cause: Option<Cause>,
    pub event_cause: Option<Cause>,
    pub context: Context,
    pub vars: Block,
    pub lets: Block,
    pub key: Option<PredictionKey>,
    pub instance: Option<InstanceRef>,
    pub activation: Option<ActivationRef>,
    /// It is an ability's, running or about to.
    pub in_ability: bool,
    /// A predicting client met something here that only the server knows.
    pub lacking: bool,
}

impl Frame {
    /// An actor acting on itself at level 1, with an empty context.
    #[inline]
    pub fn of(holder: ActorId) -> Self {
        Self {
            holder,
            source: holder,
            other: None,
            target: None,
            targets: Vec::new(),
            point: None,
            blocked: false,
            level: 1.0,
            stacks: 1,
            amount: 0.0,
            previous: 0.0,
            waited: 0.0,
            index: 0.0,
            cause: None,
            event_cause: None,
            context: Context::new(),
            vars: Block::default(),
            lets: Block::default(),
            key: None,
            instance: None,
            activation: None,
            in_ability: false,
            lacking: false,
        }
    }

    /// An effect as it arrives on an actor.
    #[inline]
    pub fn arriving(holder: ActorId, made: &Outgoing) -> Self {
        Self {
            source: made.source,
            level: made.level,
            cause: Some(Cause::Effect(made.effect)),
            point: made.context.point(),
            context: made.context.clone(),
            vars: made.vars,
            key: made.key,
            ..Self::of(holder)
        }
    }

    /// The scope of a `resolve` that this frame sets off, with a copy of its context.
    #[inline(always)]
    pub fn resolving(
        &self,
        on: ActorId,
        source: ActorId,
        amount: f64,
        instigator: Option<ActorId>,
    ) -> Self {
        Self {
            context: self.context.copy_for(instigator),
            source,
            level: self.level,
            amount,
            cause: self.cause,
            event_cause: self.cause,
            point: self.point,
            key: self.key_for(on),
            ..Self::of(on)
        }
    }

    /// The prediction key for what this frame does to an actor. It stays with its own actor.
    #[inline]
    pub fn key_for(&self, actor: ActorId) -> Option<PredictionKey> {
        self.key.filter(|_| actor == self.holder)
    }

    /// Whom a prefix names.
    #[inline(always)]
    pub fn actor(&self, who: Who) -> Option<ActorId> {
        match who {
            Who::Holder => Some(self.holder),
            Who::Source => Some(self.source),
            Who::Target => self.first_target(),
            Who::Other => self.other,
            // Only the engine knows who summoned whom.
            Who::Owner | Who::Named(_) => None,
        }
    }

    /// What a function or one of the game's extensions sees of it.
    pub fn situation<'a>(&'a self, world: &'a dyn View) -> Situation<'a> {
        let someone = |actor| Some(actor).filter(|&actor| actor != ActorId::NOBODY);
        Situation {
            call: Call {
                world,
                holder: someone(self.holder),
                source: someone(self.source),
                target: self.first_target().and_then(someone),
                targets: &self.targets,
                level: self.level,
                amount: self.amount,
                context: &self.context,
            },

            other: self.other,
            named: &[],
            point: self.point,
            blocked: self.blocked,
            origin: someone(if self.in_ability {
                self.holder
            } else {
                self.source
            }),
            stacks: self.stacks,
            waited: self.waited,
            index: self.index,
            cause: self.cause,
            event_cause: self.event_cause,
        }
    }

    /// The actor that `target.` reads.
    pub fn first_target(&self) -> Option<ActorId> {
        self.target
            .or(self.targets.first().copied())
            .or((!self.in_ability).then_some(self.holder))
    }
}

impl Engine<'_> {
    /// Whom a prefix names in a frame.
    #[inline(always)]
    pub fn actor(&self, who: Who, frame: &Frame) -> Option<ActorId> {
        if who == Who::Owner {
            self.view().summoner(frame.holder)
        } else {
            frame.actor(who)
        }
    }

    /// The tick that the player was looking at as it aimed the frame's ability.
    pub fn seen_at(&self, frame: &Frame) -> Option<Tick> {
        self.store.activations[frame.activation?].state.seen_at
    }

    /// An instance's scope, with a fresh copy of its context.
    #[inline]
    pub fn instance_frame(&self, place: InstanceRef) -> Frame {
        let instance = &self.store.instances[place];
        let context = self.store.context_of(instance);
        Frame {
            source: instance.source,
            level: instance.level,
            stacks: instance.stacks,
            cause: Some(Cause::Effect(instance.effect)),
            point: context.point(),
            context,
            vars: instance.vars,
            key: instance.key,
            instance: Some(place),
            ..Frame::of(instance.holder)
        }
    }

    /// An activation's scope. The caller must [close](Engine::close) it.
    #[inline(always)]
    pub fn activation_frame(&mut self, place: ActivationRef) -> Frame {
        let mut targets = self.spare_list();
        let activation = &self.store.activations[place];
        let state = &activation.state;
        append_few(&mut targets, &state.targets);
        Frame {
            source: state.invoked_by.unwrap_or(activation.holder),
            other: state.other,
            targets,
            point: state.point,
            level: state.level,
            amount: state.amount,
            waited: state.waited,
            cause: Some(Cause::Ability(state.ability)),
            event_cause: state.cause,
            context: state.context.clone(),
            vars: activation.vars,
            lets: activation.vars,
            key: state.key,
            activation: Some(place),
            in_ability: true,
            ..Frame::of(activation.holder)
        }
    }

    #[inline]
    pub fn close(&mut self, frame: &mut Frame) {
        if frame.targets.capacity() > 0 {
            self.return_list(std::mem::take(&mut frame.targets));
        }
    }

    #[inline]
    pub fn set_targets(&mut self, frame: &mut Frame, targets: &[ActorId]) {
        if frame.targets.capacity() == 0 {
            frame.targets = self.spare_list();
        }
        frame.targets.clear();
        append_few(&mut frame.targets, targets);
    }
}

/// A list of targets mostly has one, which is not worth a call to copy.
#[inline(always)]
pub(crate) fn append_few(list: &mut Vec<ActorId>, actors: &[ActorId]) {
    match *actors {
        [] => {}
        [only] => list.push(only),
        _ => list.extend_from_slice(actors),
    }
}
