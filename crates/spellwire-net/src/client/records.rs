//! Reads the log. Each record is read whole before anything is done about it.

mod group;

use spellwire::internals::state::ActorState;
use spellwire::{Action, Command, Event, EventKind, PhaseId, TaskId, Time};
use spellwire_wire::{Archive, Reader, WireError};

use super::prediction::Prediction;
use super::prediction::simulation::Simulation;
use super::{Client, ClientEvent};
use crate::limits::{MAX_RECORD_BYTES, MAX_TASKS_SHOWN};
use crate::protocol::codec::{self, Dense};
use crate::protocol::timeline::Timeline;
use crate::protocol::{
    self, Beat, OwnEvent, Owner, Possess, RecordKind, RuleFiles, TaskInfo, Welcome,
};

impl Client {
    pub(super) fn read_log(&mut self) -> Result<(), WireError> {
        let mut log = std::mem::take(&mut self.log);
        let mut outcome = Ok(());
        while outcome.is_ok() && log.unread().len() >= self.log_needs.max(1) {
            self.log_needs = 0;
            let mut reader = Reader::new(log.unread());
            outcome = self.read_record(&mut reader);
            if outcome.is_ok() {
                log.consume(reader.position().div_ceil(8));
            }
        }
        let waiting = log.unread().len();
        self.log = log;
        match outcome {
            Ok(()) => {}
            Err(WireError::Truncated) if waiting <= MAX_RECORD_BYTES => {}
            Err(error) => return Err(error),
        }
        self.place_obstacles();
        let Some(prediction) = &mut self.prediction else {
            return Ok(());
        };
        prediction.reconcile(
            &mut self.beat,
            self.moment,
            &mut self.outbox,
            &mut self.stats,
        )?;
        if let Some(heading) = self.lost_walk.take().filter(|_| self.rules.has_movement()) {
            prediction.walk(heading, &mut self.outbox);
        }
        for ability in std::mem::take(&mut self.lost_releases) {
            // Only a client that is over its limits on commands is refused.
            let _ = self.command(Command::new(ability, Action::Release));
        }
        Ok(())
    }

    fn read_record(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        match protocol::read(reader)? {
            RecordKind::Later => self.read_later(reader),
            RecordKind::Long => reader.length(&mut self.log_needs, MAX_RECORD_BYTES),
            RecordKind::Welcome => self.welcome(&protocol::read(reader)?),
            RecordKind::Rules => self.reload(protocol::read(reader)?),
            RecordKind::Phase => self.read_phase(reader),
            RecordKind::TaskAdded => self.read_task_added(reader),
            RecordKind::TaskRemoved => self.read_task_removed(reader),
            RecordKind::Possess => protocol::read(reader).map(|possess| self.possess(possess)),
            RecordKind::Owner => self.read_owner(reader),
            RecordKind::Roster => self.read_roster(reader),
            RecordKind::Enter => self.read_enter(reader),
            RecordKind::Leave => protocol::read(reader).map(|index| self.leave(index)),
            RecordKind::Vanish => protocol::read(reader).map(|index| self.vanish(index)),
            RecordKind::ShotStop => self.read_shot_stop(reader),
            RecordKind::Event => self.read_event(reader),
            RecordKind::Cast => self.read_cast(reader),
            RecordKind::PhaseEnds => self.read_phase_ends(reader),
            RecordKind::OwnEvents => self.read_own_events(reader),
            RecordKind::Message => self.read_message(reader),
            RecordKind::MessagesTaken => self.read_messages_taken(reader),
        }
    }

    fn read_later(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut later = 0u64;
        reader.small(&mut later)?;
        let beat = self.log_beat.checked_add_unsigned(later);
        self.log_beat = beat
            .filter(|&beat| beat <= protocol::MAX_BEAT)
            .ok_or(WireError::OutOfRange)?;
        Ok(())
    }

    fn welcome(&mut self, welcome: &Welcome) -> Result<(), WireError> {
        let phase = PhaseId::from_position(welcome.phase);
        if !self.rules.contains(phase) {
            return Err(WireError::OutOfRange);
        }
        if self.timeline.is_none() {
            self.beat = welcome.beat;
        }
        self.timeline = Some(Timeline {
            rate: self.rules.tick_rate(),
            origin: welcome.origin,
        });
        self.log_beat = welcome.beat;
        self.replicas.void_until = welcome.beat;
        self.tasks.clear();
        self.phase_ends = None;
        if phase != self.phase {
            self.enter_phase(phase);
        }
        Ok(())
    }

