//! Which of its own actor's events the game has seen, so that it sees each once.

use std::collections::VecDeque;
use std::time::Duration;

use smallvec::SmallVec;
use spellwire::{
    AbilityId, ActorId, Audience, Event, EventKind, EventSubject, EventType, PredictionKey, ShotId,
    TagId, World,
};

use super::simulation::{RaisedBy, Simulation};
use super::trades::Trades;
use crate::client::ongoing::{Casts, take};
use crate::client::outbox::Outbox;
use crate::protocol::Beat;
use crate::protocol::codec;

/// The most events that wait for the server's word. Past it the oldest is forgotten.
const MAX_ENTRIES: usize = 4096;
/// How long an event that is no longer predicted is remembered, in case it is only delayed. One
/// without a key could be mistaken for a later one, so it goes soon.
const KEYED_PATIENCE: Duration = Duration::from_secs(60);
const KEYLESS_PATIENCE: Duration = Duration::from_secs(1);

/// What makes two events the same one. The tick is no part of it, since a replay may move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Identity {
    key: Option<PredictionKey>,
    kind: EventType,
    subject: Option<EventSubject>,
    source: Option<ActorId>,
}

impl Identity {
    /// There is none for a type of event that the server never confirms.
    fn of(event: &Event) -> Option<Self> {
        let kind = event.kind.event_type();
        codec::event::is_for(Audience::Owner, kind).then(|| Self {
            key: event.key,
            kind,
            subject: event.kind.subject(),
            source: codec::event::source_of(&event.kind).or(event.source()),
        })
    }

    fn activation(self) -> Option<AbilityId> {
        let Some(EventSubject::Ability(ability)) = self.subject else {
            return None;
        };
        (self.kind == EventType::Activated).then_some(ability)
    }
}

/// An event that the game has seen and the server has not confirmed.
#[derive(Debug)]
struct Unconfirmed {
    identity: Identity,
    beat: Beat,
    /// Whether the present prediction still has it.
    predicted: bool,
    raised_by: RaisedBy,
    /// For a launch, the id under which the game knows its shot.
    shot: Option<ShotId>,
}

impl Unconfirmed {
    /// Whether an effect's timer raised both events on the same beat. Whoever refreshes an effect
    /// gives it their own key and source, and its next tick is still the same tick.
    fn is_same_tick(&self, identity: Identity, beat: Beat) -> bool {
        (self.raised_by, self.beat) == (RaisedBy::Timer, beat)
            && (self.identity.kind, self.identity.subject) == (identity.kind, identity.subject)
            && !matches!(identity.subject, Some(EventSubject::Ability(_)))
    }
}

/// Whether a beat runs for the first time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::client) enum Pass {
    First,
    Replay,
}

#[derive(Debug, Default)]
pub(in crate::client) struct Ledger {
    entries: VecDeque<Unconfirmed>,
    /// The casts whose start the game has seen, and not their stop.
    casting: Casts,
    /// The looping cues that the game has seen added, and not removed.
    looping: SmallVec<[TagId; 8]>,
    trades: Trades,
    /// The activations whose target data the prediction took on trust.
    trusted: Vec<(Option<PredictionKey>, AbilityId)>,
}

impl Ledger {
    /// Takes an event of the predicting world. Kinds that do not travel are shown only the first
    /// time that their tick runs.
    pub fn predict(
        &mut self,
        mut event: Event,
        (beat, raised_by): (Beat, RaisedBy),
        pass: Pass,
        outbox: &mut Outbox,
    ) {
        self.rekey(&mut event, beat, |seen| !seen.predicted);
        if let EventKind::Targeted { ability, .. } = event.kind {
            if !self.trusted.contains(&(event.key, ability)) {
                self.trusted.push((event.key, ability));
            }
            if !outbox.wants_targets() {
                return;
            }
        }
        let Some(identity) = Identity::of(&event) else {
            if pass == Pass::First && event.actor.is_some() {
                outbox.show(event);
            }
            return;
        };
        let timer = (raised_by == RaisedBy::Timer).then_some(beat);
        let seen = self.find(identity, timer, |seen| !seen.predicted);
        let entry = Unconfirmed {
            identity,
            beat,
            predicted: true,
            raised_by,
            shot: match seen {
                Some(seen) => self.entries[seen].shot,
                None => outbox.shots.launch(&mut event, beat, true),
            },
        };
        match seen {
            Some(seen) => self.entries[seen] = entry,
            None => {
                if self.entries.len() == MAX_ENTRIES {
                    self.entries.pop_front();
                }
                self.entries.push_back(entry);
            }
        }
        // Between replays, the looping cues that the game shows follow the predicted state.
        let is_looping = matches!(
            event.kind,
            EventKind::CueAdded { .. } | EventKind::CueRemoved { .. }
        );
        if seen.is_none() || is_looping && pass == Pass::First {
            self.show(event, outbox);
        }
    }

    /// Takes an event that the server had on `beat`, and shows it unless it was predicted or is
    /// `stale`.
    pub fn confirm(&mut self, mut event: Event, beat: Beat, stale: bool, outbox: &mut Outbox) {
        self.rekey(&mut event, beat, |_| true);
        let seen = Identity::of(&event).and_then(|it| self.find(it, Some(beat), |_| true));
        if let Some(entry) = seen.and_then(|seen| self.entries.remove(seen)) {
            entry.shot.inspect(|&it| outbox.shots.confirm(&event, it));
            return;
        } else if stale || !outbox.shots.stop(&mut event) {
            return;
        }
        outbox.shots.launch(&mut event, beat, false);
        let correction = self.correction_for(&event);
        self.show(event, outbox);
        correction.into_iter().for_each(|event| outbox.show(event));
    }

