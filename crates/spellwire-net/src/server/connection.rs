//! A client that has joined, and what goes into its log.

use std::time::Duration;

use spellwire::{ActorId, World};
use spellwire_wire::{Archive, Wire, WireError};

use super::audience::Audience;
use super::frame::{Frame, News};
use super::loading::Loading;
use super::outflow::Outflow;
use super::portrait::Portraits;
use super::seat::Seat;
use super::{ConnectionStats, Group, PlayerId};
use crate::bucket::Bucket;
use crate::limits::{
    MAX_COMMANDS_PER_SECOND, MAX_LOG_BACKLOG, MAX_LOG_OVERFLOW, MAX_PACKETS_PER_SECOND,
    MAX_PENDING_COMMANDS,
};
use crate::protocol::{self, Beat, Owner, Possess, RecordKind};
use crate::{DisconnectReason, ServerConfig};

#[derive(Debug)]
pub(super) struct Connection {
    pub player: PlayerId,
    pub heard_at: Duration,
    pub packet_limit: Bucket,
    pub command_limit: Bucket,
    pub loading: Loading,
    pub outflow: Outflow,

    pub greeting: Option<Greeting>,
    pub seat: Option<Seat>,
    /// Counts possessions and reloads. Commands from another epoch are ignored.
    pub epoch: u32,
    epoch_told: u32,
    /// The group that the game chose for the player, in place of its actor's.
    pub watching: Option<Group>,
    /// The group of its actor, or of the last one that it had.
    pub home: Group,
    /// The group whose every record the client has been given.
    pub group: Option<Group>,
    /// How much of the backlog is a snapshot, which is no sign of a slow client.
    snapshot_bytes: usize,
    /// The beat of the log's last record.
    pub log_beat: Beat,
}

/// What came of telling a client about its group.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Told {
    /// The records change what an index means.
    pub changed_roster: bool,
    /// The client has the frames before this one, and so needs this one's updates.
    pub follows_frame: bool,
}

/// What a client must be told before anything else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Greeting {
    Welcome,
    NewRules,
}

impl Connection {
    pub fn new(now: Duration, player: PlayerId, config: &ServerConfig) -> Self {
        let packets = MAX_PACKETS_PER_SECOND.into();
        let commands = f64::from(MAX_COMMANDS_PER_SECOND);
        Self {
            player,
            heard_at: now,
            packet_limit: Bucket::new(now, packets, 2.0 * packets),
            // Room for an honest client's clock to run fast, and for what an outage held back.
            command_limit: Bucket::new(now, 1.25 * commands, 2.0 * MAX_PENDING_COMMANDS as f64),
            loading: Loading::default(),
            outflow: Outflow::new(now, config),
            greeting: Some(Greeting::Welcome),
            seat: None,
            epoch: 0,
            epoch_told: 0,
            watching: None,
            home: Group::default(),
            group: None,
            snapshot_bytes: 0,
            log_beat: 0,
        }
    }

    pub fn stats(&self) -> ConnectionStats {
        ConnectionStats {
            round_trip: self.outflow.flight.round_trip(),
            late_commands: self.seat.as_ref().map_or(0, |seat| seat.late_commands),
            ..self.outflow.stats
        }
    }

    pub fn actor(&self) -> Option<ActorId> {
        self.seat.as_ref().map(|seat| seat.actor)
    }

    /// Starts a new epoch without a seat, and returns the old one.
    pub fn vacate(&mut self) -> Option<Seat> {
        self.epoch += 1;
        self.seat.take()
    }

    pub fn check_health(&self, now: Duration, timeout: Duration) -> Result<(), DisconnectReason> {
        let waited = |since: Duration| now.saturating_sub(since);
        if waited(self.heard_at) > timeout {
            return Err(DisconnectReason::TimedOut);
        }
        let deaf = self
            .outflow
            .flight
            .oldest()
            .is_some_and(|sent| waited(sent) > 2 * timeout);
        if deaf || self.outflow.log.backlog() > self.snapshot_bytes + MAX_LOG_OVERFLOW {
            return Err(DisconnectReason::TooSlow);
        }
        Ok(())
    }

    /// Appends the records about the client's own actor.
    pub fn tell_own(
        &mut self,
        world: &World,
        changed: bool,
        scratch: &mut Owner,
        records: &mut Vec<u8>,
    ) -> Result<(), WireError> {
        if let Some(seat) = &mut self.seat
            && !world.contains(seat.actor)
        {
            seat.report_last_events(world, scratch, records)?;
            self.vacate();
        }
        if self.epoch_told != self.epoch {
            self.epoch_told = self.epoch;
            let mut possess = Possess {
                epoch: self.epoch,
                actor: self.actor(),
            };
            protocol::write(records, RecordKind::Possess, |writer| possess.wire(writer))?;
        }
        self.seat
            .as_mut()
            .map_or(Ok(()), |seat| seat.report(world, changed, scratch, records))
    }

    /// Appends the group's records, or its whole roster if the client lacks that.
    pub fn tell_group(
        &mut self,
        world: &World,
        portraits: &Portraits,
        group: Group,
        audience: &mut Audience,
        records: &mut Vec<u8>,
    ) -> Result<Told, WireError> {
        let backlog = self.outflow.log.backlog();
        self.snapshot_bytes = self.snapshot_bytes.min(backlog);
        let lag = backlog - self.snapshot_bytes + audience.frame.records.bytes.len();
        if lag > MAX_LOG_BACKLOG && self.group.take().is_some() {
            self.outflow.stats.resyncs += 1;
        }
        if self.group == Some(group) {
            let changed_roster = self.copy_frame(&audience.frame, records);
            return Ok(Told {
                changed_roster,
                follows_frame: true,
            });
        }
        // A roster waits until the log is short, so that rosters never pile up in it.
        self.group = (backlog <= MAX_LOG_BACKLOG / 4).then_some(group);
        if self.group.is_some() {
            audience.prepare_roster(world, portraits)?;
            self.add_snapshot(&audience.frame.roster, records);
            self.outflow.forget_updates();
        }
        Ok(Told {
            changed_roster: self.group.is_some(),
            follows_frame: false,
        })
    }

    /// Appends the records that are for this client, and says whether any changes the roster.
    pub fn copy_frame(&self, frame: &Frame, records: &mut Vec<u8>) -> bool {
        let own = self.actor();
        let choked = self.outflow.is_choked();
        let mut changed_roster = false;
        frame.records.copy(records, |news| {
            changed_roster |= news == News::Roster;
            match news {
                News::Roster => true,
                News::Cast(actor) => Some(actor) != own,
                News::Cue(actor) => Some(actor) != own && !choked,
            }
        });
        changed_roster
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
        self.outflow.log.append(scratch);
        self.outflow.log.append(records);
        Ok(())
    }
}