    fn reload(&mut self, new: RuleFiles) -> Result<(), WireError> {
        let rules = new.load(&self.rules);
        let rules = rules.ok_or(WireError::Invalid(
            "the server's new rules do not load here",
        ))?;
        let pending = self.prediction.iter().flat_map(|it| &it.simulation.pending);
        let releases = pending.filter(|stamped| stamped.command.action == Action::Release);
        self.lost_releases = releases
            .filter_map(|stamped| rules.ability(self.rules.name(stamped.command.ability)).ok())
            .collect();
        let walks = self.prediction.iter().flat_map(|it| &it.simulation.walks);
        self.lost_walk = walks.last().map(|walk| walk.heading);
        self.possess(Possess::default());
        self.replicas.clear(&mut self.outbox);
        self.outbox.drop_shots(|_| true);
        // Only the welcome that follows says which packets were written under the old rules.
        self.replicas.void_until = Beat::MAX;
        self.phase = rules
            .phase(self.rules.name(self.phase))
            .unwrap_or(PhaseId::FIRST);
        self.rules = rules;
        self.outbox.push(ClientEvent::RulesReloaded);
        Ok(())
    }

    fn read_phase(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut phase = PhaseId::FIRST;
        codec::id(reader, &self.rules, &mut phase).map(|()| self.enter_phase(phase))
    }

    fn enter_phase(&mut self, phase: PhaseId) {
        self.phase = phase;
        self.phase_ends = None;
        if let Some(prediction) = &mut self.prediction {
            prediction.follow_phase(phase);
        }
        self.outbox
            .show(Event::new(None, None, EventKind::Phase { phase }));
    }

    fn read_phase_ends(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut micros = None;
        reader.option(&mut micros, Archive::varint)?;
        self.phase_ends = micros.map(Time::from_micros);
        Ok(())
    }

    fn read_task_added(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        if self.tasks.len() == MAX_TASKS_SHOWN {
            return Err(WireError::Invalid("too many tasks are listed"));
        }
        let mut task = TaskInfo::BLANK;
        task.wire(reader, &self.rules)?;
        self.tasks.push(task);
        Ok(())
    }

    fn read_task_removed(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut id = TaskId(0);
        reader.varint(&mut id.0)?;
        self.tasks.retain(|task| task.id() != id);
        Ok(())
    }

    pub(super) fn possess(&mut self, possession: Possess) {
        if let Some(prediction) = self.prediction.take() {
            prediction.close(&mut self.outbox);
            self.outbox.push(ClientEvent::Assigned(None));
        }
        self.replicas.set_own(possession.actor, &mut self.outbox);
        self.game_state = (self.log_beat - 1, Vec::new());
        self.possession = possession;
        self.messages.forget_commands();
    }

    fn read_own_events(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut events = Vec::new();
        OwnEvent::wire_all(reader, &mut events, &self.rules)?;
        let stale = self.is_stale();
        let prediction = self.prediction.as_mut();
        let prediction = prediction.ok_or(WireError::Invalid("events came for no actor"))?;
        prediction.confirm_events(self.log_beat, stale, events, &mut self.outbox);
        Ok(())
    }

    fn read_owner(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let (timeline, actor) = (self.timeline.zip(self.possession.actor))
            .ok_or(WireError::Invalid("a state came for no actor"))?;
        let beat = self.log_beat;
        let blank = ActorState::default();
        let old = self
            .prediction
            .as_ref()
            .map_or(&blank, |prediction| &prediction.confirmed);
        let mut owner = Owner {
            state: old.clone(),
            ..Owner::default()
        };
        owner.wire(reader, &self.rules, timeline.time(beat), old)?;
        let stale = self.is_stale();
        if let Some(prediction) = &mut self.prediction {
            return prediction.confirm(beat, stale, owner, &mut self.outbox, &mut self.stats);
        }
        let simulation = Simulation::new(&self.rules, actor, timeline, beat, &owner)?;
        let mut prediction = Prediction::new(simulation, &self.config, owner.state);
        prediction.follow_phase(self.phase);
        self.space.iter().for_each(|it| prediction.set_walls(it));
        self.prediction = Some(Box::new(prediction));
        self.outbox.push(ClientEvent::Assigned(Some(actor)));
        Ok(())
    }
}
