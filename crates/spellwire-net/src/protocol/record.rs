//! The records of the log. Each starts on a byte, with its kind.

mod group;
mod rule_files;
mod task;

pub(crate) use group::{Cast, Member, SharedEvent, ShotStop};
pub(crate) use rule_files::RuleFiles;
use spellwire::internals::state::{ActorState, Note};
use spellwire::{ActorId, Audience, EventKind, PredictionKey, Rules, Time};
use spellwire_wire::{Archive, Wire, WireError};
pub use task::TaskInfo;

use super::Beat;
use crate::limits::MAX_RECORD_BYTES;
use crate::protocol::codec::{self, ContextCodec, PLACEHOLDER_ACTOR, StateCodec};
use crate::protocol::progress::CommandProgress;

/// No list in a record is longer; the size of the record bounds it first.
const MAX_ITEMS: usize = MAX_RECORD_BYTES;

/// What a record starts with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RecordKind {
    /// The records that follow are so many beats later.
    #[default]
    Later,
    /// Nothing more is read before so many bytes are there.
    Long,
    Welcome,
    Rules,
    Phase,
    TaskAdded,
    TaskRemoved,
    Possess,
    Owner,
    /// Every [`Member`] of the group, in place of those known.
    Roster,
    Enter,
    Leave,
    /// A [`SharedEvent`].
    Event,
    Cast,
    /// When the phase's duration runs out. A new phase has none until this says so.
    PhaseEnds,
    /// Events of the client's own actor that came before another record. An [`Owner`] follows.
    OwnEvents,
    /// The bytes of a message of the game's.
    Message,
    /// How many of the client's messages the game has been given.
    MessagesTaken,
    /// As `Leave`, for an actor that has hidden.
    Vanish,
    ShotStop,
}

impl Wire for RecordKind {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        use RecordKind::*;
        /// This code, in the first four bits, says that four more are added to it.
        const ESCAPE: u32 = 15;
        #[rustfmt::skip]
        let kinds = [
            Later, Long, Welcome, Rules, Phase, TaskAdded, TaskRemoved, Possess, Owner, Roster,
            Enter, Leave, Event, Cast, PhaseEnds, OwnEvents, Message, MessagesTaken,
            Vanish, ShotStop,
        ];
        let mut first = (*self as u32).min(ESCAPE);
        let mut more = *self as u32 - first;
        archive.below(&mut first, 16)?;
        if first == ESCAPE {
            archive.below(&mut more, 16)?;
        }
        *self = *(kinds.get((first + more) as usize)).ok_or(WireError::OutOfRange)?;
        Ok(())
    }
}

/// Opens a log, and follows new rules. It empties the list of tasks.
#[derive(Debug, Default)]
pub(crate) struct Welcome {
    pub beat: Beat,
    /// The world's first tick: it stands still until this beat.
    pub origin: Beat,
    pub phase: u32,
}

impl Wire for Welcome {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        super::beat(archive, &mut self.beat)?;
        super::beat(archive, &mut self.origin)?;
        archive.varint(&mut self.phase)
    }
}

/// Gives the client an actor, or none. The next [`Owner`] starts from an empty state.
#[derive(Debug, Default)]
pub(crate) struct Possess {
    pub epoch: u32,
    pub actor: Option<ActorId>,
}

impl Wire for Possess {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        archive.small(&mut self.epoch)?;
        archive.masked(|fields| {
            fields.when(self.actor.is_some(), |archive| {
                codec::actor(archive, self.actor.get_or_insert(PLACEHOLDER_ACTOR))
            })
        })
    }
}

/// An event of the client's own actor.
#[derive(Debug)]
pub(crate) struct OwnEvent {
    /// How many beats before its record it happened.
    pub age: u32,
    pub key: Option<PredictionKey>,
    pub kind: EventKind,
    pub note: Note,
}

impl Default for OwnEvent {
    fn default() -> Self {
        Self {
            age: 0,
            key: None,
            kind: codec::event::placeholder(),
            note: Note::NONE,
        }
    }
}

impl OwnEvent {
    pub fn wire_all<A: Archive>(
        archive: &mut A,
        events: &mut Vec<Self>,
        rules: &Rules,
    ) -> Result<(), WireError> {
        let contexts = ContextCodec::exact(rules);
        archive.list(events, MAX_ITEMS, |archive, event| {
            archive.small(&mut event.age)?;
            codec::key(archive, &mut event.key)?;
            codec::event::wire(archive, rules, contexts, Audience::Owner, &mut event.kind)?;
            codec::event::note(archive, rules, &event.kind, &mut event.note)
        })
    }
}

/// The client's own actor at the end of a beat, and what befell it since the last such record.
#[derive(Debug, Default)]
pub(crate) struct Owner {
    pub progress: CommandProgress,
    pub events: Vec<OwnEvent>,
    /// A reader's must start as a copy of the old state.
    pub state: ActorState,
}

impl Owner {
    pub fn wire<A: Archive>(
        &mut self,
        archive: &mut A,
        rules: &Rules,
        now: Time,
        old: &ActorState,
    ) -> Result<(), WireError> {
        self.progress.wire(archive, rules)?;
        OwnEvent::wire_all(archive, &mut self.events, rules)?;
        StateCodec { rules, now }.wire(archive, &mut self.state, old)
    }
}
