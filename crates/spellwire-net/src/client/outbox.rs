//! The events that wait for the game.

use std::collections::VecDeque;

use spellwire::internals::state::Note;
use spellwire::{AbilityId, ActorId, Event, EventKind, Report};

use super::ClientEvent;
use super::space::shots::Shots;
use crate::protocol::field::{self, Field};

#[derive(Debug)]
pub(super) struct Outbox {
    events: VecDeque<ClientEvent>,
    report: Report,
    corrections: u64,
    pub shots: Shots,
}

impl Outbox {
    pub fn new(report: Report) -> Self {
        Self {
            events: VecDeque::new(),
            report,
            corrections: 0,
            shots: Shots::default(),
        }
    }

    pub fn pop(&mut self) -> Option<ClientEvent> {
        self.events.pop_front()
    }

    pub fn wants_targets(&self) -> bool {
        self.report == self.report.with_targets()
    }

    pub fn corrections(&self) -> u64 {
        self.corrections
    }

    pub fn push(&mut self, event: ClientEvent) {
        self.events.push_back(event);
    }

    pub fn show(&mut self, event: Event) {
        self.corrections += u64::from(matches!(event.kind, EventKind::Corrected { .. }));
        self.push(ClientEvent::World(event));
    }

    pub fn show_on(&mut self, actor: ActorId, kind: EventKind) {
        self.show(Event::new(Some(actor), None, kind));
    }

    pub fn show_cast_stopped(&mut self, actor: ActorId, ability: AbilityId, finished: bool) {
        let stopped = Event::new(Some(actor), None, EventKind::CastStopped { ability });
        self.show(Note::of_cast(finished).on(stopped));
    }

    pub fn show_change(&mut self, actor: ActorId, field: Field, previous: f64, value: f64) {
        let changes = self.report == self.report.with_changes();
        field.announce(previous, value, changes, |kind| self.show_on(actor, kind));
    }

    pub fn show_changes(&mut self, actor: ActorId, old: &[(Field, f64)], new: &[(Field, f64)]) {
        field::compare(old, new, |field, previous, value| {
            self.show_change(actor, field, previous, value)
        });
    }

    /// Ends the looping cues of an actor that is no longer followed.
    pub fn end_cues(&mut self, actor: ActorId, fields: impl Iterator<Item = (Field, f64)>) {
        for (field, count) in fields.filter(|(field, _)| matches!(field, Field::Cue(_))) {
            self.show_change(actor, field, count, 0.0);
        }
    }
}
