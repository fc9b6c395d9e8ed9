//! Counts events for `count` checks.

use std::collections::BTreeMap;

use spellwire::{ActorId, Event, EventSubject, EventType};

/// All that a check can ask about an event. As a filter, an absent part matches anything.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    pub event: EventType,
    pub name: Option<EventSubject>,
    pub on: Option<ActorId>,
    pub reason: Option<&'static str>,
}

/// How many events each filter has matched, so that a check costs one look-up.
#[derive(Default)]
pub(super) struct EventCounts(BTreeMap<Mark, u64>);

impl EventCounts {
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
            event: EventType::Error,
            name: None,
            on,
            reason: None,
        }
    }

    /// Absent for an event that scenarios cannot count.
    pub fn of(event: &Event) -> Option<Self> {
        let kind = &event.kind;
        kind.event_type().is_counted().then(|| Self {
            event: kind.event_type(),
            name: kind.subject(),
            on: event.actor,
            reason: event.reason_name(),
        })
    }
}
