//! The events that an owner is told about its own actor.

use spellwire::{
    AbilityId, Context, EffectId, EventKind, PredictionKey, Refusal, Rejection, Rules, TagId, Time,
};
use spellwire_wire::{Archive, WireError};

use super::{ContextCodec, Dense, PLACEHOLDER_ACTOR};

/// What an event is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Effect(EffectId),
    Ability(AbilityId),
    Cue(TagId),
}

impl Subject {
    /// The subject of a kind of event that travels. Other kinds follow from state, or are secret.
    pub fn of(kind: &EventKind) -> Option<Self> {
        match *kind {
            EventKind::Applied { effect, .. }
            | EventKind::Refused { effect, .. }
            | EventKind::Executed { effect }
            | EventKind::Expired { effect }
            | EventKind::Removed { effect } => Some(Self::Effect(effect)),
            EventKind::Activated { ability }
            | EventKind::Rejected { ability, .. }
            | EventKind::Committed { ability }
            | EventKind::Ended { ability }
            | EventKind::Cancelled { ability }
            | EventKind::CastStarted { ability, .. }
            | EventKind::CastStopped { ability } => Some(Self::Ability(ability)),
            EventKind::Cue { cue, .. }
            | EventKind::CueAdded { cue }
            | EventKind::CueRemoved { cue } => Some(Self::Cue(cue)),
            _ => None,
        }
    }
}

/// An event whose kind has a [`Subject`].
#[derive(Clone, Debug)]
pub(crate) struct OwnEvent {
    pub key: Option<PredictionKey>,
    pub kind: EventKind,
}

impl Default for OwnEvent {
    fn default() -> Self {
        Self {
            key: None,
            kind: EventKind::Executed {
                effect: EffectId::FIRST,
            },
        }
    }
}

/// Each kind at the position of its code.
static KINDS: [EventKind; 15] = {
    let effect = EffectId::FIRST;
    let ability = AbilityId::FIRST;
    [
        EventKind::Applied {
            effect,
            source: PLACEHOLDER_ACTOR,
        },
        EventKind::Refused {
            effect,
            reason: Refusal::Blocked,
        },
        EventKind::Executed { effect },
        EventKind::Expired { effect },
        EventKind::Removed { effect },
        EventKind::Activated { ability },
        EventKind::Rejected {
            ability,
            reason: Rejection::NotGranted,
        },
        EventKind::Committed { ability },
        EventKind::Ended { ability },
        EventKind::Cancelled { ability },
        EventKind::CastStarted {
            ability,
            time: Time::ZERO,
        },
        EventKind::CastStopped { ability },
        EventKind::Cue {
            cue: TagId::FIRST,
            value: 0.0,
            context: Context::new(),
        },
        EventKind::CueAdded { cue: TagId::FIRST },
        EventKind::CueRemoved { cue: TagId::FIRST },
    ]
};

impl OwnEvent {
    pub fn wire<A: Archive>(&mut self, archive: &mut A, rules: &Rules) -> Result<(), WireError> {
        super::key(archive, &mut self.key)?;
        super::variant(archive, &mut self.kind, &KINDS, 16)?;
        match &mut self.kind {
            EventKind::Applied { effect, source } => {
                super::id(archive, rules, effect)?;
                super::actor(archive, source)
            }
            EventKind::Refused { effect, reason } => {
                super::id(archive, rules, effect)?;
                super::variant(archive, reason, Refusal::ALL, 8)
            }
            EventKind::Executed { effect }
            | EventKind::Expired { effect }
            | EventKind::Removed { effect } => super::id(archive, rules, effect),
            EventKind::Rejected { ability, reason } => {
                super::id(archive, rules, ability)?;
                super::variant(archive, reason, Rejection::ALL, 8)
            }
            EventKind::CastStarted { ability, time } => {
                let mut micros = time.micros();
                super::id(archive, rules, ability)?;
                archive.varint(&mut micros)?;
                *time = Time::from_micros(micros);
                Ok(())
            }
            EventKind::Activated { ability }
            | EventKind::Committed { ability }
            | EventKind::Ended { ability }
            | EventKind::Cancelled { ability }
            | EventKind::CastStopped { ability } => super::id(archive, rules, ability),
            EventKind::Cue {
                cue,
                value,
                context,
            } => {
                super::id(archive, rules, cue)?;
                archive.number(value)?;
                ContextCodec::exact(rules).wire(archive, context)
            }
            EventKind::CueAdded { cue } | EventKind::CueRemoved { cue } => {
                super::id(archive, rules, cue)
            }
            _ => Err(WireError::OutOfRange),
        }
    }
}
