//! A field and its value on the wire.

use spellwire::{AttributeId, EffectId, Rules, TagId};
use spellwire_wire::{Archive, WireError};

use super::Field;
use crate::protocol::codec::{self, Dense, NOBODY};

impl Field {
    pub fn wire<A: Archive>(
        &mut self,
        archive: &mut A,
        rules: &Rules,
        value: &mut f64,
    ) -> Result<(), WireError> {
        let mut is_attribute = matches!(self, Self::Attribute(_));
        archive.flag(&mut is_attribute)?;
        if !is_attribute {
            let (tag, effect) = (TagId::FIRST, EffectId::FIRST);

            let kinds = [
                Self::Tag(tag),
                Self::Cue(tag),
                Self::Stacks(effect),
                Self::Expiry(effect),
                Self::Team,
                Self::GameState,
                Self::StacksFrom(effect, NOBODY),
                Self::ExpiryFrom(effect, NOBODY),
                Self::Duration(effect),
                Self::DurationFrom(effect, NOBODY),
                Self::Sighting,
                Self::Radius,
                Self::Body,
                Self::Summoner(NOBODY),
            ];
            codec::variant(archive, self, &kinds, 16)?;
        } else if A::READING {
            *self = Self::Attribute(AttributeId::FIRST);
        }
        match self {
            Self::Attribute(attribute) => {
                codec::id(archive, rules, attribute)?;
                attribute_value(archive, value, rules.precision(*attribute))
            }
            Self::Tag(tag) => {
                codec::id(archive, rules, tag)?;
                count(archive, value, u32::MAX as usize)
            }
            Self::Cue(cue) => {
                codec::id(archive, rules, cue)?;
                count(archive, value, spellwire::limits::EFFECTS_PER_ACTOR)
            }
            Self::Stacks(effect) => {
                codec::id(archive, rules, effect)?;
                count(archive, value, u32::MAX as usize)
            }
            Self::Expiry(effect) | Self::Duration(effect) => {
                codec::id(archive, rules, effect)?;
                archive.number(value)
            }
            Self::StacksFrom(effect, source) => {
                codec::id(archive, rules, effect)?;
                codec::actor(archive, source)?;
                count(archive, value, u32::MAX as usize)
            }
            Self::ExpiryFrom(effect, source) | Self::DurationFrom(effect, source) => {
                codec::id(archive, rules, effect)?;
                codec::actor(archive, source)?;
                archive.number(value)
            }
            Self::Team => archive.number(value),
            Self::Radius => {
                archive.number(value)?;
                let is_sound = (0.0..f64::INFINITY).contains(value);
                is_sound.then_some(()).ok_or(WireError::OutOfRange)
            }
            Self::Body => count(archive, value, (1 << super::BODY_FLAGS.len()) - 1),
            Self::Summoner(summoner) => {
                codec::actor(archive, summoner)?;
                count(archive, value, 1)
            }
            Self::GameState | Self::Sighting => Ok(()),
        }
    }
}

/// The step to which `value` is rounded, unless it is too large to be counted in such steps.
fn step_for(value: f64, precision: Option<f64>) -> Option<f64> {
    precision.filter(|step| (value / step).abs() < 1e15)
}

/// What an observer reads when it is sent `value`.
pub(super) fn rounded(value: f64, precision: Option<f64>) -> f64 {
    step_for(value, precision).map_or(value, |step| (value / step).round() * step)
}

fn attribute_value<A: Archive>(
    archive: &mut A,
    value: &mut f64,
    precision: Option<f64>,
) -> Result<(), WireError> {
    let Some(step) = precision else {
        return archive.number(value);
    };
    let mut countable = step_for(*value, precision).is_some();
    archive.flag(&mut countable)?;
    if countable {
        archive.quantized(value, step)
    } else {
        archive.number(value)
    }
}

fn count<A: Archive>(archive: &mut A, value: &mut f64, limit: usize) -> Result<(), WireError> {
    let mut count = (*value as usize).min(limit);
    archive.length(&mut count, limit)?;
    *value = count as f64;
    Ok(())
}
