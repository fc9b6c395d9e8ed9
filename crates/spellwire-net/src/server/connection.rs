//! A client that has joined, and what goes into its log.

pub(super) mod downlink;
pub(super) mod in_flight;
mod inbox;
pub(super) mod loading;
pub(super) mod outgoing;
mod overdue;
pub(super) mod possession;

use std::time::Duration;

use spellwire::{ActorId, Rules, Team, TickRate, World};
use spellwire_wire::{Archive, Reader, Wire, WireError};

use self::downlink::Downlink;
use self::inbox::Inbox;
use self::loading::Loading;
use self::possession::Possession;
use super::replication::actor::ReplicatedActors;
use super::replication::frame::{Frame, Merge, Pieces, Rank};
use super::replication::interest::{self, Interest};
use super::replication::presence::Presence;
use super::replication::room::Room;
use super::{ConnectionStats, Group, PlayerId};
use crate::bucket::Bucket;
use crate::limits::{
    MAX_CLIENT_MESSAGE_BYTES, MAX_COMMANDS_PER_SECOND, MAX_LOG_BACKLOG, MAX_LOG_OVERFLOW,
    MAX_PACKETS_PER_SECOND, MAX_PENDING_COMMANDS, MAX_PENDING_MESSAGES, MAX_WALKS_PER_SECOND,
};
use crate::protocol::timeline::Timeline;
use crate::protocol::walk::Walk;
use crate::protocol::{self, Beat, Input, Owner, Possess, RecordKind, StampedCommand, UpHeader};
use crate::{DisconnectReason, ServerConfig};

#[derive(Debug)]
pub(super) struct Connection {
    pub player: PlayerId,
    pub heard_at: Duration,
    pub packet_limit: Bucket,
    pub command_limit: Bucket,
    walk_limit: Bucket,
    pub loading: Loading,
    pub downlink: Downlink,
    pub inbox: Inbox,
    /// The game's messages since the last send, each with the number of events before it.
    pub messages: Pieces<usize>,
    /// How much of the log's backlog may be messages.
    pub message_backlog: usize,

    pub greeting: Option<Greeting>,
    pub possession: Option<Possession>,
    /// Counts possessions and reloads. Commands from another epoch are ignored.
    pub epoch: u32,
    epoch_told: u32,
    /// The group that the game chose for the player, in place of its actor's.
    pub watching: Option<Group>,
    /// The group of its actor, or of the last one that it had.
    pub home: Group,
    /// The team of its actor, or of the last one that it had. Kept only once actors can hide.
    pub team: Option<Team>,
    /// The room whose every record the client has been given.
    pub room: Option<Room>,
    /// The room that it sees, and those that it saw lately.
    watched: Presence,
    /// How much of the backlog is snapshots and messages, which are no sign of a slow client.
    snapshot_bytes: usize,
    /// The beat of the log's last record.
    pub log_beat: Beat,
}

/// What a client must be told before anything else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Greeting {
    Welcome,
    NewRules,
}

impl Connection {
    pub fn new(
        now: Duration,
        player: PlayerId,
        config: &ServerConfig,
        tick_rate: TickRate,
    ) -> Self {
        let packets = MAX_PACKETS_PER_SECOND.into();
        let commands = f64::from(MAX_COMMANDS_PER_SECOND);
        let walks = f64::from(MAX_WALKS_PER_SECOND);
        Self {
            player,
            heard_at: now,
            packet_limit: Bucket::new(now, packets, 2.0 * packets),
            // Room for an honest client's clock to run fast, and for what an outage held back.
            command_limit: Bucket::new(now, 1.25 * commands, 2.0 * MAX_PENDING_COMMANDS as f64),
            walk_limit: Bucket::new(now, walks, walks / 2.0),
            loading: Loading::default(),
            downlink: Downlink::new(now, config, tick_rate),
            inbox: Inbox::new(now),
            messages: Pieces::default(),
            message_backlog: 0,
            greeting: Some(Greeting::Welcome),
            possession: None,
            epoch: 0,
            epoch_told: 0,
            watching: None,
            home: Group::default(),
            team: None,
            room: None,
            watched: Presence::default(),
            snapshot_bytes: 0,
            log_beat: 0,
        }
    }

