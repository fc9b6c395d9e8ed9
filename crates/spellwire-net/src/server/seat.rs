//! A client's hold on its actor: the commands and input that come up, and the state that goes down.

use std::collections::VecDeque;

use spellwire::state::ActorState;
use spellwire::{ActorId, Rules, World};
use spellwire_wire::{Archive, Reader, WireError};

use crate::DisconnectReason;
use crate::codec::{OwnEvent, StateCodec};
use crate::limits::MAX_PENDING_COMMANDS;
use crate::protocol::{self, Beat, Input, Order, Owner, RecordKind, UpHeader};
use crate::timeline::Timeline;

/// The most changes of input that wait for their beat. Later ones are dropped.
const MAX_WAITING_INPUTS: usize = 256;

#[derive(Debug)]
pub(super) struct Seat {
    pub actor: ActorId,
    /// The commands after `commands_run`, in order.
    orders: VecDeque<Order>,
    pub commands_run: u32,
    pub late_commands: u64,
    pub input: Input,
    /// Sorted by beat.
    inputs: VecDeque<Input>,
    /// The state that the client has, or will have from the log.
    told: ActorState,
    /// Whether the client waits for word, even that nothing changed.
    owed: bool,
    started: bool,
    events: Vec<OwnEvent>,
}

impl Seat {
    pub fn new(actor: ActorId, commands_run: u32) -> Self {
        Self {
            actor,
            orders: VecDeque::new(),
            commands_run,
            late_commands: 0,
            input: Input {
                beat: Beat::MIN,
                bytes: Vec::new(),
            },
            inputs: VecDeque::new(),
            told: ActorState::default(),
            owed: true,
            started: false,
            events: Vec::new(),
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.orders.is_empty() || !self.inputs.is_empty()
    }

    /// Takes the inputs and commands of a packet that it does not have yet. Each new command must
    /// be `allowed`.
    pub fn receive(
        &mut self,
        reader: &mut Reader<'_>,
        header: &UpHeader,
        rules: &Rules,
        mut allowed: impl FnMut() -> bool,
    ) -> Result<(), DisconnectReason> {
        let mut input = Input::default();
        while more(reader)? {
            input.wire(reader, header.beat)?;
            self.keep_input(&input);
        }
        let mut position = u64::from(header.commands_before);
        while more(reader)? {
            let mut order = Order::default();
            order.wire(reader, rules, header.beat)?;
            let known = u64::from(self.commands_run) + self.orders.len() as u64;
            if position > known {
                return Err(WireError::Invalid("a command's number skips ahead").into());
            }
            if position == known {
                let full =
                    self.orders.len() == MAX_PENDING_COMMANDS || known == u64::from(u32::MAX);
                if full || !allowed() {
                    return Err(DisconnectReason::Flood);
                }
                self.orders.push_back(order);
            }
            position += 1;
        }
        Ok(())
    }

    /// Runs what is due on `beat`, and says whether more waits.
    pub fn play(&mut self, world: &mut World, timeline: Timeline, beat: Beat) -> bool {
        while let Some(input) = self.inputs.pop_front_if(|input| input.beat <= beat) {
            self.input = input;
        }
        while let Some(order) = self.orders.pop_front_if(|order| order.beat <= beat) {
            self.commands_run += 1;
            self.late_commands += u64::from(order.beat < beat);
            self.owed = true;
            // A refusal reaches the client as an event. An error means that the actor is gone,
            // which it is about to learn.
            let _ = world.command(
                self.actor,
                timeline.command(&order, self.commands_run, beat),
            );
        }
        self.is_busy()
    }

    /// Keeps an event for the next record. The first record is a state alone, which already holds
    /// all that came before it.
    pub fn keep_event(&mut self, event: OwnEvent) {
        if self.started {
            self.events.push(event);
        }
    }

    /// Appends an [`Owner`] record, if there is news. The state is looked at only if it `changed`.
    pub fn report(
        &mut self,
        world: &World,
        changed: bool,
        scratch: &mut Owner,
        records: &mut Vec<u8>,
    ) -> Result<(), WireError> {
        let owed = std::mem::take(&mut self.owed) || !self.events.is_empty();
        if !owed && !changed {
            return Ok(());
        }
        let captured = world.owner_state(self.actor, &mut scratch.state);
        captured.map_err(|_| WireError::Invalid("the actor is gone"))?;
        if !owed && StateCodec::same(&scratch.state, &self.told) {
            return Ok(());
        }
        self.write(world, scratch, records)
    }

    /// Appends the events with which the actor went.
    pub fn report_last_events(
        &mut self,
        world: &World,
        scratch: &mut Owner,
        records: &mut Vec<u8>,
    ) -> Result<(), WireError> {
        scratch.state.clone_from(&self.told);
        if self.started {
            self.write(world, scratch, records)
        } else {
            Ok(())
        }
    }

    fn write(
        &mut self,
        world: &World,
        scratch: &mut Owner,
        records: &mut Vec<u8>,
    ) -> Result<(), WireError> {
        scratch.commands_run = self.commands_run;
        scratch.events.clear();
        scratch.events.append(&mut self.events);
        protocol::write_long(records, RecordKind::Owner, |writer| {
            scratch.wire(writer, world.rules(), world.now(), &self.told)
        })?;
        self.started = true;
        std::mem::swap(&mut self.told, &mut scratch.state);
        Ok(())
    }

    fn keep_input(&mut self, input: &Input) {
        let place = self
            .inputs
            .binary_search_by_key(&input.beat, |kept| kept.beat);
        if let Err(place) = place
            && input.beat > self.input.beat
            && self.inputs.len() < MAX_WAITING_INPUTS
        {
            self.inputs.insert(place, input.clone());
        }
    }
}

fn more(reader: &mut Reader<'_>) -> Result<bool, WireError> {
    let mut more = false;
    reader.flag(&mut more).map(|()| more)
}
