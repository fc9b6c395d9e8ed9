//! One send: from the world's changes to every client's packets.

use std::time::Duration;

use spellwire::{EventKind, World};
use spellwire_wire::{Archive, Wire, WireError};

use super::connection::{Connection, Greeting};
use super::outflow::{Buffers, Sight};
use super::{ClientId, Server, ServerError};
use crate::DisconnectReason;
use crate::codec::{self, Dense, OwnEvent};
use crate::limits::MAX_TASKS_SHOWN;
use crate::protocol::{self, Owner, PhaseTask, RecordKind, RuleFiles, Welcome};

/// Buffers that are kept between sends.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// The records about phases and tasks that every client gets.
    news: Vec<u8>,
    /// What a client gets instead that has to be greeted. Empty until one needs it.
    welcome: Vec<u8>,
    records: Vec<u8>,
    prefix: Vec<u8>,
    owner: Owner,
    buffers: Buffers,
}

impl Server {
    /// Swaps in a world with reloaded rules, and returns the old one. Connected clients get the new
    /// rules and resynchronise; their commands that have not run yet are dropped.
    ///
    /// Actors keep their players, groups and game state by id.
    ///
    /// # Errors
    ///
    /// If the tick or the tick rate differs, or the rule files are too large. Nothing changes then.
    pub fn replace_world(&mut self, mut world: World) -> Result<World, ServerError> {
        let rules = world.rules();
        if world.tick() != self.world.tick() || rules.tick_rate() != self.timeline.rate {
            return Err(ServerError::DifferentClock);
        }
        let (mut files, mut record) = (RuleFiles::of(rules), Vec::new());
        protocol::write_long(&mut record, RecordKind::Rules, |writer| files.wire(writer))
            .map_err(|_| ServerError::RulesTooLarge)?;
        self.rules_record = record;
        let loading_phase = rules.phase(self.world.rules().name(self.config.loading_phase));
        self.config.loading_phase = loading_phase.unwrap_or(Dense::FIRST);

        self.collect_events();
        world.track_changes(true);
        self.stage.start_over(&world);
        let old = std::mem::replace(&mut self.world, world);
        for (client, player) in self.clients().collect::<Vec<_>>() {
            self.seat(client, self.actor_of(player));
        }
        for connection in self.connections.values_mut() {
            connection.greeting = Some(Greeting::NewRules);
        }
        Ok(old)
    }

    pub(super) fn replicate(&mut self, now: Duration, send: &mut impl FnMut(ClientId, &[u8])) {
        self.world.drain_changed(&mut self.stage.touched);
        self.stage
            .publish(&self.world, &self.config, self.timeline, self.beat);
        let written = self.write_news();
        debug_assert_eq!(
            written,
            Ok(()),
            "a world's phases and tasks fit their records"
        );

        let (mut connections, mut dropped) = (std::mem::take(&mut self.connections), Vec::new());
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

    /// Hands each event to its actor's seat, and writes the records that are for everyone.
    fn write_news(&mut self) -> Result<(), WireError> {
        let (rules, news) = (self.world.rules(), &mut self.scratch.news);
        news.clear();
        self.scratch.welcome.clear();
        for (_, event) in self.stage.events.drain(..) {
            if let EventKind::Phase { mut phase } = event.kind {
                protocol::write(news, RecordKind::Phase, |w| codec::id(w, rules, &mut phase))?;
            } else if let Some(portrait) = event
                .actor
                .and_then(|actor| self.stage.portraits.get(&actor))
                && let Some(client) = portrait
                    .owner
                    .and_then(|owner| self.players.get(&owner)?.client)
                && let Some(seat) = self
                    .connections
                    .get_mut(&client)
                    .and_then(|c| c.seat.as_mut())
            {
                seat.keep_event(OwnEvent {
                    key: event.key,
                    kind: event.kind,
                });
            }
        }

        let tasks = self.world.tasks().iter().take(MAX_TASKS_SHOWN).map(|task| {
            let text = task.text().into();
            PhaseTask {
                id: task.id(),
                phase: task.phase(),
                text,
            }
        });
        let mut old = std::mem::replace(&mut self.tasks, tasks.collect());
        for task in old.iter_mut().filter(|task| !self.tasks.contains(task)) {
            protocol::write(news, RecordKind::TaskRemoved, |writer| {
                writer.varint(&mut task.id.0)
            })?;
        }
        for task in self.tasks.iter_mut().filter(|task| !old.contains(task)) {
            protocol::write(news, RecordKind::TaskAdded, |writer| {
                task.wire(writer, rules)
            })?;
        }
        Ok(())
    }

    fn write_welcome(&mut self) -> Result<(), WireError> {
        let (bytes, phase) = (&mut self.scratch.welcome, self.world.phase().position());
        if bytes.is_empty() {
            let mut welcome = Welcome {
                beat: self.beat,
                origin: self.timeline.origin,
                phase,
            };
            protocol::write(bytes, RecordKind::Welcome, |writer| welcome.wire(writer))?;
            for task in &mut self.tasks {
                protocol::write(bytes, RecordKind::TaskAdded, |w| {
                    task.wire(w, self.world.rules())
                })?;
            }
        }
        Ok(())
    }

    fn serve(
        &mut self,
        now: Duration,
        connection: &mut Connection,
        send: impl FnMut(&[u8]),
    ) -> Result<(), DisconnectReason> {
        connection.check_health(now, self.config.timeout)?;
        self.scratch.records.clear();
        if let Some(greeting) = connection.greeting.take() {
            self.write_welcome()?;
            if greeting == Greeting::NewRules {
                connection.add_snapshot(&self.rules_record, &mut self.scratch.records);
            }
            connection.add_snapshot(&self.scratch.welcome, &mut self.scratch.records);
            connection.log_beat = self.beat;
        } else {
            self.scratch.records.extend_from_slice(&self.scratch.news);
        }

        let Scratch {
            records,
            prefix,
            owner,
            buffers,
            ..
        } = &mut self.scratch;
        let (world, portraits) = (&self.world, &self.stage.portraits);
        let own = connection.actor().and_then(|actor| portraits.get(&actor));
        let changed = own.is_some_and(|portrait| portrait.touched_at == Some(self.beat));
        connection.tell_own(world, changed, owner, records)?;

        connection.home = own.map_or(connection.home, |portrait| portrait.home);
        let group = connection.watching.unwrap_or(connection.home);
        let audience = self.stage.audiences.entry(group).or_default();
        let told = connection.tell_group(world, portraits, (group, audience), records)?;
        connection.commit(self.beat, records, prefix)?;
        if told.changed_roster {
            connection.outflow.roster_end = connection.outflow.log.end();
        }
        let sight = Sight {
            now,
            beat: self.beat,
            rules: world.rules(),
            portraits,
            audience: told.follows_frame.then_some(audience),
            own_actor: connection.actor(),
            own_game_state: own.map_or(&[], |portrait| &portrait.game_state),
        };
        Ok(connection.outflow.transmit(sight, buffers, send)?)
    }

    /// Drops the actors that were despawned, now that their last events are out.
    fn forget_the_gone(&mut self) {
        let mut touched = std::mem::take(&mut self.stage.touched);
        touched.retain(|&actor| !self.world.contains(actor));
        for actor in touched.drain(..) {
            if let Some(owner) = self
                .stage
                .portraits
                .remove(&actor)
                .and_then(|gone| gone.owner)
            {
                self.update_player(owner, |player| player.actor = None);
            }
        }
        self.stage.touched = touched;
    }
}
