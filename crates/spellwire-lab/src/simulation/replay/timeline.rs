//! The stretches of a fight during which something ran on an actor.

use spellwire::Time;

use super::Replay;

/// A stretch of one fight.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The actor's position among [`Summary::actors`](crate::simulation::Summary::actors).
    pub actor: usize,
    /// What went on.
    pub kind: SpanKind,
    /// The name of the ability, effect or resource.
    pub name: String,
    /// When it began.
    pub start: Time,
    /// When it ended. For an ability that takes no time, this is its start.
    pub end: Time,
}

/// What went on during a [`Span`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SpanKind {
    /// An ability ran.
    Ability,
    /// The actor held a lasting effect.
    Effect,
    /// The actor stood idle for lack of a resource.
    Starved,
}

#[derive(Default)]
pub(super) struct Timeline {
    pub spans: Vec<Span>,
    /// The positions of the spans that have not ended.
    open: Vec<usize>,
}

impl Timeline {
    /// Says whether something is going on from `now`.
    pub fn set(&mut self, actor: usize, kind: SpanKind, name: &str, is_on: bool, now: Time) {
        let is_it = |span: &Span| (span.actor, span.kind) == (actor, kind) && span.name == name;
        if !is_on {
            self.close(now, is_it);
        } else if self.spans.len() < Replay::MAX_LINES
            && !self.open.iter().any(|&place| is_it(&self.spans[place]))
        {
            self.open.push(self.spans.len());
            self.spans.push(Span {
                actor,
                kind,
                name: name.to_owned(),
                start: now,
                end: now,
            });
        }
    }

    pub fn close(&mut self, now: Time, picks: impl Fn(&Span) -> bool) {
        self.open.retain(|&place| {
            let span = &mut self.spans[place];
            span.end = now;
            !picks(span)
        });
    }
}