    pub fn stats(&self) -> ConnectionStats {
        ConnectionStats {
            round_trip: self.downlink.in_flight.round_trip(),
            late_commands: self
                .possession
                .as_ref()
                .map_or(0, |possession| possession.late_commands),
            ..self.downlink.stats
        }
    }

    pub fn actor(&self) -> Option<ActorId> {
        self.possession.as_ref().map(|possession| possession.actor)
    }

    /// Starts a new epoch without a possession, and returns the old one.
    pub fn unpossess(&mut self) -> Option<Possession> {
        self.epoch += 1;
        self.inbox.forget_commands();
        self.possession.take()
    }

    pub fn check_health(&self, now: Duration, timeout: Duration) -> Result<(), DisconnectReason> {
        let waited = |since: Duration| now.saturating_sub(since);
        if waited(self.heard_at) > timeout {
            return Err(DisconnectReason::TimedOut);
        }
        let deaf = self
            .downlink
            .in_flight
            .oldest()
            .is_some_and(|sent| waited(sent) > 2 * timeout);
        if deaf || self.downlink.log.backlog() > self.snapshot_bytes + MAX_LOG_OVERFLOW {
            return Err(DisconnectReason::TooSlow);
        }
        Ok(())
    }

    /// Takes the walks, inputs, commands and messages of a packet that it does not have yet.
    pub fn receive(
        &mut self,
        now: Duration,
        reader: &mut Reader<'_>,
        header: &UpHeader,
        rules: &Rules,
    ) -> Result<(), DisconnectReason> {
        let mut possession = self.possession.as_mut().filter(|_| header.epoch != 0);
        if let Some(possession) = possession.as_mut().filter(|_| rules.has_movement()) {
            let mut walks = Vec::new();
            Walk::wire_all(reader, &mut walks, header)?;
            for walk in walks {
                possession.keep_walk(walk, || self.walk_limit.take(now));
            }
        }
        while let Some(possession) = &mut possession
            && flag(reader)?
        {
            let mut input = Input::default();
            input.wire(reader, header.beat)?;
            possession.keep_input(input);
        }
        let (mut commands, mut messages) = (header.commands_before.into(), header.messages_before);
        while flag(reader)? {
            if let Some(position) = &mut messages
                && flag(reader)?
            {
                let mut bytes = Vec::new();
                reader.bytes(&mut bytes, MAX_CLIENT_MESSAGE_BYTES)?;
                self.inbox.receive(now, *position, commands, bytes)?;
                *position += 1;
            } else {
                let possession = possession
                    .as_mut()
                    .ok_or(WireError::Invalid("a command came for no actor"))?;
                let mut stamped = StampedCommand::default();
                stamped.wire(reader, rules, header.beat)?;
                possession.keep_command(commands, stamped, || self.command_limit.take(now))?;
                commands += 1;
            }
        }
        Ok(())
    }

    pub fn is_busy(&self) -> bool {
        self.inbox.is_busy() || self.possession.as_ref().is_some_and(Possession::is_busy)
    }

    /// Runs what is due on `beat`, and says whether more waits.
    pub fn play(
        &mut self,
        world: &mut World,
        actors: &ReplicatedActors,
        timeline: Timeline,
        beat: Beat,
    ) -> bool {
        let since = self.grace_start(timeline, beat);
        self.possession.as_mut().is_some_and(|possession| {
            let interest = Interest {
                actors,
                watched: &self.watched,
                own: possession.actor,
                since,
            };
            possession.play(
                world,
                interest,
                timeline,
                beat,
                self.inbox.most_commands(beat),
            )
        })
    }

    /// An actor that was in view on this beat or later still counts as in view.
    pub fn grace_start(&self, timeline: Timeline, beat: Beat) -> Beat {
        beat - timeline.beats(interest::grace(self.downlink.in_flight.round_trip()))
    }

    /// The room that the client is to see.
    pub fn wanted_room(&self) -> Room {
        Room {
            group: self.watching.unwrap_or(self.home),
            team: self.team,
        }
    }

