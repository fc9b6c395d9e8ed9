//! What can be seen of an actor from outside, as a sorted list of small fields.

mod encoding;

use std::cmp::Ordering;

use spellwire::{
    ActorId, AttributeId, EffectId, EventKind, Reading, Replicate, TagId, View, World,
};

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
    /// The part of those two that one actor applied. It goes only where that actor is shown.
    StacksFrom(EffectId, ActorId),
    ExpiryFrom(EffectId, ActorId),
    #[default]
    Team,
    /// Stands for the game's own bytes, which are no number.
    GameState,
}

/// For whom fields are gathered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Viewer {
    Owner,
    Observer { effects: bool },
}

impl Field {
    /// The other actor that it names.
    pub fn source(self) -> Option<ActorId> {
        match self {
            Self::StacksFrom(_, source) | Self::ExpiryFrom(_, source) => Some(source),
            Self::Attribute(_)
            | Self::Tag(_)
            | Self::Cue(_)
            | Self::Stacks(_)
            | Self::Expiry(_)
            | Self::Team
            | Self::GameState => None,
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
            Self::Expiry(_)
            | Self::StacksFrom(..)
            | Self::ExpiryFrom(..)
            | Self::Team
            | Self::GameState => {}
        }
    }
}

/// Replaces `fields` with those of `actor` that `viewer` may know and that are not 0.
pub(crate) fn gather(
    world: &World,
    actor: ActorId,
    viewer: Viewer,
    fields: &mut Vec<(Field, f64)>,
) {
    let rules = world.rules();
    fields.clear();
    for attribute in rules.all::<AttributeId>() {
        let value = || world.read(actor, Reading::Current(attribute));
        let value = match (rules.replicate(attribute), viewer) {
            (Replicate::All | Replicate::Owner, Viewer::Owner) => value(),
            (Replicate::All, _) => encoding::rounded(value(), rules.precision(attribute)),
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
    if viewer != (Viewer::Observer { effects: false }) {
        for instance in world.effects(actor) {
            let (effect, source) = (instance.effect, instance.source);
            let stacks = instance.stacks.into();
            let expiry = (world.now() + instance.remaining).seconds();
            fields.extend([
                (Field::Stacks(effect), stacks),
                (Field::Expiry(effect), expiry),
            ]);
            if viewer != Viewer::Owner {
                fields.push((Field::StacksFrom(effect, source), stacks));
                fields.push((Field::ExpiryFrom(effect, source), expiry));
            }
        }
    }
    fields.push((Field::Team, world.read(actor, Reading::Team)));
    fields[attributes..].sort_unstable_by_key(|&(field, _)| field);
    merge_repeats(fields);
    fields.retain(|&(_, value)| value != 0.0 && !value.is_nan());
}

/// A field's value in a sorted list.
pub(crate) fn value_in(sorted: &[(Field, f64)], field: Field) -> f64 {
    let place = sorted.binary_search_by_key(&field, |&(field, _)| field);
    place.map_or(0.0, |place| sorted[place].1)
}

/// Makes one entry of each run of the same field: the latest expiry, or else the sum.
fn merge_repeats(sorted: &mut Vec<(Field, f64)>) {
    sorted.dedup_by(|(field, value), (kept, total)| {
        if field != kept {
            return false;
        }
        let is_expiry = matches!(field, Field::Expiry(_) | Field::ExpiryFrom(..));
        *total = if is_expiry {
            total.max(*value)
        } else {
            *total + *value
        };
        true
    });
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
