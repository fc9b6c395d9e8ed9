//! The client's own actor: run ahead of the server, rolled back to its word, and replayed.

use spellwire::state::ActorState;
use spellwire::{Command, Event, EventKind, PhaseId, PredictionKey};
use spellwire_wire::WireError;

use super::ledger::{Casts, Ledger};
use super::outbox::Outbox;
use super::self_check::SelfCheck;
use super::simulation::Simulation;
use super::{ClientStats, CommandError};
use crate::ClientConfig;
use crate::field::{self, Field, Viewer};
use crate::limits::{MAX_CLOCK_LEAD, MAX_PENDING_COMMANDS};
use crate::protocol::{Beat, Order, Owner};

pub(super) struct Prediction {
    pub simulation: Simulation,
    ledger: Ledger,
    /// The server's latest state, which the next one is told against.
    pub confirmed: ActorState,
    /// Whether that state has yet to be rolled back to.
    fresh: bool,
    /// Whether the game has been told of the fields that the actor came with.
    introduced: bool,
    /// The actor's fields before a rollback, and after it.
    before: Vec<(Field, f64)>,
    after: Vec<(Field, f64)>,
    check: Option<SelfCheck>,
}

impl Prediction {
    pub fn new(mut simulation: Simulation, config: &ClientConfig, confirmed: ActorState) -> Self {
        simulation.world.set_report(config.report);
        Self {
            simulation,
            ledger: Ledger::default(),
            confirmed,
            fresh: true,
            introduced: false,
            before: Vec::new(),
            after: Vec::new(),
            check: config.self_check.then(SelfCheck::default),
        }
    }

    pub fn follow_phase(&mut self, phase: PhaseId) {
        self.simulation.world.follow_phase(phase);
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
            let beat = self.simulation.beat + 1;
            self.simulation
                .next_beat(|event| self.ledger.predict(event, beat, false, outbox));
        }
    }

    pub fn finish_tick(&mut self, outbox: &mut Outbox) {
        self.simulation.finish_beat();
        self.show_events(outbox);
    }

    pub fn command(
        &mut self,
        command: Command,
        outbox: &mut Outbox,
    ) -> Result<PredictionKey, CommandError> {
        let simulation = &mut self.simulation;
        let position = simulation.pending.len();
        let number = simulation.commands_run.checked_add(1 + position as u32);
        let key = number
            .filter(|_| position < MAX_PENDING_COMMANDS)
            .and_then(PredictionKey::new);
        let key = key.ok_or(CommandError::TooManyPending)?;
        simulation.pending.push_back(Order {
            beat: simulation.beat,
            command,
        });
        simulation.run(position);
        self.show_events(outbox);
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
        let run = owner.commands_run.checked_sub(simulation.commands_run);
        let run = run
            .filter(|&run| run as usize <= simulation.pending.len())
            .ok_or(WireError::Invalid("the server ran an unsent command"))?;
        simulation.pending.drain(..run as usize);
        simulation.commands_run = owner.commands_run;
        simulation.confirmed_at = beat;
        for event in owner.events {
            let stale = stale && matches!(event.kind, EventKind::Cue { .. });
            let event = Event::new(Some(simulation.actor), event.key, event.kind);
            self.ledger.confirm(event, stale, outbox);
        }
        if let Some(check) = &self.check {
            check.compare(beat, &owner.state, stats);
        }
        self.confirmed = owner.state;
        self.fresh = true;
        Ok(())
    }

    /// Rolls back to the server's latest state and replays up to `beat`, which moves on if it is
    /// not ahead of that state. The game is told only what is news to it.
    pub fn reconcile(
        &mut self,
        beat: &mut Beat,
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
        if std::mem::replace(&mut self.introduced, true) {
            field::gather(
                &self.simulation.world,
                actor,
                Viewer::Owner,
                &mut self.before,
            );
        }
        stats.rollbacks += 1;
        self.replay(*beat, outbox)?;
        let world = &self.simulation.world;
        if self.ledger.is_casting() {
            let running = world.casts(actor).map(|cast| cast.ability);
            self.ledger.stop_casts(actor, running.collect(), outbox);
        }
        field::gather(world, actor, Viewer::Owner, &mut self.after);
        outbox.show_changes(actor, &self.before, &self.after);
        Ok(())
    }

    /// Ends what the game still shows on the actor.
    pub fn close(mut self, outbox: &mut Outbox) {
        let actor = self.simulation.actor;
        let fields = &mut self.after;
        self.ledger.stop_casts(actor, Casts::new(), outbox);
        if self.introduced {
            field::gather(&self.simulation.world, actor, Viewer::Owner, fields);
            outbox.end_cues(actor, fields.iter().copied());
        }
    }

    fn replay(&mut self, until: Beat, outbox: &mut Outbox) -> Result<(), WireError> {
        let simulation = &mut self.simulation;
        if let Some(check) = &mut self.check {
            check.forget();
        }
        self.ledger.begin_replay();
        simulation.restore(simulation.confirmed_at, &self.confirmed)?;
        while simulation.beat < until {
            if let Some(check) = &mut self.check {
                check.record(simulation);
            }
            let beat = simulation.beat + 1;
            simulation.next_beat(|event| self.ledger.predict(event, beat, true, outbox));
        }
        self.ledger.end_replay(simulation, outbox);
        Ok(())
    }

    fn show_events(&mut self, outbox: &mut Outbox) {
        let beat = self.simulation.beat;
        self.simulation
            .world
            .drain_events()
            .for_each(|event| self.ledger.predict(event, beat, false, outbox));
    }
}
