//! One send: from the world's changes to every client's packets.

use std::time::Duration;

use spellwire::ActorId;
use spellwire::internals::state::Note;
use spellwire_wire::WireError;

use super::connection::downlink::Buffers;
use super::connection::outgoing::Outgoing;
use super::connection::{Connection, Greeting};
use super::replication::actor::ReplicatedActor;
use super::replication::frame::{Merge, Rank};
use super::replication::room::{Room, TeamRooms};
use super::{ClientId, Server};
use crate::DisconnectReason;
use crate::limits::MAX_VIEW_GRACE;
use crate::protocol::{OwnEvent, Owner};

/// Buffers that are kept between sends.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    records: Vec<u8>,
    prefix: Vec<u8>,
    owner: Owner,
    buffers: Buffers,
}

impl Server {
    pub(super) fn replicate(&mut self, now: Duration, send: &mut impl FnMut(ClientId, &[u8])) {
        self.collect_changes();
        if self.replicator.has_stealth(&self.world) {
            self.open_team_rooms();
        }
        self.replicator
            .publish(&self.world, &self.config, self.timeline, self.beat);
        let written = self
            .phase_replicator
            .publish(&self.world, &self.replicator.events);
        debug_assert_eq!(written, Ok(()), "phases and tasks fit their records");
        self.deal_changes();
        self.deal_events();

        let mut connections = std::mem::take(&mut self.connections);
        let mut dropped = Vec::new();
        for (&client, connection) in &mut connections {
            if connection.loading.is_overdue(now) {
                connection.loading.release(&mut self.world, client);
            }
            if let Err(reason) = self.serve(now, connection, |packet| send(client, packet)) {
                dropped.push((client, reason));
            }
        }
        self.connections = connections;
        self.forget_the_gone();
        for (client, reason) in dropped {
            self.disconnect(client, reason);
        }
    }

    /// Works out which team's room each client is to see, and keeps those that are in use.
    fn open_team_rooms(&mut self) {
        let mut rooms = TeamRooms::new();
        for connection in self.connections.values_mut() {
            if let Some(actor) = connection.actor() {
                let own = self.replicator.actors.get(&actor);
                connection.home = own.map_or(connection.home, |replicated| replicated.home);
                connection.team = self.world.team(actor).ok().or(connection.team);
            }
            // A client that moves still hears its old room out.
            let used = connection
                .room
                .into_iter()
                .chain([connection.wanted_room()]);
            rooms.extend(used.filter(|room| room.team.is_some()));
        }
        self.replicator.open_rooms(rooms);
    }

    /// The connection of an actor's player, if that is there.
    fn connection_of(&mut self, actor: ActorId) -> Option<(&mut Connection, &ReplicatedActor)> {
        let replicated = self.replicator.actors.get(&actor)?;
        let client = self.players.get(&replicated.owner?)?.client?;
        Some((self.connections.get_mut(&client)?, replicated))
    }

    /// Tells each connection whose actor may have changed, so that the others need not look.
    fn deal_changes(&mut self) {
        for at in 0..self.replicator.touched.len() {
            if let Some((connection, own)) = self.connection_of(self.replicator.touched[at])
                && let Some(possession) = &mut connection.possession
            {
                connection.home = own.home;
                possession.is_touched = true;
                possession.game_state.clone_from(&own.game_state);
            }
        }
    }

    /// Hands each event to the possession of its actor, if that has one.
    fn deal_events(&mut self) {
        let (rules, now) = (self.world.rules().clone(), self.beat);
        let mut all = std::mem::take(&mut self.replicator.events);
        let mut events = all.drain(..).enumerate().peekable();
        while let Some(actor) = events.peek().map(|(_, (_, event))| event.actor) {
            let connection = actor.and_then(|actor| self.connection_of(actor));
            let mut possession = connection.and_then(|(it, _)| it.possession.as_mut());
            // An actor's events mostly come together.
            while let Some((position, (beat, event))) =
                events.next_if(|(_, it)| it.1.actor == actor)
            {
                if let Some(possession) = &mut possession {
                    let own = OwnEvent {
                        age: (now - beat).try_into().unwrap_or(u32::MAX),
                        note: Note::for_owner(&event, &rules),
                        key: event.key,
                        kind: event.kind,
                    };
                    possession.keep_event(Rank::Event(position), own);
                }
            }
        }
        drop(events);
        self.replicator.events = all;
    }