    /// Notes the room that the client sees from this send on.
    pub fn look_at(&mut self, room: Room, timeline: Timeline, beat: Beat) {
        if !self.watched.is_in(room) {
            self.watched.leave(timeline, beat, |_| true);
            self.watched.enter(room, beat);
        }
    }

    /// Says whether the client can take its group's frame. If not, it will get a roster.
    pub fn keeps_up_with(&mut self, frame: &Frame) -> bool {
        let backlog = self.downlink.log.backlog();
        let lag = backlog.saturating_sub(self.snapshot_bytes) + frame.records.bytes.len();
        self.downlink.stats.resyncs += u64::from(lag > MAX_LOG_BACKLOG);
        lag <= MAX_LOG_BACKLOG
    }

    /// Appends the `shared` records, and among them those about the client's own actor.
    pub fn tell_news(
        &mut self,
        world: &World,
        actors: &ReplicatedActors,
        since: Beat,
        shared: &mut Merge<'_>,
        scratch: &mut Owner,
        records: &mut Vec<u8>,
    ) -> Result<(), WireError> {
        let own = self.possession.as_ref();
        let is_gone = own.is_some_and(|it| it.is_touched && !world.contains(it.actor));
        if !is_gone {
            self.tell_possession(records)?;
        }
        if let Some(possession) = &mut self.possession {
            let interest = Interest {
                actors,
                watched: &self.watched,
                own: possession.actor,
                since,
            };
            if possession.capture(world, interest, scratch) {
                possession.report(world, shared, scratch, records)?;
            }
        }
        if is_gone {
            shared.copy_before(Rank::Departure, records);
            self.unpossess();
            self.tell_possession(records)?;
        }
        shared.copy_before(Rank::End, records);
        match std::mem::take(&mut self.inbox.untold) {
            0 => Ok(()),
            mut count => protocol::write(records, RecordKind::MessagesTaken, |writer| {
                writer.length(&mut count, MAX_PENDING_MESSAGES)
            }),
        }
    }

    fn tell_possession(&mut self, records: &mut Vec<u8>) -> Result<(), WireError> {
        if std::mem::replace(&mut self.epoch_told, self.epoch) == self.epoch {
            return Ok(());
        }
        let mut possess = Possess {
            epoch: self.epoch,
            actor: self.actor(),
        };
        protocol::write(records, RecordKind::Possess, |writer| possess.wire(writer))
    }

    /// A roster waits until the log is short, so that rosters never pile up in it.
    pub fn has_room_for_roster(&self) -> bool {
        self.downlink.log.backlog() <= MAX_LOG_BACKLOG / 4
    }

    /// Appends a group's whole roster, which makes the updates that are owed needless.
    pub fn add_roster(&mut self, roster: &[u8], records: &mut Vec<u8>) {
        self.add_snapshot(roster, records);
        self.downlink.forget_updates();
    }

    /// Forgets the snapshots and messages that the client has by now, and counts the new messages.
    pub fn begin_send(&mut self) {
        let (backlog, new) = (self.downlink.log.backlog(), self.messages.bytes.len());
        self.snapshot_bytes = self.snapshot_bytes.min(backlog) + new;
        self.message_backlog = self.message_backlog.min(backlog) + new;
    }

    pub fn add_snapshot(&mut self, snapshot: &[u8], records: &mut Vec<u8>) {
        self.snapshot_bytes += snapshot.len();
        records.extend_from_slice(snapshot);
    }

    /// Puts one send's records in the log, behind their beat.
    pub fn commit(
        &mut self,
        beat: Beat,
        records: &[u8],
        scratch: &mut Vec<u8>,
    ) -> Result<(), WireError> {
        if records.is_empty() {
            return Ok(());
        }
        let mut later = (beat - std::mem::replace(&mut self.log_beat, beat)).cast_unsigned();
        scratch.clear();
        protocol::write(scratch, RecordKind::Later, |writer| {
            writer.small(&mut later)
        })?;
        self.downlink.log.append(scratch);
        self.downlink.log.append(records);
        Ok(())
    }
}

fn flag(reader: &mut Reader<'_>) -> Result<bool, WireError> {
    let mut flag = false;
    reader.flag(&mut flag).map(|()| flag)
}
