//! What can be seen of an actor from outside, as a sorted list of small fields.

mod encoding;

use std::cmp::Ordering;

use spellwire::{
    ActorId, AttributeId, Body, EffectId, EffectSummary, EventKind, Reading, Replicate, TagId,
    View, World,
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
    /// The whole duration of that instance, in seconds.
    Duration(EffectId),
    /// The part of those three that one actor applied. It goes only where that actor is shown.
    StacksFrom(EffectId, ActorId),
    ExpiryFrom(EffectId, ActorId),
    DurationFrom(EffectId, ActorId),
    #[default]
    Team,
    /// Stands for the game's own bytes, which are no number.
    GameState,
    /// Stands for its place and facing, which are none either.
    Sighting,
    Radius,
    /// The [`BODY_FLAGS`] in which it differs from a plain body.
    Body,
    /// 1 for the actor that summoned it. It goes only where that actor is shown.
    Summoner(ActorId),
}

/// The flags of a body, from the lowest bit of [`Field::Body`] on.
const BODY_FLAGS: [fn(&mut Body) -> &mut bool; 4] = [
    |body| &mut body.targetable,
    |body| &mut body.hidden,
    |body| &mut body.solid,
    |body| &mut body.movable,
];

/// The body that the values of [`Field::Radius`] and [`Field::Body`] describe.
pub(crate) fn body(radius: f64, flags: f64) -> Body {
    let mut body = Body::default();
    body.radius = radius;
    for (bit, flag) in BODY_FLAGS.iter().enumerate() {
        *flag(&mut body) ^= flags as u32 >> bit & 1 == 1;
    }
    body
}

fn gather_body(mut body: Body, fields: &mut Vec<(Field, f64)>) {
    let flags = BODY_FLAGS.iter().rfold(0, |flags, flag| {
        2 * flags + u32::from(flag(&mut body) != flag(&mut Body::default()))
    });
    fields.extend([(Field::Radius, body.radius), (Field::Body, flags.into())]);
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
            Self::StacksFrom(_, source)
            | Self::ExpiryFrom(_, source)
            | Self::DurationFrom(_, source)
            | Self::Summoner(source) => Some(source),
            Self::Attribute(_)
            | Self::Tag(_)
            | Self::Cue(_)
            | Self::Stacks(_)
            | Self::Expiry(_)
            | Self::Duration(_)
            | Self::Team
            | Self::GameState
            | Self::Sighting
            | Self::Radius
            | Self::Body => None,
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
            | Self::Duration(_)
            | Self::DurationFrom(..)
            | Self::Team
            | Self::GameState
            | Self::Sighting
            | Self::Radius
            | Self::Body
            | Self::Summoner(_) => {}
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
    match viewer {
        Viewer::Owner => fields.extend(world.effects(actor).flat_map(|it| {
            let expiry = (world.now() + it.remaining).seconds();
            [
                (Field::Stacks(it.effect), it.stacks.into()),
                (Field::Expiry(it.effect), expiry),
            ]
        })),
        Viewer::Observer { effects: true } => gather_effects(world, actor, fields),
        Viewer::Observer { effects: false } => {}
    }
    if viewer != Viewer::Owner {
        if let Some(body) = world.body(actor).ok().filter(|it| *it != Body::default()) {
            gather_body(body, fields);
        }
        fields.extend(world.summoner(actor).map(|it| (Field::Summoner(it), 1.0)));
    }
    fields.push((Field::Team, world.read(actor, Reading::Team)));
    fields[attributes..].sort_unstable_by_key(|&(field, _)| field);
    merge_repeats(fields);
    fields.retain(|&(_, value)| value != 0.0 && !value.is_nan());
}

/// Adds what a party frame shows: each effect in all, and for each of its sources.
fn gather_effects(world: &World, actor: ActorId, fields: &mut Vec<(Field, f64)>) {
    let mut summaries = world.effect_summaries(actor).peekable();
    let mut last: Option<EffectSummary> = None;
    while let Some(it) = summaries.next() {
        let (effect, stacks) = (it.effect, it.stacks.into());
        let expiry = (world.now() + it.remaining).seconds();
        fields.extend([
            (Field::Stacks(effect), stacks),
            (Field::Expiry(effect), expiry),
        ]);
        if let Some(source) = it.source {
            fields.extend([
                (Field::StacksFrom(effect, source), stacks),
                (Field::ExpiryFrom(effect, source), expiry),
                (Field::DurationFrom(effect, source), it.duration.seconds()),
            ]);
        }
        last = last
            .filter(|last| last.remaining >= it.remaining)
            .or(Some(it));
        if let Some(last) =
            last.take_if(|_| summaries.peek().is_none_or(|next| next.effect != effect))
        {
            fields.push((Field::Duration(effect), last.duration.seconds()));
        }
    }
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
        let is_expiry = matches!(field, Field::Expiry(_));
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