    fn serve(
        &mut self,
        now: Duration,
        connection: &mut Connection,
        send: impl FnMut(&[u8]),
    ) -> Result<(), DisconnectReason> {
        connection.check_health(now, self.config.timeout)?;
        connection.begin_send();
        self.scratch.records.clear();
        let is_greeted = self.greet(connection)?;
        let room = connection.wanted_room();
        connection.look_at(room, self.timeline, self.beat);
        let follows_frame = self.fill_log(connection, room, is_greeted)?;

        let own = connection.possession.as_ref();
        let outgoing = Outgoing {
            now,
            beat: self.beat,
            rules: self.world.rules(),
            actors: &self.replicator.actors,
            view: self.replicator.views.get(&room).filter(|_| follows_frame),
            is_first: true,
            own_actor: own.map(|it| it.actor),
            own_game_state: own.map_or(&[], |it| &it.game_state),
        };
        Ok(connection
            .downlink
            .transmit(outgoing, &mut self.scratch.buffers, send)?)
    }

    /// Puts this send's records in a client's log. Says whether the client follows the frame of its
    /// `room`; if not, it gets a roster as soon as its log is short.
    fn fill_log(
        &mut self,
        connection: &mut Connection,
        room: Room,
        is_greeted: bool,
    ) -> Result<bool, WireError> {
        let (world, actors) = (&self.world, &self.replicator.actors);
        let Scratch {
            records,
            prefix,
            owner,
            ..
        } = &mut self.scratch;
        let views = &mut self.replicator.views;
        // A client that moves hears its old group out, so that it misses no cue.
        let known = connection.room.filter(|it| {
            views
                .get(it)
                .is_none_or(|view| connection.keeps_up_with(&view.frame))
        });
        let follows_frame = known == Some(room);
        let has_roster = !follows_frame && connection.has_room_for_roster();
        if has_roster {
            views
                .entry(room)
                .or_default()
                .prepare_roster(world, actors)?;
        }
        let known = known.and_then(|it| views.get(&it));
        let roster = has_roster.then(|| views.get(&room)).flatten();
        let mut roster = roster.map(|view| &view.frame.roster);
        let phases = (!is_greeted).then(|| self.phase_replicator.phases());
        let (own, is_choked) = (connection.actor(), connection.downlink.is_choked());
        let messages = std::mem::take(&mut connection.messages);
        let mut shared = Merge::new(phases, known.map(|it| &it.frame), messages, own, is_choked);

        // Its own events and messages come first, unless they may name an actor that only the
        // roster brings.
        let is_stranger = |actor| known.is_none_or(|view| !view.contains(actor));
        let possession = connection.possession.as_ref();
        if let Some(roster) = roster.take_if(|_| {
            shared.has_messages() || possession.is_some_and(|it| it.events_name(is_stranger))
        }) {
            shared.copy_shared_before(Rank::End, records);
            connection.add_roster(roster, records);
        }
        let since = connection.grace_start(self.timeline, self.beat);
        connection.tell_news(world, actors, since, &mut shared, owner, records)?;
        if !is_greeted {
            records.extend_from_slice(self.phase_replicator.news());
        }
        if let Some(roster) = roster {
            connection.add_roster(roster, records);
        }
        connection.room = (follows_frame || has_roster).then_some(room);
        connection.commit(self.beat, records, prefix)?;
        if shared.changed_roster || has_roster {
            connection.downlink.roster_end = connection.downlink.log.end();
        }
        Ok(follows_frame)
    }

    /// Starts a client's records with a welcome if it needs one, and says whether it did.
    fn greet(&mut self, connection: &mut Connection) -> Result<bool, WireError> {
        let Some(greeting) = connection.greeting.take() else {
            return Ok(false);
        };
        let records = &mut self.scratch.records;
        if greeting == Greeting::NewRules {
            connection.add_snapshot(&self.rules_record, records);
        }
        let welcome = self
            .phase_replicator
            .welcome(&self.world, self.timeline, self.beat)?;
        connection.add_snapshot(welcome, records);
        connection.log_beat = self.beat;
        Ok(true)
    }

    /// Takes despawned actors from their players, now that their last events are out, and forgets
    /// those that nobody can name any more.
    fn forget_the_gone(&mut self) {
        let mut touched = std::mem::take(&mut self.replicator.touched);
        touched.retain(|&actor| !self.world.contains(actor));
        for actor in touched.drain(..) {
            self.replicator.gone.push_back((self.beat, actor));
            let gone = self.replicator.actors.get_mut(&actor);
            if let Some(owner) = gone.and_then(|gone| gone.owner.take()) {
                self.update_player(owner, |player| player.actor = None);
            }
        }
        self.replicator.touched = touched;
        let oldest = self.beat - self.timeline.beats(MAX_VIEW_GRACE);
        while let Some((_, actor)) = self
            .replicator
            .gone
            .pop_front_if(|(beat, _)| *beat < oldest)
        {
            self.replicator.actors.remove(&actor);
        }
    }
}
