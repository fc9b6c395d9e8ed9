//! A client's hold on its actor: the commands and input that come up, and the state that goes down.

use std::collections::VecDeque;

use spellwire::internals::Replication;
use spellwire::internals::state::ActorState;
use spellwire::{ActorId, Vec3, World};
use spellwire_wire::WireError;

use crate::DisconnectReason;
use crate::limits::MAX_PENDING_COMMANDS;
use crate::protocol::codec::{self, StateCodec};
use crate::protocol::progress::CommandProgress;
use crate::protocol::timeline::Timeline;
use crate::protocol::walk::{Walk, Walks};
use crate::protocol::{self, Beat, Input, OwnEvent, Owner, RecordKind, StampedCommand};
use crate::server::replication::frame::{Merge, Rank};
use crate::server::replication::interest::Interest;

/// The most changes of input, and of direction, that wait for their beat. Later ones are dropped.
const MAX_WAITING_INPUTS: usize = 256;
/// An owner whose actor only walks on is told where it is in one of so many sends.
const WALK_REPORT_EVERY: u32 = 3;

#[derive(Debug)]
pub(in crate::server) struct Possession {
    pub actor: ActorId,
    /// Whether the actor may have changed since the last send.
    pub is_touched: bool,
    pub game_state: Vec<u8>,
    /// The commands that have not run yet, in order.
    commands: VecDeque<StampedCommand>,
    /// The changes of direction that have not.
    walks: Walks,
    pub progress: CommandProgress,
    pub late_commands: u64,
    pub input: Input,
    /// Sorted by beat.
    inputs: VecDeque<Input>,
    /// The state that the client has, or will have from the log.
    told: Box<ActorState>,
    /// Whether the actor walks in that. Every send asks, and so need not fetch the state.
    is_walking: bool,
    /// Whether the client waits for word, even that nothing changed.
    owed: bool,
    /// How many sends have had no word for it since the last that had.
    quiet_sends: u32,
    started: bool,
    events: Vec<(Rank, OwnEvent)>,
}

