//! What can be seen of an actor from outside, as a sorted list of small fields.

use std::cmp::Ordering;

use spellwire::{
    ActorId, AttributeId, EffectId, EventKind, Reading, Replicate, Rules, TagId, View, World,
};
use spellwire_wire::{Archive, WireError};

use crate::codec::{self, Dense};

/// One number about an actor. A field that is absent reads 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Field {
    /// The current value.
    Attribute(AttributeId),
    /// The count, children included.
    Tag(TagId),
    /// How many instances of this looping cue play.
    Cue(TagId),
    Stacks(EffectId),
    /// When the effect's last instance runs out, in seconds of game time.
    Expiry(EffectId),
    #[default]
    Team,
    /// Stands for the game's own bytes, which are no number.
    GameState,
}

/// For whom fields are gathered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reader {
    Owner,
    Observer { effects: bool },
}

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
            let (stacks, expiry) = (Self::Stacks(effect), Self::Expiry(effect));
            let kinds = [
                Self::Tag(tag),
                Self::Cue(tag),
                stacks,
                expiry,
                Self::Team,
                Self::GameState,
            ];
            codec::variant(archive, self, &kinds, 8)?;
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
            Self::Expiry(effect) => {
                codec::id(archive, rules, effect)?;
                archive.number(value)
            }
            Self::Team => archive.number(value),
            Self::GameState => Ok(()),
        }
    }

    /// Raises the events that tell a game of a change: those of looping cues, and the others too
    /// if it asked for `changes`.
    pub fn announce(
        self,
        previous: f64,
        value: f64,
        changes: bool,
        mut raise: impl FnMut(EventKind),
    ) {
        match self {
            Self::Cue(cue) => {
                (previous as u32..value as u32).for_each(|_| raise(EventKind::CueAdded { cue }));
                (value as u32..previous as u32).for_each(|_| raise(EventKind::CueRemoved { cue }));
            }
            _ if !changes || previous == value => {}
            Self::Attribute(attribute) => {
                raise(EventKind::AttributeChanged {
                    attribute,
                    previous,
                    value,
                });
            }
            Self::Tag(tag) => raise(EventKind::TagChanged {
                tag,
                count: value as u32,
            }),
            Self::Stacks(effect) => raise(EventKind::StacksChanged {
                effect,
                stacks: value as u32,
            }),
            Self::Expiry(_) | Self::Team | Self::GameState => {}
        }
    }
}

/// Replaces `fields` with those of `actor` that `reader` may know and that are not 0.
pub(crate) fn gather(
    world: &World,
    actor: ActorId,
    reader: Reader,
    fields: &mut Vec<(Field, f64)>,
) {
    let rules = world.rules();
    fields.clear();
    for attribute in rules.all::<AttributeId>() {
        let value = || world.read(actor, Reading::Current(attribute));
        let value = match (rules.replicate(attribute), reader) {
            (Replicate::All | Replicate::Owner, Reader::Owner) => value(),
            (Replicate::All, _) => rounded(value(), rules.precision(attribute)),
            _ => continue,
        };
        fields.push((Field::Attribute(attribute), value));
    }
    let attributes = fields.len();
    fields.extend(
        world
            .tags(actor)
            .map(|(tag, count)| (Field::Tag(tag), count.into())),
    );
    fields.extend(world.looping_cues(actor).map(|cue| (Field::Cue(cue), 1.0)));
    if reader != (Reader::Observer { effects: false }) {
        for effect in world.effects(actor) {
            fields.push((Field::Stacks(effect.effect), effect.stacks.into()));
            fields.push((
                Field::Expiry(effect.effect),
                (world.now() + effect.remaining).seconds(),
            ));
        }
    }
    fields.push((Field::Team, world.read(actor, Reading::Team)));
    fields[attributes..].sort_unstable_by_key(|&(field, _)| field);
    fields.dedup_by(|(field, value), (kept, total)| {
        if field == kept {
            *total = if matches!(field, Field::Expiry(_)) {
                total.max(*value)
            } else {
                *total + *value
            };
        }
        field == kept
    });
    fields.retain(|&(_, value)| value != 0.0 && !value.is_nan());
}

/// Calls `changed` with each field whose value differs between two sorted lists, and both values.
pub(crate) fn compare(
    mut old: &[(Field, f64)],
    mut new: &[(Field, f64)],
    mut changed: impl FnMut(Field, f64, f64),
) {
    loop {
        let (field, order) = match (old.first(), new.first()) {
            (None, None) => return,
            (Some(&(field, _)), None) => (field, Ordering::Less),
            (None, Some(&(field, _))) => (field, Ordering::Greater),
            (Some((one, _)), Some((other, _))) => (*one.min(other), one.cmp(other)),
        };
        let take = |list: &mut &[(Field, f64)]| list.split_off_first().map_or(0.0, |entry| entry.1);
        let previous = if order.is_le() { take(&mut old) } else { 0.0 };
        let value = if order.is_ge() { take(&mut new) } else { 0.0 };
        if previous != value {
            changed(field, previous, value);
        }
    }
}

/// The step to which `value` is rounded, unless it is too large to be counted in such steps.
fn step_for(value: f64, precision: Option<f64>) -> Option<f64> {
    precision.filter(|step| (value / step).abs() < 1e15)
}

fn rounded(value: f64, precision: Option<f64>) -> f64 {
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
