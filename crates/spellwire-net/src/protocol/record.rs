//! The records of the log. Each starts on a byte, with its kind.

mod group;
mod rule_files;
mod task;

pub(crate) use group::{Cast, Cue, Member};
pub(crate) use rule_files::RuleFiles;
use spellwire::state::ActorState;
use spellwire::{ActorId, Rules, Time};
use spellwire_wire::{Archive, Wire, WireError};
pub use task::TaskInfo;

use super::Beat;
use crate::codec::{self, OwnEvent, PLACEHOLDER_ACTOR, StateCodec};
use crate::limits::MAX_RECORD_BYTES;

/// No list in a record is longer; the size of the record bounds it first.
const MAX_ITEMS: usize = MAX_RECORD_BYTES;

/// The first four bits of a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RecordKind {
    /// The records that follow are so many beats later.
    #[default]
    Later,
    /// The next record is long: it is not worth reading before so many bytes are there.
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
    Cue,
    Cast,
    /// When the phase's duration runs out. A new phase has none until this says so.
    PhaseEnds,
}

impl Wire for RecordKind {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        use RecordKind::*;
        #[rustfmt::skip]
        let kinds = [
            Later, Long, Welcome, Rules, Phase, TaskAdded, TaskRemoved, Possess, Owner, Roster,
            Enter, Leave, Cue, Cast, PhaseEnds,
        ];
        codec::variant(archive, self, &kinds, 16)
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

/// The client's own actor at the end of a beat, and what befell it since the last such record.
#[derive(Debug, Default)]
pub(crate) struct Owner {
    pub commands_run: u32,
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
        archive.varint(&mut self.commands_run)?;
        archive.list(&mut self.events, MAX_ITEMS, |archive, event| {
            event.wire(archive, rules)
        })?;
        StateCodec { rules, now }.wire(archive, &mut self.state, old)
    }
}
