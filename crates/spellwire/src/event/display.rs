//! Events as lines of a log.

use std::fmt::{self, Display, Formatter};

use super::{Event, EventKind};
use crate::{ActorId, Context, FieldId, Named, Rules};

impl Event {
    /// The event as one line of text, with names from the rules.
    pub fn display<'a>(&'a self, rules: &'a Rules) -> impl Display + 'a {
        self.display_with(rules, |actor| actor)
    }

    /// As [`Event::display`], with the game's names for actors in place of their ids.
    pub fn display_with<'a, N: Display>(
        &'a self,
        rules: &'a Rules,
        name: impl Fn(ActorId) -> N + 'a,
    ) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            if let Some(actor) = self.actor {
                write!(f, "{}: ", name(actor))?;
            }
            Line {
                rules,
                name: &name,
                actor: self.actor,
            }
            .write(&self.kind, f)
        })
    }
}

struct Line<'a, N> {
    rules: &'a Rules,
    name: &'a dyn Fn(ActorId) -> N,
    actor: Option<ActorId>,
}

impl<N: Display> Line<'_, N> {
    fn of(&self, id: impl Named) -> impl Display {
        self.rules.name(id).escape_debug()
    }

    fn by(&self, source: Option<ActorId>) -> impl Display {
        fmt::from_fn(move |f| match source.filter(|_| source != self.actor) {
            Some(source) => write!(f, " by {}", (self.name)(source)),
            None => Ok(()),
        })
    }

    fn behind(&self, context: &Context) -> impl Display {
        fmt::from_fn(move |f| {
            self.by(context.instigator).fmt(f)?;
            let mut flags = self
                .rules
                .all::<FieldId>()
                .filter(|&field| context.flag(self.rules, field));
            flags.try_for_each(|flag| write!(f, " ({})", self.of(flag)))
        })
    }

    fn write(&self, kind: &EventKind, f: &mut Formatter<'_>) -> fmt::Result {
        use EventKind::*;
        match kind {
            Applied { effect, source } => {
                write!(f, "{} applied{}", self.of(*effect), self.by(Some(*source)))
            }
            Refused { effect, reason } => {
                write!(f, "{} refused ({})", self.of(*effect), reason.name())
            }
            Executed { effect } => write!(f, "{} executed", self.of(*effect)),
            Expired { effect } => write!(f, "{} expired", self.of(*effect)),
            Removed { effect } => write!(f, "{} removed", self.of(*effect)),
            Activated { ability } => write!(f, "{} activated", self.of(*ability)),
            Rejected { ability, reason } => {
                write!(f, "{} rejected ({})", self.of(*ability), reason.name())
            }
            Committed { ability } => write!(f, "{} committed", self.of(*ability)),
            Ended { ability } => write!(f, "{} ended", self.of(*ability)),
            Cancelled { ability } => write!(f, "{} cancelled", self.of(*ability)),
            CastStarted { ability, time } => {
                write!(f, "{} cast started ({time})", self.of(*ability))
            }
            CastStopped { ability } => write!(f, "{} cast stopped", self.of(*ability)),
            Cue {
                cue,
                value,
                context,
            } if *value == 0.0 => write!(f, "cue {}{}", self.of(*cue), self.behind(context)),
            Cue {
                cue,
                value,
                context,
            } => write!(f, "cue {} {value}{}", self.of(*cue), self.behind(context)),
            CueAdded { cue } => write!(f, "cue {} added", self.of(*cue)),
            CueRemoved { cue } => write!(f, "cue {} removed", self.of(*cue)),
            Phase { phase } => write!(f, "phase {}", self.of(*phase)),
            Corrected { ability } => write!(f, "{} taken back", self.of(*ability)),
            Error(fault) => write!(f, "error: {fault}"),
            TaskTimedOut { task } => write!(f, "task {} timed out", task.0),
            Emitted(it) => write!(
                f,
                "{} emitted, with {}",
                it.kind.escape_debug(),
                self.of(it.effect.effect)
            ),
            Targeted { ability, target } => {
                write!(f, "{} targeted", self.of(*ability))?;
                target
                    .actors
                    .iter()
                    .try_for_each(|&actor| write!(f, " {}", (self.name)(actor)))?;
                target
                    .point
                    .map_or(Ok(()), |it| write!(f, " at ({}, {}, {})", it.x, it.y, it.z))
            }
            AttributeChanged {
                attribute,
                previous,
                value,
            } => write!(f, "{} {previous} -> {value}", self.of(*attribute)),
            TagChanged { tag, count } => write!(f, "count({}) = {count}", self.of(*tag)),
            StacksChanged { effect, stacks } => {
                write!(f, "{} has {stacks} stacks", self.of(*effect))
            }
            Modified {
                attribute,
                change,
                context,
            } => write!(
                f,
                "{} {change:+}{}",
                self.of(*attribute),
                self.behind(context)
            ),
            Explained { text } => write!(f, "because {text}"),
        }
    }
}
