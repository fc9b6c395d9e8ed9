//! The records about the actors in a client's view.

use spellwire::{ActorId, ArchetypeId, Audience, EventKind, Rules, ShotId, Time, Vec3};
use spellwire_wire::{Archive, NetIndex, Wire, WireError};

use super::MAX_ITEMS;
use crate::limits::MAX_GAME_STATE_BYTES;
use crate::protocol::codec::{self, PLACEHOLDER_ACTOR};
use crate::protocol::field::Field;
use crate::protocol::sighting::Sighting;
use crate::{CastBroadcast, ContextCodec};

/// An actor that comes into view, with all that observers may know of it.
#[derive(Debug)]
pub(crate) struct Member {
    pub index: NetIndex,
    pub actor: ActorId,
    pub archetype: Option<ArchetypeId>,
    pub fields: Vec<(Field, f64)>,
    pub game_state: Vec<u8>,
    pub casts: Vec<Cast>,
    /// Sent only if the rules have movement.
    pub sighting: Sighting,
}

impl Default for Member {
    fn default() -> Self {
        Self {
            index: NetIndex::default(),
            actor: PLACEHOLDER_ACTOR,
            archetype: None,
            fields: Vec::new(),
            game_state: Vec::new(),
            casts: Vec::new(),
            sighting: Sighting::default(),
        }
    }
}

impl Member {
    pub fn wire<A: Archive>(&mut self, archive: &mut A, rules: &Rules) -> Result<(), WireError> {
        self.index.wire(archive)?;
        codec::actor(archive, &mut self.actor)?;
        codec::optional_id(archive, rules, &mut self.archetype)?;
        archive.list(&mut self.fields, MAX_ITEMS, |a, (field, value)| {
            field.wire(a, rules, value)
        })?;
        if rules.has_movement() {
            self.sighting.wire(archive, rules.up())?;
        }
        archive.bytes(&mut self.game_state, MAX_GAME_STATE_BYTES)?;
        archive.list(&mut self.casts, MAX_ITEMS, |archive, cast| {
            cast.wire(archive)
        })
    }

    pub fn wire_all<A: Archive>(
        archive: &mut A,
        members: &mut Vec<Self>,
        rules: &Rules,
    ) -> Result<(), WireError> {
        archive.list(members, MAX_ITEMS, |archive, member| {
            member.wire(archive, rules)
        })
    }
}

/// An event of an actor in view, such as a one-shot cue.
#[derive(Debug)]
pub(crate) struct SharedEvent {
    pub index: NetIndex,
    pub kind: EventKind,
    /// How many beats before its record it happened. Sent only for the launch of a shot.
    pub age: u32,
}

impl SharedEvent {
    pub fn wire<A: Archive>(
        &mut self,
        archive: &mut A,
        rules: &Rules,
        contexts: ContextCodec<'_>,
    ) -> Result<(), WireError> {
        self.index.wire(archive)?;
        codec::event::wire(
            archive,
            rules,
            contexts,
            Audience::Observers,
            &mut self.kind,
        )?;
        if matches!(self.kind, EventKind::ShotLaunched { .. }) {
            archive.small(&mut self.age)?;
        }
        Ok(())
    }
}

/// The end of a shot. Its shooter may have left the view, and so has no index.
#[derive(Debug)]
pub(crate) struct ShotStop {
    pub shooter: ActorId,
    pub shot: ShotId,
    pub at: Vec3,
}

impl Default for ShotStop {
    fn default() -> Self {
        Self {
            shooter: PLACEHOLDER_ACTOR,
            shot: ShotId(0),
            at: Vec3::ZERO,
        }
    }
}

impl ShotStop {
    pub fn wire<A: Archive>(&mut self, archive: &mut A, rules: &Rules) -> Result<(), WireError> {
        codec::actor(archive, &mut self.shooter)?;
        archive.small(&mut self.shot.0)?;
        ContextCodec::whole(rules).vector(archive, &mut self.at)
    }
}

/// A cast broadcast, on a byte boundary.
#[derive(Debug, Default)]
pub(crate) struct Cast {
    /// The cast ended on the tick that it began, and no stop will follow.
    pub over: bool,
    /// The cast that stops, or is over, ran its whole time.
    pub finished: bool,
    pub broadcast: CastBroadcast,
    /// How long the cast takes, in a start only. Observers could not work that out.
    pub time: Time,
}

impl Wire for Cast {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        archive.flag(&mut self.over)?;
        archive.flag(&mut self.finished)?;
        archive.align()?;
        self.broadcast.wire(archive)?;
        if self.broadcast.started {
            codec::span(archive, &mut self.time)?;
        }
        Ok(())
    }
}
