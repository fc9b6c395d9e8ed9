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
    merge_repeats(fields);
    fields.retain(|&(_, value)| value != 0.0 && !value.is_nan());
}

/// Makes one entry of each run of the same field: the latest expiry, or else the sum.
fn merge_repeats(sorted: &mut Vec<(Field, f64)>) {
    sorted.dedup_by(|(field, value), (kept, total)| {
        if field != kept {
            return false;
        }
        *total = match field {
            Field::Expiry(_) => total.max(*value),
            _ => *total + *value,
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
