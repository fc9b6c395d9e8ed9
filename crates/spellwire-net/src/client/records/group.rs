//! Reads the records about the actors in view: who they are, their cues, casts and shots.

use spellwire::{AbilityId, Event, EventKind, Time};
use spellwire_wire::{NetIndex, Reader, WireError};

use crate::client::{Client, ongoing};
use crate::limits::MAX_CUE_AGE;
use crate::protocol::codec::{self, Dense};
use crate::protocol::{self, Beat, Cast, Member, SharedEvent, ShotStop};
use crate::{CastBroadcast, CastInfo, ContextCodec};

impl Client {
    pub(super) fn read_roster(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut members = Vec::new();
        Member::wire_all(reader, &mut members, &self.rules)?;
        let mut actors: Vec<_> = members.iter().map(|member| member.actor).collect();
        actors.sort_unstable();
        self.replicas.keep_only(&actors, &mut self.outbox);
        self.replicas.void_until = self.log_beat;
        self.replicas.has_roster = true;
        members
            .into_iter()
            .try_for_each(|member| self.enter(member))
    }

    pub(super) fn read_enter(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut member = Member::default();
        member.wire(reader, &self.rules)?;
        self.enter(member)
    }

    pub(super) fn leave(&mut self, index: NetIndex) {
        self.replicas.leave(index, &mut self.outbox);
    }

    pub(super) fn vanish(&mut self, index: NetIndex) {
        self.replicas.vanish(index, &mut self.outbox);
    }

    pub(super) fn read_shot_stop(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut stop = ShotStop::default();
        stop.wire(reader, &self.rules)?;
        let ShotStop { shooter, shot, at } = stop;
        let mut event = Event::new(Some(shooter), None, EventKind::ShotStopped { shot, at });
        if self.outbox.shots.stop(&mut event) {
            self.outbox.show(event);
        }
        Ok(())
    }

    pub(super) fn read_event(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let map = &self.replicas.map;
        let mut record = SharedEvent {
            index: NetIndex::default(),
            kind: codec::event::placeholder(),
            age: 0,
        };
        record.wire(reader, &self.rules, ContextCodec::new(&self.rules, map))?;
        let is_stale_cue = matches!(record.kind, EventKind::Cue { .. }) && self.is_stale();
        if let Some(&actor) = map.key(record.index).filter(|_| !is_stale_cue) {
            let mut event = Event::new(Some(actor), None, record.kind);
            let beat = self.log_beat - Beat::from(record.age);
            self.outbox.shots.launch(&mut event, beat, false);
            self.outbox.show(event);
        }
        Ok(())
    }

    pub(super) fn read_cast(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let Cast {
            over,
            finished,
            broadcast,
            time,
        } = protocol::read(reader)?;
        let ability = self.ability_of(broadcast)?;
        if broadcast.started {
            self.start_cast(broadcast, ability, time, true);
        }
        if over || !broadcast.started {
            self.stop_cast(
                CastBroadcast::stop(broadcast.caster, broadcast.reference),
                ability,
                finished,
            );
        }
        Ok(())
    }

    /// Whether a cue in the record being read is too old to play.
    pub(super) fn is_stale(&self) -> bool {
        let age = self.server_beat() - self.log_beat;
        self.timeline
            .is_some_and(|timeline| age > timeline.beats(MAX_CUE_AGE))
    }

    /// Of an actor that is already in view, the game hears only what changed.
    fn enter(&mut self, mut member: Member) -> Result<(), WireError> {
        let mut ended = self
            .replicas
            .enter(&mut member, self.log_beat, &mut self.outbox)?;
        if self.rules.has_movement()
            && let Some(track) = self.replicas.track_mut(member.index, Beat::MAX)
        {
            track.add(
                member.sighting,
                self.log_beat,
                self.log_beat - 1,
                self.moment,
            );
        }
        for cast in member.casts {
            let ability = self.ability_of(cast.broadcast)?;
            self.start_cast(
                cast.broadcast,
                ability,
                cast.time,
                !ongoing::take(&mut ended, ability),
            );
        }
        for ability in ended {
            self.outbox.show_cast_stopped(member.actor, ability, false);
        }
        Ok(())
    }

    fn ability_of(&self, broadcast: CastBroadcast) -> Result<AbilityId, WireError> {
        let position = u32::try_from(broadcast.reference.saturating_sub(1));
        (position.ok().map(AbilityId::from_position))
            .filter(|&ability| self.rules.contains(ability))
            .ok_or(WireError::Invalid("a cast names no ability"))
    }

    fn start_cast(&mut self, start: CastBroadcast, ability: AbilityId, time: Time, is_news: bool) {
        let Some((caster, replica)) = self.replicas.caster(start) else {
            return;
        };
        replica.casts.push(ability);
        let info = self.describe_cast(ability, time);
        // The nameplates reckon with the tick's wrap.
        let server_tick = self.tick_of(self.server_beat()).0 as u32;
        self.replicas
            .nameplates
            .handle_broadcast(self.now, server_tick, start, Some(info));
        if is_news {
            self.outbox
                .show_on(caster, EventKind::CastStarted { ability, time });
        }
    }

    fn stop_cast(&mut self, stop: CastBroadcast, ability: AbilityId, finished: bool) {
        if let Some((caster, replica)) = self.replicas.caster(stop)
            && ongoing::take(&mut replica.casts, ability)
        {
            self.outbox.show_cast_stopped(caster, ability, finished);
        }
        self.replicas
            .nameplates
            .handle_broadcast(self.now, 0, stop, None);
    }

    fn describe_cast(&self, ability: AbilityId, time: Time) -> CastInfo {
        let mut info = CastInfo::new(self.rules.name(ability), time.into());
        if self.rules.waits_for_release(ability) {
            info = info.with_hold(time.into());
        }
        info
    }

    /// The beat that the server is thought to be on now.
    fn server_beat(&self) -> Beat {
        let rate = f64::from(self.rules.tick_rate().get());
        let by_clock = self
            .clock
            .server_time(self.now)
            .map(|time| (time * rate) as Beat);
        by_clock.max(self.heard).unwrap_or_default()
    }
}
