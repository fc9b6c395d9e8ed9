//! The client's own actor: run ahead of the server, rolled back to its word, and replayed.

mod history;
mod ledger;
mod motion;
mod self_check;
pub(super) mod simulation;
mod trades;

use spellwire::internals::Replication;
use spellwire::internals::state::ActorState;
use spellwire::{Command, Event, EventKind, PhaseId, PredictionKey};
use spellwire_wire::WireError;

use self::history::History;
use self::ledger::{Ledger, Pass};
use self::self_check::SelfCheck;
use self::simulation::{RaisedBy, Simulation};
use super::ongoing::Casts;
use super::outbox::Outbox;
use super::space::{Easing, Moment};
use super::{ClientStats, CommandError};
use crate::ClientConfig;
use crate::limits::{MAX_CLOCK_LEAD, MAX_PENDING_COMMANDS};
use crate::protocol::field::{self, Field, Viewer};
use crate::protocol::progress::CommandProgress;
use crate::protocol::walk::Walk;
use crate::protocol::{Beat, OwnEvent, Owner, StampedCommand};

pub(super) struct Prediction {
    pub simulation: Simulation,
    pub history: History,
    ledger: Ledger,
    /// The server's latest state, which the next one is told against.
    pub confirmed: ActorState,
    confirmed_progress: CommandProgress,
    /// Whether that state has yet to be rolled back to.
    fresh: bool,
    /// Whether the game has been told of the fields that the actor came with.
    introduced: bool,
    /// The actor's fields before a rollback, and after it.
    before: Vec<(Field, f64)>,
    after: Vec<(Field, f64)>,
    check: Option<SelfCheck>,
    latest_walk: Option<Walk>,
    /// The number of the newest that has been in a packet.
    walks_sent: u64,
    easing: Easing,
}

impl Prediction {
    pub fn new(mut simulation: Simulation, config: &ClientConfig, confirmed: ActorState) -> Self {
        simulation.world.set_report(config.report.with_targets());
        simulation.world.track_changes(true);
        Self {
            confirmed_progress: simulation.progress.clone(),
            history: History::default(),
            simulation,
            ledger: Ledger::default(),
            confirmed,
            fresh: true,
            introduced: false,
            before: Vec::new(),
            after: Vec::new(),
            check: config.self_check.then(SelfCheck::default),
            latest_walk: None,
            walks_sent: 0,
            easing: Easing::default(),
        }
    }

    pub fn follow_phase(&mut self, phase: PhaseId) {
        self.simulation.world.follow_phase(phase);
        self.forget_checks();
    }

    /// What was predicted before something changed from outside says nothing about a replay.
    fn forget_checks(&mut self) {
        if let Some(check) = &mut self.check {
            check.forget();
        }
    }

    pub fn advance(&mut self, beat: Beat, outbox: &mut Outbox, stats: &mut ClientStats) {
        while self.simulation.beat < beat {
            self.finish_tick(outbox);
            if let Some(check) = &mut self.check {
                check.verify(&mut self.simulation, stats);
            }
            self.next_beat(Pass::First, outbox);
        }
    }

    pub fn finish_tick(&mut self, outbox: &mut Outbox) {
        self.simulation.finish_beat();
        self.show_events(RaisedBy::Timer, outbox);
    }

    pub fn command(
        &mut self,
        command: Command,
        outbox: &mut Outbox,
    ) -> Result<PredictionKey, CommandError> {
        let simulation = &mut self.simulation;
        let position = simulation.pending.len();
        let number = simulation
            .commands_confirmed
            .checked_add(1 + position as u32);
        let key = number
            .filter(|_| position < MAX_PENDING_COMMANDS)
            .and_then(PredictionKey::new);
        let key = key.ok_or(CommandError::TooManyPending)?;
        simulation.pending.push_back(StampedCommand {
            beat: simulation.beat,
            command,
        });
        simulation.run_due_commands();
        self.history.record(simulation);
        self.show_events(RaisedBy::Command, outbox);
        Ok(key)
    }

    /// Takes the server's word for the end of `beat`. [`Self::reconcile`] acts on it.
    pub fn confirm(
        &mut self,
        beat: Beat,
        stale: bool,
        owner: Owner,
        outbox: &mut Outbox,
        stats: &mut ClientStats,
    ) -> Result<(), WireError> {
        let simulation = &mut self.simulation;
        let run = owner
            .progress
            .commands_run
            .checked_sub(simulation.commands_confirmed);
        let run = run
            .filter(|&run| run as usize <= simulation.pending.len())
            .ok_or(WireError::Invalid("the server ran an unsent command"))?;
        simulation.pending.drain(..run as usize);
        if owner.progress.walks_run > self.walks_sent {
            return Err(WireError::Invalid("the server ran an unsent walk"));
        }
        (simulation.walks).retain(|walk| walk.number > owner.progress.walks_run);
        simulation.commands_confirmed = owner.progress.commands_run;
        simulation.confirmed_at = beat;
        self.confirm_events(beat, stale, owner.events, outbox);
        if let Some(check) = &self.check {
            check.compare(beat, &owner.state, stats);
        }
        self.confirmed = owner.state;
        self.confirmed_progress = owner.progress;
        self.fresh = true;
        Ok(())
    }

