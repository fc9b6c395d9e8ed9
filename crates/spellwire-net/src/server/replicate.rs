//! One send: from the world's changes to every client's packets.

use std::time::Duration;

use super::connection::{Connection, Greeting};
use super::outflow::{Buffers, Sight};
use super::{ClientId, Server};
use crate::DisconnectReason;
use crate::codec::OwnEvent;
use crate::protocol::Owner;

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
        self.world.drain_changed(&mut self.stage.touched);
        self.stage
            .publish(&self.world, &self.config, self.timeline, self.beat);
        let written = self.bulletin.publish(&self.world, &self.stage.events);
        debug_assert_eq!(written, Ok(()), "phases and tasks fit their records");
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

    /// Hands each event to the seat of its actor, if that has one.
    fn deal_events(&mut self) {
        for (_, event) in self.stage.events.drain(..) {
            let owner = event
                .actor
                .and_then(|actor| self.stage.portraits.get(&actor)?.owner);
            let client = owner.and_then(|owner| self.players.get(&owner)?.client);
            let connection = client.and_then(|client| self.connections.get_mut(&client));
            if let Some(seat) = connection.and_then(|connection| connection.seat.as_mut()) {
                seat.keep_event(OwnEvent {
                    key: event.key,
                    kind: event.kind,
                });
            }
        }
    }

    fn serve(
        &mut self,
        now: Duration,
        connection: &mut Connection,
        send: impl FnMut(&[u8]),
    ) -> Result<(), DisconnectReason> {
        connection.check_health(now, self.config.timeout)?;
        let records = &mut self.scratch.records;
        records.clear();
        if let Some(greeting) = connection.greeting.take() {
            if greeting == Greeting::NewRules {
                connection.add_snapshot(&self.rules_record, records);
            }
            let welcome = self
                .bulletin
                .welcome(&self.world, self.timeline, self.beat)?;
            connection.add_snapshot(welcome, records);
            connection.log_beat = self.beat;
        } else {
            records.extend_from_slice(self.bulletin.news());
        }

        let world = &self.world;
        let portraits = &self.stage.portraits;
        let own = connection.actor().and_then(|actor| portraits.get(&actor));
        let changed = own.is_some_and(|portrait| portrait.touched_at == Some(self.beat));
        connection.tell_own(world, changed, &mut self.scratch.owner, records)?;

        connection.home = own.map_or(connection.home, |portrait| portrait.home);
        let group = connection.watching.unwrap_or(connection.home);
        // A client that moves hears its old group out, so that it misses no cue.
        if let Some(old) = connection.group.filter(|&old| old != group)
            && let Some(audience) = self.stage.audiences.get(&old)
        {
            connection.copy_frame(&audience.frame, records);
        }
        let audience = self.stage.audiences.entry(group).or_default();
        let told = connection.tell_group(world, portraits, group, audience, records)?;
        connection.commit(self.beat, records, &mut self.scratch.prefix)?;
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
        Ok(connection
            .outflow
            .transmit(sight, &mut self.scratch.buffers, send)?)
    }

    /// Drops the actors that were despawned, now that their last events are out.
    fn forget_the_gone(&mut self) {
        let mut touched = std::mem::take(&mut self.stage.touched);
        touched.retain(|&actor| !self.world.contains(actor));
        for actor in touched.drain(..) {
            let gone = self.stage.portraits.remove(&actor);
            if let Some(owner) = gone.and_then(|gone| gone.owner) {
                self.update_player(owner, |player| player.actor = None);
            }
        }
        self.stage.touched = touched;
    }
}