impl Possession {
    pub fn new(actor: ActorId, commands_run: u32) -> Self {
        Self {
            actor,
            is_touched: true,
            game_state: Vec::new(),
            commands: VecDeque::new(),
            walks: Walks::new(),
            progress: CommandProgress::after(commands_run),
            late_commands: 0,
            input: Input {
                beat: Beat::MIN,
                bytes: Vec::new(),
            },
            inputs: VecDeque::new(),
            told: Box::default(),
            is_walking: false,
            owed: true,
            quiet_sends: 0,
            started: false,
            events: Vec::new(),
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.commands.is_empty() || !self.inputs.is_empty() || !self.walks.is_empty()
    }

    /// Takes a change of direction that is newer than any before, if it is `allowed`. One that is
    /// not taken comes again, unless newer ones have taken its place.
    pub fn keep_walk(&mut self, walk: Walk, allowed: impl FnOnce() -> bool) {
        let known = self
            .walks
            .back()
            .map_or(self.progress.walks_run, |it| it.number);
        if walk.number > known && self.walks.len() < MAX_WAITING_INPUTS && allowed() {
            self.walks.push_back(walk);
        }
    }

    /// Takes the command at a position among the actor's, unless it has that already. A new one
    /// must be `allowed`.
    pub fn keep_command(
        &mut self,
        position: u64,
        stamped: StampedCommand,
        allowed: impl FnOnce() -> bool,
    ) -> Result<(), DisconnectReason> {
        let known = u64::from(self.progress.commands_run) + self.commands.len() as u64;
        if position > known {
            return Err(WireError::Invalid("a command's number skips ahead").into());
        }
        if position == known {
            let full = self.commands.len() == MAX_PENDING_COMMANDS || known == u64::from(u32::MAX);
            if full || !allowed() {
                return Err(DisconnectReason::Flood);
            }
            self.commands.push_back(stamped);
        }
        Ok(())
    }

    /// Runs what is due on `beat`, and says whether more waits.
    pub fn play(
        &mut self,
        world: &mut World,
        interest: Interest<'_>,
        timeline: Timeline,
        beat: Beat,
        most_commands: u64,
    ) -> bool {
        while let Some(input) = self.inputs.pop_front_if(|input| input.beat <= beat) {
            self.input = input;
        }
        while let Some(mut stamped) = (self.commands).pop_front_if(|stamped| {
            u64::from(self.progress.commands_run) < most_commands
                && self.progress.due(stamped, world, self.actor) <= beat
        }) {
            self.late_commands += u64::from(stamped.beat < beat);
            self.owed = true;
            self.progress
                .run_walks(&self.walks, world, self.actor, beat, true);
            interest.restrict(&mut stamped.command.action);
            self.progress
                .run(&stamped, world, self.actor, timeline, beat);
        }
        self.progress
            .run_walks(&self.walks, world, self.actor, beat, false);
        while (self
            .walks
            .pop_front_if(|it| it.number <= self.progress.walks_run))
        .is_some()
        {
            self.owed = true;
        }
        self.is_busy()
    }

    /// Keeps an event for the next record. The first record is a state alone, which already holds
    /// all that came before it.
    pub fn keep_event(&mut self, rank: Rank, event: OwnEvent) {
        if self.started {
            self.events.push((rank, event));
        }
    }

    /// Whether an event that waits to be sent names another actor for which a test holds.
    pub fn events_name(&self, test: impl Fn(ActorId) -> bool) -> bool {
        let mut found = false;
        for (_, event) in &self.events {
            codec::event::for_each_actor(&event.kind, event.note, |it| {
                found |= it != self.actor && test(it)
            });
        }
        found
    }

    /// Puts the state to send in `scratch`, and says whether there is news. The actor is looked at
    /// only if it was touched. One that has gone still has its last events to tell.
    pub fn capture(&mut self, world: &World, interest: Interest<'_>, scratch: &mut Owner) -> bool {
        // The client may think that it moves on while something that it cannot see holds it back.
        let is_walking = self.is_walking;
        let owed = std::mem::take(&mut self.owed) || !self.events.is_empty();
        let is_touched = std::mem::take(&mut self.is_touched);
        if !owed && !is_touched && !is_walking {
            return false;
        }
        for (_, event) in &mut self.events {
            interest.redact_event(event);
        }
        if world.owner_state(self.actor, &mut scratch.state).is_err() {
            scratch.state.clone_from(&self.told);
            return self.started;
        }
        interest.redact_state(&mut scratch.state, &self.told);
        let position = scratch.state.position;
        if is_walking {
            scratch.state.position = self.told.position;
            self.quiet_sends += 1;
        }
        let is_due = self.quiet_sends >= WALK_REPORT_EVERY;
        let has_news = owed || is_due || !StateCodec::same(&scratch.state, &self.told);
        scratch.state.position = position;
        has_news
    }

    /// Appends the actor's events, each in its place among the `shared` records, and then the
    /// state that has been captured.
    pub fn report(
        &mut self,
        world: &World,
        shared: &mut Merge<'_>,
        scratch: &mut Owner,
        records: &mut Vec<u8>,
    ) -> Result<(), WireError> {
        let rules = world.rules();
        let mut events = self.events.drain(..).peekable();
        let mut first_run = None;
        scratch.events.clear();
        while let Some(&(rank, _)) = events.peek() {
            if !scratch.events.is_empty() {
                first_run.get_or_insert(records.len());
                protocol::write(records, RecordKind::OwnEvents, |writer| {
                    OwnEvent::wire_all(writer, &mut scratch.events, rules)
                })?;
                scratch.events.clear();
            }
            shared.copy_before(rank, records);
            let next = shared.next_rank();
            while let Some((_, event)) = events.next_if(|&(rank, _)| rank <= next) {
                scratch.events.push(event);
            }
        }
        scratch.progress.clone_from(&self.progress);
        protocol::write_long(records, RecordKind::Owner, |writer| {
            scratch.wire(writer, rules, world.now(), &self.told)
        })?;
        (self.started, self.quiet_sends) = (true, 0);
        std::mem::swap(&mut *self.told, &mut scratch.state);
        self.is_walking = self.told.motion.walk != Vec3::ZERO;
        // A replay between the events and the state that holds them would show them again.
        first_run.map_or(Ok(()), |start| protocol::bind(records, start))
    }

    pub fn keep_input(&mut self, input: Input) {
        let place = self
            .inputs
            .binary_search_by_key(&input.beat, |kept| kept.beat);
        if let Err(place) = place
            && input.beat > self.input.beat
            && self.inputs.len() < MAX_WAITING_INPUTS
        {
            self.inputs.insert(place, input);
        }
    }
}
