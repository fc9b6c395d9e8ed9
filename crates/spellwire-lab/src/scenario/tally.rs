//! Counts events for `count` checks.

use std::collections::BTreeMap;

use spellwire::trial::Subject;
use spellwire::{ActorId, Event, EventKind};

/// All that a check can ask about an event. As a filter, an absent part matches anything.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    pub event: &'static str,
    pub name: Option<Subject>,
    pub on: Option<ActorId>,
    pub reason: Option<&'static str>,
}

/// How many events each filter has matched, so that a check costs one look-up.
#[derive(Default)]
pub(super) struct Tally(BTreeMap<Mark, u64>);

impl Tally {
    pub fn add(&mut self, mark: Mark) {
        for name in with_and_without(mark.name) {
            for on in with_and_without(mark.on) {
                for reason in with_and_without(mark.reason) {
                    let filter = Mark {
                        name,
                        on,
                        reason,
                        ..mark
                    };
                    *self.0.entry(filter).or_default() += 1;
                }
            }
        }
    }

    pub fn count(&self, filter: Mark) -> u64 {
        self.0.get(&filter).copied().unwrap_or(0)
    }
}

fn with_and_without<T>(part: Option<T>) -> impl Iterator<Item = Option<T>> {
    part.map(Some).into_iter().chain([None])
}

impl Mark {
    pub fn error(on: Option<ActorId>) -> Self {
        Self {
            event: "error",
            name: None,
            on,
            reason: None,
        }
    }

    /// Absent for an event that scenarios cannot count.
    pub fn of(event: &Event) -> Option<Self> {
        use Subject::{Ability, Cue, Effect, Phase};
        let (word, name, reason) = match event.kind {
            EventKind::Applied { effect, .. } => ("applied", Effect(effect), None),
            EventKind::Refused { effect, reason, .. } => {
                ("refused", Effect(effect), Some(reason.name()))
            }
            EventKind::Executed { effect, .. } => ("executed", Effect(effect), None),
            EventKind::Expired { effect, .. } => ("expired", Effect(effect), None),
            EventKind::Removed { effect, .. } => ("removed", Effect(effect), None),
            EventKind::Activated { ability, .. } => ("activated", Ability(ability), None),
            EventKind::Rejected {
                ability, reason, ..
            } => ("rejected", Ability(ability), Some(reason.name())),
            EventKind::Committed { ability, .. } => ("committed", Ability(ability), None),
            EventKind::Ended { ability, .. } => ("ended", Ability(ability), None),
            EventKind::Cancelled { ability, .. } => ("cancelled", Ability(ability), None),
            EventKind::CastStarted { ability, .. } => ("cast_started", Ability(ability), None),
            EventKind::CastStopped { ability, .. } => ("cast_stopped", Ability(ability), None),
            EventKind::Corrected { ability, .. } => ("corrected", Ability(ability), None),
            EventKind::Cue { cue, .. } => ("cue", Cue(cue), None),
            EventKind::CueAdded { cue, .. } => ("cue_added", Cue(cue), None),
            EventKind::CueRemoved { cue, .. } => ("cue_removed", Cue(cue), None),
            EventKind::Phase { phase, .. } => ("phase", Phase(phase), None),
            EventKind::Error(_) => return Some(Self::error(event.actor)),
            _ => return None,
        };
        Some(Self {
            event: word,
            name: Some(name),
            on: event.actor,
            reason,
        })
    }
}
