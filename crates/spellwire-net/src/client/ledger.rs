//! Which of its own actor's events the game has seen, so that it sees each once.

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};
use std::time::Duration;

use smallvec::SmallVec;
use spellwire::{AbilityId, ActorId, Event, EventKind, PredictionKey};

use super::outbox::Outbox;
use super::simulation::Simulation;
use crate::codec::Subject;
use crate::protocol::Beat;

/// The most events that wait for the server's word. Past it the oldest is forgotten.
const MAX_ENTRIES: usize = 4096;
/// How long an event that is no longer predicted is remembered, in case it is only delayed. One
/// without a key could be mistaken for a later one, so it goes soon.
const KEYED_PATIENCE: Duration = Duration::from_secs(60);
const KEYLESS_PATIENCE: Duration = Duration::from_secs(1);

/// The ability of each of one actor's casts.
pub(super) type Casts = SmallVec<[AbilityId; 2]>;

/// What makes two events the same one. The tick is no part of it, since a replay may move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Identity {
    key: Option<PredictionKey>,
    kind: Discriminant<EventKind>,
    subject: Subject,
    source: Option<ActorId>,
}

impl Identity {
    fn of(event: &Event) -> Option<Self> {
        let source = match &event.kind {
            EventKind::Applied { source, .. } => Some(*source),
            EventKind::Cue { context, .. } => context.instigator(),
            _ => None,
        };
        let subject = Subject::of(&event.kind)?;
        Some(Self {
            key: event.key,
            kind: discriminant(&event.kind),
            subject,
            source,
        })
    }

    fn activation(self) -> Option<AbilityId> {
        let Subject::Ability(ability) = self.subject else {
            return None;
        };
        (self.kind == discriminant(&EventKind::Activated { ability })).then_some(ability)
    }
}

/// An event that the game has seen and the server has not confirmed.
#[derive(Debug)]
struct Entry {
    identity: Identity,
    beat: Beat,
    /// Whether the present prediction still has it.
    predicted: bool,
}

#[derive(Debug, Default)]
pub(super) struct Ledger {
    entries: VecDeque<Entry>,
    /// The casts whose start the game has seen, and not their stop.
    casting: Casts,
}

impl Ledger {
    /// Takes an event of the predicting world. Kinds that do not travel are shown only the first
    /// time that their tick runs.
    pub fn predict(&mut self, event: Event, beat: Beat, replaying: bool, outbox: &mut Outbox) {
        let Some(identity) = Identity::of(&event) else {
            if !replaying && event.actor.is_some() {
                outbox.show(event);
            }
            return;
        };
        let entry = Entry {
            identity,
            beat,
            predicted: true,
        };
        let is_repeated = |seen: &&mut Entry| !seen.predicted && seen.identity == identity;
        if let Some(seen) = self.entries.iter_mut().find(is_repeated) {
            *seen = entry;
            return;
        }
        if self.entries.len() == MAX_ENTRIES {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
        self.show(event, outbox);
    }

    /// Takes an event of the server's, and shows it unless it was predicted or is `stale`.
    pub fn confirm(&mut self, event: Event, stale: bool, outbox: &mut Outbox) {
        let identity = Identity::of(&event);
        let seen = self
            .entries
            .iter()
            .position(|seen| Some(seen.identity) == identity);
        if seen.and_then(|seen| self.entries.remove(seen)).is_none() && !stale {
            self.show(event, outbox);
        }
    }

    pub fn begin_replay(&mut self) {
        for entry in &mut self.entries {
            entry.predicted = false;
        }
    }

    /// Takes back each activation that the server, having come that far, did not make.
    pub fn end_replay(&mut self, simulation: &Simulation, outbox: &mut Outbox) {
        let confirmed = simulation.confirmed_at;
        self.entries.retain(|entry| {
            let key = entry.identity.key;
            let decided = key.map_or(entry.beat <= confirmed, |key| {
                key.get() <= simulation.commands_run
            });
            if entry.predicted || !decided {
                return true;
            }
            if let Some(ability) = entry.identity.activation() {
                let corrected = EventKind::Corrected { ability };
                outbox.show(Event::new(Some(simulation.actor), key, corrected));
                return false;
            }
            let patience = key.map_or(KEYLESS_PATIENCE, |_| KEYED_PATIENCE);
            confirmed - entry.beat < simulation.timeline.beats(patience)
        });
    }

    /// Stops every cast that the game has seen start and that is not among those `running`.
    pub fn stop_casts(&mut self, actor: ActorId, mut running: Casts, outbox: &mut Outbox) {
        self.casting.retain(|&mut ability| {
            let runs = take(&mut running, ability);
            if !runs {
                outbox.show_cast_stopped(actor, ability);
            }
            runs
        });
    }

    pub fn is_casting(&self) -> bool {
        !self.casting.is_empty()
    }

    fn show(&mut self, event: Event, outbox: &mut Outbox) {
        match event.kind {
            EventKind::CastStarted { ability, .. } => self.casting.push(ability),
            EventKind::CastStopped { ability } if !take(&mut self.casting, ability) => return,
            _ => {}
        }
        outbox.show(event);
    }
}

/// Removes one `ability` from the list, and says whether there was one.
pub(super) fn take(abilities: &mut Casts, ability: AbilityId) -> bool {
    abilities
        .iter()
        .position(|&listed| listed == ability)
        .map(|at| abilities.remove(at))
        .is_some()
}