    /// Takes the events of a record of `beat`. If that is `stale`, no cue of it starts.
    pub fn confirm_events(
        &mut self,
        beat: Beat,
        stale: bool,
        events: Vec<OwnEvent>,
        outbox: &mut Outbox,
    ) {
        for OwnEvent {
            age,
            key,
            kind,
            note,
        } in events
        {
            let is_cue = matches!(kind, EventKind::Cue { .. } | EventKind::CueAdded { .. });
            let event = note.on(Event::new(Some(self.simulation.actor), key, kind));
            self.ledger
                .confirm(event, beat - Beat::from(age), stale && is_cue, outbox);
        }
    }

    /// Rolls back to the server's latest state and replays up to `beat`, which moves on if it is
    /// not ahead of that state. The game is told only what is news to it.
    pub fn reconcile(
        &mut self,
        beat: &mut Beat,
        moment: Moment,
        outbox: &mut Outbox,
        stats: &mut ClientStats,
    ) -> Result<(), WireError> {
        if !std::mem::take(&mut self.fresh) {
            return Ok(());
        }
        let Simulation {
            actor,
            confirmed_at,
            timeline,
            ..
        } = self.simulation;
        *beat = (*beat).max(confirmed_at + 1);
        if *beat - confirmed_at > 2 * timeline.beats(MAX_CLOCK_LEAD) {
            return Err(WireError::Invalid(
                "an actor's state is too old to replay from",
            ));
        }
        let is_new = !std::mem::replace(&mut self.introduced, true);
        if !is_new {
            gather_values(&self.simulation, &mut self.before);
        }
        stats.rollbacks += 1;
        let drawn = self.predicted_pose(moment).filter(|_| !is_new);
        self.replay(*beat, outbox)?;
        if let Some((before, after)) = drawn.zip(self.predicted_pose(moment)) {
            self.easing.absorb(moment.now, before, after);
        }
        let world = &self.simulation.world;
        let running = world.casts(actor).map(|cast| cast.ability);
        self.ledger.stop_casts(actor, running.collect(), outbox);
        if is_new {
            self.ledger.start_casts(world, actor, outbox);
        }
        gather_values(&self.simulation, &mut self.after);
        outbox.show_changes(actor, &self.before, &self.after);
        self.ledger
            .match_cues(actor, world.looping_cues(actor), outbox);
        Ok(())
    }

    /// Ends what the game still shows on the actor.
    pub fn close(mut self, outbox: &mut Outbox) {
        let actor = self.simulation.actor;
        self.ledger.stop_casts(actor, Casts::new(), outbox);
        self.ledger.match_cues(actor, std::iter::empty(), outbox);
    }

    fn replay(&mut self, until: Beat, outbox: &mut Outbox) -> Result<(), WireError> {
        let simulation = &mut self.simulation;
        if let Some(check) = &mut self.check {
            check.forget();
        }
        self.ledger.begin_replay();
        simulation.restore(
            simulation.confirmed_at,
            &self.confirmed,
            &self.confirmed_progress,
        )?;
        self.history.record(simulation);
        while self.simulation.beat < until {
            if let Some(check) = &mut self.check {
                check.record(&mut self.simulation);
            }
            self.next_beat(Pass::Replay, outbox);
        }
        self.ledger.end_replay(&self.simulation, outbox);
        Ok(())
    }

    fn next_beat(&mut self, pass: Pass, outbox: &mut Outbox) {
        let beat = self.simulation.beat + 1;
        self.simulation.next_beat(|event, raised_by| {
            self.ledger.predict(event, (beat, raised_by), pass, outbox)
        });
        self.history.record(&mut self.simulation);
    }

    fn show_events(&mut self, raised_by: RaisedBy, outbox: &mut Outbox) {
        let when = (self.simulation.beat, raised_by);
        for event in self.simulation.world.drain_events() {
            self.ledger.predict(event, when, Pass::First, outbox);
        }
    }
}

/// The actor's fields without its looping cues, which the ledger follows.
fn gather_values(simulation: &Simulation, fields: &mut Vec<(Field, f64)>) {
    field::gather(&simulation.world, simulation.actor, Viewer::Owner, fields);
    fields.retain(|(field, _)| !matches!(field, Field::Cue(_)));
}