    /// Gives an event the key under which the game knows its press. See [`Trades`].
    fn rekey(&mut self, event: &mut Event, beat: Beat, is_free: impl Fn(&Unconfirmed) -> bool) {
        event.key = event.key.map(|key| self.trades.shown(key));
        let (EventKind::Activated { ability }, Some(fired)) = (&event.kind, event.key) else {
            return;
        };
        let subject = Some(EventSubject::Ability(*ability));
        let seen = |kind, until| {
            let free = self.entries.iter().filter(|it| is_free(it));
            free.filter(move |it| {
                it.beat <= until && (it.identity.kind, it.identity.subject) == (kind, subject)
            })
            .filter_map(|it| it.identity.key)
        };
        let has_ended = |key: &PredictionKey| seen(EventType::Ended, beat).any(|it| it == *key);
        // A press that fires on the beat of its refusal was not late: it was only mispredicted.
        if seen(EventType::Rejected, beat - 1).any(|key| key == fired)
            && !self
                .entries
                .iter()
                .any(|it| Some(it.identity) == Identity::of(event))
            && let Some(shown) = seen(EventType::Activated, beat).find(has_ended)
        {
            self.trades.add([fired, shown]);
            event.key = Some(shown);
        }
    }

    /// The entry for an event: one with its identity, or else the same tick of an effect.
    fn find(
        &self,
        identity: Identity,
        beat: Option<Beat>,
        is_free: impl Fn(&Unconfirmed) -> bool,
    ) -> Option<usize> {
        let mut entries = self.entries.iter();
        let exact = entries
            .clone()
            .position(|it| is_free(it) && it.identity == identity);
        exact.or_else(|| {
            let beat = beat?;
            entries.position(|it| is_free(it) && it.is_same_tick(identity, beat))
        })
    }

    /// Takes back an activation that the server cancelled unforeseen, if the prediction had taken
    /// it past a check of its target data, or to its end.
    fn correction_for(&mut self, event: &Event) -> Option<Event> {
        let EventKind::Cancelled { ability } = event.kind else {
            return None;
        };
        let ended = Identity::of(&Event::new(None, event.key, EventKind::Ended { ability }))?;
        let has_ended = self
            .find(ended, None, |_| true)
            .and_then(|at| self.entries.remove(at));
        let trusted = self
            .trusted
            .iter()
            .position(|&it| it == (event.key, ability));
        let trusted = trusted.map(|at| self.trusted.swap_remove(at));
        (has_ended.is_some() || trusted.is_some())
            .then(|| Event::new(event.actor, event.key, EventKind::Corrected { ability }))
    }

    pub fn begin_replay(&mut self) {
        self.trusted.clear();
        for entry in &mut self.entries {
            entry.predicted = false;
        }
    }

    /// Takes back each activation and shot that the server, having come that far, did not make.
    pub fn end_replay(&mut self, simulation: &Simulation, outbox: &mut Outbox) {
        let confirmed = simulation.confirmed_at;
        self.entries.retain(|entry| {
            let key = entry.identity.key;
            let decided = key.map_or(entry.beat <= confirmed, |key| {
                self.trades.actual(key).get() <= simulation.commands_confirmed
            });
            if entry.predicted || !decided {
                return true;
            }
            if let Some(ability) = entry.identity.activation() {
                let corrected = EventKind::Corrected { ability };
                outbox.show(Event::new(Some(simulation.actor), key, corrected));
                return false;
            }
            if let Some(shot) = entry.shot.filter(|_| entry.beat <= confirmed) {
                outbox.withdraw_shot(simulation.actor, shot);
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
                outbox.show_cast_stopped(actor, ability, false);
            }
            runs
        });
    }

    /// Shows the start of every cast that an actor came with.
    pub fn start_casts(&mut self, world: &World, actor: ActorId, outbox: &mut Outbox) {
        let mut shown = self.casting.clone();
        for cast in world
            .casts(actor)
            .filter(|it| !take(&mut shown, it.ability))
        {
            let (ability, time) = (cast.ability, cast.ends - cast.started);
            let started = EventKind::CastStarted { ability, time };
            self.show(Event::new(Some(actor), None, started), outbox);
        }
    }

    /// Removes and adds looping cues, until the game shows just those that are `playing`.
    pub fn match_cues(
        &mut self,
        actor: ActorId,
        playing: impl Iterator<Item = TagId>,
        outbox: &mut Outbox,
    ) {
        let mut missing: SmallVec<[TagId; 8]> = playing.collect();
        self.looping.retain(|&mut cue| {
            let plays = take(&mut missing, cue);
            if !plays {
                outbox.show_on(actor, EventKind::CueRemoved { cue });
            }
            plays
        });
        for cue in missing {
            self.looping.push(cue);
            outbox.show_on(actor, EventKind::CueAdded { cue });
        }
    }

    fn show(&mut self, event: Event, outbox: &mut Outbox) {
        match event.kind {
            EventKind::CastStarted { ability, .. } => self.casting.push(ability),
            EventKind::CastStopped { ability } if !take(&mut self.casting, ability) => return,
            EventKind::CueAdded { cue } => self.looping.push(cue),
            EventKind::CueRemoved { cue } if !take(&mut self.looping, cue) => return,
            _ => {}
        }
        outbox.show(event);
    }
}
