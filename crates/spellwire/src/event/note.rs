//! What an event says beyond its kind.

use super::{Event, EventKind, Why};
use crate::id::{Age, Hint};
use crate::{ActorId, EffectHandle, Rules};

/// It has two variants, so that it takes 12 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// On an event of an effect.
    Effect {
        /// Who applied it.
        source: ActorId,
        /// Its instance's age, or 0 if there is no instance.
        age: Age,
    },
    /// Why an ability was refused or cancelled, or that a cast was broken off.
    Why(Option<Why>),
}

impl Note {
    /// What most events have.
    pub const NONE: Self = Self::Why(None);

    /// That of an effect without an instance.
    pub const fn from_source(source: ActorId) -> Self {
        Self::Effect {
            source,
            age: Age(0),
        }
    }

    /// That of a `CastStopped` event.
    pub fn of_cast(finished: bool) -> Self {
        Self::Why((!finished).then_some(Why::Interrupted))
    }

    /// An event's.
    pub fn of(event: &Event) -> Self {
        event.note
    }

    /// Puts it on an event.
    pub fn on(self, event: Event) -> Event {
        Event {
            note: self,
            ..event
        }
    }

    /// An event's, as its actor's player may know it. A target that the player did not choose,
    /// such as the sender of a trigger, may be hidden.
    pub fn for_owner(event: &Event, rules: &Rules) -> Self {
        let (EventKind::Rejected { ability, .. } | EventKind::Cancelled { ability }) = event.kind
        else {
            return event.note;
        };
        let is_chosen =
            event.key.is_some() && rules.defs().abilities[ability.index()].trigger.is_none();
        Self::Why(
            event
                .why()
                .map(|why| if is_chosen { why } else { why.without_target() }),
        )
    }
}

impl From<Why> for Note {
    fn from(why: Why) -> Self {
        Self::Why(Some(why))
    }
}

impl Event {
    /// Exactly why, on a `Rejected` or a `Cancelled` event.
    #[inline]
    pub fn why(&self) -> Option<Why> {
        match self.note {
            Note::Why(why) => why.filter(|_| self.cast_finished().is_none()),
            Note::Effect { .. } => None,
        }
    }

    /// On a `CastStopped` event, whether the cast ran its whole time.
    #[inline]
    pub fn cast_finished(&self) -> Option<bool> {
        matches!(self.kind, EventKind::CastStopped { .. }).then_some(self.note == Note::NONE)
    }

    /// Who applied the effect, on an `Applied`, `Refused`, `Executed`, `Expired` or `Removed`
    /// event. A client is not told of a source that is hidden from it.
    #[inline]
    pub fn source(&self) -> Option<ActorId> {
        match self.note {
            Note::Effect { source, .. } => Some(source).filter(|&it| it != ActorId::NOBODY),
            Note::Why(_) => None,
        }
    }

    /// The instance, on an `Applied`, `Executed`, `Expired` or `Removed` event of a lasting effect.
    #[inline]
    pub fn handle(&self) -> Option<EffectHandle> {
        match self.note {
            Note::Effect { age: Age(0), .. } | Note::Why(_) => None,
            Note::Effect { age, .. } => Some(EffectHandle {
                actor: self.actor?,
                age,
                place: Hint::default(),
            }),
        }
    }

    /// The name that a scenario gives its reason, if it has one.
    pub fn reason_name(&self) -> Option<&'static str> {
        if let EventKind::Refused { reason, .. } = self.kind {
            Some(reason.name())
        } else if let EventKind::Rejected { reason, .. } = self.kind {
            Some(reason.name())
        } else {
            self.why().map(Why::name)
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    #[cfg(target_pointer_width = "64")]
    fn an_event_stays_small() {
        assert_eq!(
            (size_of::<crate::Context>(), size_of::<crate::Event>()),
            (32, 72)
        );
    }
}
