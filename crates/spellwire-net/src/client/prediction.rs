//! The client's own actor: run ahead of the server, rolled back to its word, and replayed.

use std::collections::VecDeque;

use spellwire::state::ActorState;
use spellwire::{ActorId, Command, Event, EventKind, PhaseId, PredictionKey, Rules, World};
use spellwire_wire::WireError;

use super::ledger::{Casts, Ledger};
use super::outbox::Outbox;
use super::self_check::SelfCheck;
use super::simulation::{Simulation, UNFIT_STATE};
use super::{ClientStats, CommandError};
use crate::ClientConfig;
use crate::field::{self, Field, Reader};
use crate::limits::{MAX_CLOCK_LEAD, MAX_PENDING_COMMANDS};
use crate::protocol::{Beat, Order, Owner};
use crate::timeline::Timeline;

pub(super) struct Prediction {
    pub simulation: Simulation,
    ledger: Ledger,
    /// The server's latest state, which the next one is told against.
    pub confirmed: ActorState,
    /// Whether that state has yet to be rolled back to.
    fresh: bool,
    /// Whether the game has been told of the fields that the actor came with.
    introduced: bool,
    /// The actor's fields before and after a rollback.
    fields: [Vec<(Field, f64)>; 2],
    check: Option<SelfCheck>,
}

impl Prediction {
    pub fn new(
        rules: &Rules,
        config: &ClientConfig,
        (actor, phase): (ActorId, PhaseId),
        (timeline, beat): (Timeline, Beat),
        first: Owner,
    ) -> Result<Self, WireError> {
        let world = World::predicting(rules.clone(), actor, timeline.tick(beat), &first.state);
        let mut world = world.map_err(|_| UNFIT_STATE)?;
        world.report(config.report);
        world.follow_phase(phase);
        let (commands_run, pending) = (first.commands_run, VecDeque::new());
        Ok(Self {
            simulation: Simulation {
                world,
                actor,
                timeline,
                beat,
                confirmed_at: beat,
                commands_run,
                pending,
            },
            ledger: Ledger::default(),
            confirmed: first.state,
            fresh: true,
            introduced: false,
            fields: Default::default(),
            check: config.self_check.then(SelfCheck::default),
        })
    }

    pub fn follow_phase(&mut self, phase: PhaseId) {
        self.simulation.world.follow_phase(phase);
        self.check.iter_mut().for_each(SelfCheck::forget);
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
        (beat, stale): (Beat, bool),
        owner: Owner,
        outbox: &mut Outbox,
        stats: &mut ClientStats,
    ) -> Result<(), WireError> {
        let simulation = &mut self.simulation;
        let run = owner
            .commands_run
            .checked_sub(simulation.commands_run)
            .map(|run| run as usize);
        let run = run.filter(|&run| run <= simulation.pending.len());
        simulation
            .pending
            .drain(..run.ok_or(WireError::Invalid("the server ran an unsent command"))?);
        (simulation.commands_run, simulation.confirmed_at) = (owner.commands_run, beat);
        for event in owner.events {
            let stale = stale && matches!(event.kind, EventKind::Cue { .. });
            self.ledger.confirm(
                Event::new(Some(simulation.actor), event.key, event.kind),
                stale,
                outbox,
            );
        }
        self.check
            .iter()
            .for_each(|check| check.compare(beat, &owner.state, stats));
        (self.confirmed, self.fresh) = (owner.state, true);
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
        let Self {
            simulation,
            ledger,
            fields: [before, after],
            ..
        } = self;
        let (actor, confirmed_at) = (simulation.actor, simulation.confirmed_at);
        *beat = (*beat).max(confirmed_at + 1);
        if *beat - confirmed_at > 2 * simulation.timeline.beats(MAX_CLOCK_LEAD) {
            return Err(WireError::Invalid(
                "an actor's state is too old to replay from",
            ));
        }
        if std::mem::replace(&mut self.introduced, true) {
            field::gather(&simulation.world, actor, Reader::Owner, before);
        }
        stats.rollbacks += 1;
        self.check.iter_mut().for_each(SelfCheck::forget);
        ledger.begin_replay();
        simulation.restore(confirmed_at, &self.confirmed)?;
        while simulation.beat < *beat {
            self.check
                .iter_mut()
                .for_each(|check| check.record(simulation));
            let beat = simulation.beat + 1;
            simulation.next_beat(|event| ledger.predict(event, beat, true, outbox));
        }
        ledger.end_replay(
            actor,
            simulation.timeline,
            (confirmed_at, simulation.commands_run),
            outbox,
        );
        if ledger.is_casting() {
            let running = simulation.world.casts(actor).map(|cast| cast.ability);
            ledger.stop_casts(actor, running.collect(), outbox);
        }
        field::gather(&simulation.world, actor, Reader::Owner, after);
        outbox.show_changes(actor, before, after);
        Ok(())
    }

    /// Ends what the game still shows on the actor.
    pub fn close(mut self, outbox: &mut Outbox) {
        let (actor, [fields, _]) = (self.simulation.actor, &mut self.fields);
        self.ledger.stop_casts(actor, Casts::new(), outbox);
        if self.introduced {
            field::gather(&self.simulation.world, actor, Reader::Owner, fields);
            outbox.end_cues(actor, fields.iter().copied());
        }
    }

    fn show_events(&mut self, outbox: &mut Outbox) {
        let beat = self.simulation.beat;
        self.simulation
            .world
            .drain_events()
            .for_each(|event| self.ledger.predict(event, beat, false, outbox));
    }
}
