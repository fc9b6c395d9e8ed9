//! The records of the log. Each starts on a byte, with its kind.

use spellwire::state::ActorState;
use spellwire::{ActorId, Context, PhaseId, Rules, Sources, TagId, TaskId, Time};
use spellwire_wire::{Archive, NetIndex, Wire, WireError};

use super::Beat;
use crate::codec::{self, Dense, OwnEvent, PLACEHOLDER_ACTOR, StateCodec};
use crate::field::Field;
use crate::limits::{MAX_GAME_STATE_BYTES, MAX_RECORD_BYTES};
use crate::{CastBroadcast, ContextCodec};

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
}

impl Wire for RecordKind {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        use RecordKind::*;
        let kinds = [
            Later,
            Long,
            Welcome,
            Rules,
            Phase,
            TaskAdded,
            TaskRemoved,
            Possess,
            Owner,
            Roster,
            Enter,
            Leave,
            Cue,
            Cast,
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

/// A reloaded ruleset: its hash, and its files by name.
#[derive(Debug, Default)]
pub(crate) struct RuleFiles {
    hash: u64,
    files: Vec<(String, String)>,
    imports: Vec<(String, Vec<u8>)>,
    tick_rate: Option<u32>,
}

impl RuleFiles {
    pub fn of(rules: &Rules) -> Self {
        let sources = rules.sources();
        Self {
            hash: rules.hash(),
            files: sources
                .files()
                .map(|(name, text)| (name.into(), text.into()))
                .collect(),
            imports: sources
                .imports()
                .map(|(name, bytes)| (name.into(), bytes.into()))
                .collect(),
            tick_rate: sources.tick_rate(),
        }
    }

    /// Loads them with the extensions of `old`. Nothing, unless that gives what the server has.
    pub fn load(self, old: &Rules) -> Option<Rules> {
        let rules = old.recompile(Sources::new(self.files, self.imports, self.tick_rate));
        rules.ok().filter(|rules| rules.hash() == self.hash)
    }
}

impl Wire for RuleFiles {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        archive.bits(&mut self.hash, 64)?;
        archive.option(&mut self.tick_rate, A::varint)?;
        archive.list(&mut self.files, MAX_ITEMS, |archive, (name, text)| {
            archive.text(name, MAX_ITEMS)?;
            archive.text(text, MAX_ITEMS)
        })?;
        archive.list(&mut self.imports, MAX_ITEMS, |archive, (name, contents)| {
            archive.text(name, MAX_ITEMS)?;
            archive.bytes(contents, MAX_ITEMS)
        })
    }
}

/// A task that holds a phase, as a loading screen lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhaseTask {
    /// The id that the server's game gave it.
    pub id: TaskId,
    /// The phase that waits for it.
    pub phase: PhaseId,
    /// What it says.
    pub text: String,
}

impl PhaseTask {
    pub(crate) const BLANK: Self = Self {
        id: TaskId(0),
        phase: PhaseId::FIRST,
        text: String::new(),
    };

    pub(crate) fn wire<A: Archive>(&mut self, a: &mut A, rules: &Rules) -> Result<(), WireError> {
        a.varint(&mut self.id.0)?;
        codec::id(a, rules, &mut self.phase)?;
        a.text(&mut self.text, spellwire::limits::TASK_TEXT)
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

/// An actor that comes into view, with all that observers may know of it.
#[derive(Debug)]
pub(crate) struct Member {
    pub index: NetIndex,
    pub actor: ActorId,
    pub fields: Vec<(Field, f64)>,
    pub game_state: Vec<u8>,
    pub casts: Vec<CastBroadcast>,
}

impl Default for Member {
    fn default() -> Self {
        let (index, fields, game_state, casts) = Default::default();
        Self {
            index,
            actor: PLACEHOLDER_ACTOR,
            fields,
            game_state,
            casts,
        }
    }
}

impl Member {
    pub fn wire<A: Archive>(&mut self, archive: &mut A, rules: &Rules) -> Result<(), WireError> {
        self.index.wire(archive)?;
        codec::actor(archive, &mut self.actor)?;
        archive.list(&mut self.fields, MAX_ITEMS, |a, (field, value)| {
            field.wire(a, rules, value)
        })?;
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

/// A one-shot cue on an actor in view.
#[derive(Debug)]
pub(crate) struct Cue {
    pub index: NetIndex,
    pub cue: TagId,
    pub value: f64,
    pub context: Context,
}

impl Cue {
    pub const BLANK: Self = Self {
        index: NetIndex(0),
        cue: TagId::FIRST,
        value: 0.0,
        context: Context::new(),
    };

    pub fn wire<A: Archive>(
        &mut self,
        archive: &mut A,
        rules: &Rules,
        contexts: ContextCodec<'_>,
    ) -> Result<(), WireError> {
        self.index.wire(archive)?;
        codec::id(archive, rules, &mut self.cue)?;
        archive.number(&mut self.value)?;
        contexts.wire(archive, &mut self.context)
    }
}

/// A cast broadcast, on a byte boundary.
#[derive(Debug, Default)]
pub(crate) struct Cast {
    /// The cast ended on the tick that it began, and no stop will follow.
    pub over: bool,
    pub broadcast: CastBroadcast,
}

impl Wire for Cast {
    fn wire<A: Archive>(&mut self, archive: &mut A) -> Result<(), WireError> {
        archive.flag(&mut self.over)?;
        archive.align()?;
        self.broadcast.wire(archive)
    }
}
