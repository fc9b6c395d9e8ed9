//! Events as lines of a log.

use std::fmt::{self, Display};
use std::str::EscapeDebug;

use super::Event;
use crate::{ActorId, Context, FieldId, Named, Rules, Target, Why};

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
            let line = Line {
                rules,
                name: &name,
                actor: self.actor,
                why: self.why(),
            };
            self.kind.write(&line, f)
        })
    }
}

/// The words that the table of events builds its lines from.
pub(super) struct Line<'a, N> {
    rules: &'a Rules,
    name: &'a dyn Fn(ActorId) -> N,
    actor: Option<ActorId>,
    why: Option<Why>,
}

impl<N: Display> Line<'_, N> {
    pub fn of(&self, &id: &impl Named) -> EscapeDebug<'_> {
        self.rules.name(id).escape_debug()
    }

    pub fn by(&self, source: Option<ActorId>) -> impl Display {
        fmt::from_fn(move |f| {
            match source.filter(|&it| source != self.actor && it != ActorId::NOBODY) {
                Some(source) => write!(f, " by {}", (self.name)(source)),
                None => Ok(()),
            }
        })
    }

    pub fn behind(&self, context: &Context) -> impl Display {
        fmt::from_fn(move |f| {
            self.by(context.instigator).fmt(f)?;
            let mut flags = self
                .rules
                .all::<FieldId>()
                .filter(|&field| context.flag(self.rules, field));
            flags.try_for_each(|flag| write!(f, " ({})", self.of(&flag)))
        })
    }

    pub fn why(&self) -> impl Display {
        fmt::from_fn(|f| {
            self.why
                .map_or(Ok(()), |why| write!(f, " ({})", why.name()))
        })
    }

    pub fn amount(&self, value: f64) -> impl Display {
        fmt::from_fn(move |f| {
            if value == 0.0 {
                Ok(())
            } else {
                write!(f, " {value}")
            }
        })
    }

    pub fn aim(&self, target: &Target) -> impl Display {
        fmt::from_fn(move |f| {
            let mut actors = target.actors.iter();
            actors.try_for_each(|&actor| write!(f, " {}", (self.name)(actor)))?;
            (target.point).map_or(Ok(()), |it| write!(f, " at ({}, {}, {})", it.x, it.y, it.z))
        })
    }
}
