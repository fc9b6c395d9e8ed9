//! The types that an event's fields can have, and what can be asked of any event through them.

use super::{Emitted, EventKind, Fault, FaultKind, Refusal, Rejection};
use crate::{
    AbilityId, ActorId, AttributeId, Context, EffectId, PhaseId, TagId, Target, TaskId, Time,
};

use crate::{ArchetypeId, Shot, ShotId, Vec3};

/// The type of a field of an event.
pub(super) trait Field {
    fn blank() -> Self;
    fn detail(&self) -> Detail<'_>;
    fn detail_mut(&mut self) -> DetailMut<'_>;
    /// Whether dropping it may free anything.
    fn owns_memory(&self) -> bool;
}

macro_rules! details {
    ($($(#[$doc:meta])* $variant:ident($type:ty $(as $shown:ty)?) = $blank:expr $(, owns: $owns:expr)?;)*) => {
        /// The value of one field of an event. See [`EventKind::for_each_detail`].
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Detail<'a> {
            $($(#[$doc])* $variant(&'a details!(@first $($shown,)? $type)),)*
        }

        /// A field of an event, for a codec to read into or write out.
        #[derive(Debug)]
        pub enum DetailMut<'a> {
            $($(#[$doc])* $variant(&'a mut $type),)*
        }

        $(impl Field for $type {
            fn blank() -> Self {
                $blank
            }

            #[inline]
            fn detail(&self) -> Detail<'_> {
                Detail::$variant(self)
            }

            #[inline]
            fn detail_mut(&mut self) -> DetailMut<'_> {
                DetailMut::$variant(self)
            }

            #[inline(always)]
            fn owns_memory(&self) -> bool {
                false $(|| ($owns)(self))?
            }
        })*
    };
    (@first $type:ty $(, $other:ty)?) => { $type };
}

details! {
    /// An effect.
    Effect(EffectId) = EffectId(0);
    /// An ability.
    Ability(AbilityId) = AbilityId(0);
    /// A tag or a cue.
    Tag(TagId) = TagId(0);
    /// An attribute.
    Attribute(AttributeId) = AttributeId(0);
    /// A phase.
    Phase(PhaseId) = PhaseId(0);
    /// An archetype.
    Archetype(ArchetypeId) = ArchetypeId(0);
    /// A position.
    Position(Vec3) = Vec3::ZERO;
    /// One of an actor's shots.
    ShotId(ShotId) = ShotId(0);
    /// A shot's flight.
    Shot(Box<Shot> as Shot) = Box::new(Shot::BLANK), owns: |_| true;
    /// A phase's task.
    Task(TaskId) = TaskId(0);
    /// An actor.
    Actor(ActorId) = ActorId::NOBODY;
    /// Why an effect was refused.
    Refusal(Refusal) = Refusal::Blocked;
    /// Why an activation was refused.
    Rejection(Rejection) = Rejection::NotGranted;
    /// A length of time.
    Time(Time) = Time::ZERO;
    /// A value or an amount.
    Number(f64) = 0.0;
    /// A count.
    Count(u32) = 0;
    /// Who and what is behind it.
    Context(Context) = Context::new(), owns: |context: &Context| context.rare.is_some();
    /// Target data.
    Target(Box<Target> as Target) = Box::default(), owns: |_| true;
    /// Words for a person.
    Text(Box<str> as str) = Box::default(), owns: |_| true;
    /// What went wrong.
    Fault(Box<Fault> as Fault) = Box::new(Fault {
        kind: FaultKind::BadValue,
        message: String::new(),
    }), owns: |_| true;
    /// What the game is to carry.
    Emitted(Box<Emitted> as Emitted) = Box::new(Emitted {
        kind: "".into(),
        effect: EffectId(0).into(),
        target: None,
        point: None,
        speed: None,
    }), owns: |_| true;
}

/// The thing in the rules that an event is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EventSubject {
    /// An effect.
    Effect(EffectId),
    /// An ability.
    Ability(AbilityId),
    /// A tag or a cue.
    Tag(TagId),
    /// An attribute.
    Attribute(AttributeId),
    /// A phase.
    Phase(PhaseId),
    /// An archetype.
    Archetype(ArchetypeId),
}

impl Detail<'_> {
    #[inline]
    fn subject(self) -> Option<EventSubject> {
        match self {
            Self::Effect(&effect) => Some(EventSubject::Effect(effect)),
            Self::Ability(&ability) => Some(EventSubject::Ability(ability)),
            Self::Tag(&tag) => Some(EventSubject::Tag(tag)),
            Self::Attribute(&attribute) => Some(EventSubject::Attribute(attribute)),
            Self::Phase(&phase) => Some(EventSubject::Phase(phase)),
            Self::Archetype(&archetype) => Some(EventSubject::Archetype(archetype)),
            Self::Position(_)
            | Self::ShotId(_)
            | Self::Shot(_)
            | Self::Task(_)
            | Self::Actor(_)
            | Self::Refusal(_)
            | Self::Rejection(_)
            | Self::Time(_)
            | Self::Number(_)
            | Self::Count(_)
            | Self::Context(_)
            | Self::Target(_)
            | Self::Text(_)
            | Self::Fault(_)
            | Self::Emitted(_) => None,
        }
    }
}

impl EventKind {
    /// What it is about: the first of its fields that names something in the rules.
    #[inline]
    pub fn subject(&self) -> Option<EventSubject> {
        self.find_detail(Detail::subject)
    }

    #[inline]
    fn find_detail<'a, T>(&'a self, pick: impl Fn(Detail<'a>) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.for_each_detail(|_, detail| found = found.take().or_else(|| pick(detail)));
        found
    }
}
