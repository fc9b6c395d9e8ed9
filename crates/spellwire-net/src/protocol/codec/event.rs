//! Events on the wire. Who is told of each type, and its fields, come from the core's table.

use std::convert::Infallible;

use spellwire::internals::state::{
    Age, DetailMut, Note, WHYS, blank_event, subject_of_why, visit_details,
};
use spellwire::{
    ActorId, Audience, Context, Detail, EventKind, EventSubject, EventType, Refusal, Rejection,
    Rules, Shot, ShotKind, Why,
};
use spellwire_wire::{Archive, WireError};

use super::{ContextCodec, NOBODY};

/// Whether a record for `audience` can hold a type of event. An owner is told all that observers
/// are, and what everyone is told has records of its own.
pub(crate) const fn is_for(audience: Audience, of: EventType) -> bool {
    let told = of.audience() as u8;
    audience as u8 <= told && told < Audience::Everyone as u8
}

/// A bit for each type that [`is_for`] an audience.
const fn types_for(audience: Audience) -> u64 {
    let (mut types, mut all) = (0, EventType::ALL);
    while let [of, rest @ ..] = all {
        types |= (is_for(audience, *of) as u64) << *of as u32;
        all = rest;
    }
    types
}

/// What a reader holds before it has read an event.
pub(crate) fn placeholder() -> EventKind {
    blank_event(EventType::Executed)
}

/// Its type, as a position among those for `audience`, and then its fields.
pub(crate) fn wire<A: Archive>(
    archive: &mut A,
    rules: &Rules,
    contexts: ContextCodec<'_>,
    audience: Audience,
    kind: &mut EventKind,
) -> Result<(), WireError> {
    let types = if audience == Audience::Owner {
        const { types_for(Audience::Owner) }
    } else {
        const { types_for(Audience::Observers) }
    };
    let own = 1 << kind.event_type() as u32;
    let mut position = if types & own == 0 {
        u32::MAX
    } else {
        (types & (own - 1)).count_ones()
    };
    archive.below(&mut position, types.count_ones())?;
    if A::READING {
        let mut types = EventType::ALL.iter().filter(|&&of| is_for(audience, of));
        *kind = blank_event(*types.nth(position as usize).ok_or(WireError::OutOfRange)?);
    }
    visit_details(kind, |detail| match detail {
        DetailMut::Effect(effect) => super::id(archive, rules, effect),
        DetailMut::Ability(ability) => super::id(archive, rules, ability),
        DetailMut::Tag(tag) => super::id(archive, rules, tag),
        DetailMut::Attribute(attribute) => super::id(archive, rules, attribute),
        DetailMut::Phase(phase) => super::id(archive, rules, phase),
        DetailMut::Archetype(archetype) => super::id(archive, rules, archetype),
        DetailMut::Position(position) => contexts.vector(archive, position),
        DetailMut::ShotId(shot) => archive.small(&mut shot.0),
        DetailMut::Shot(it) => shot(archive, rules, contexts, it),
        DetailMut::Task(task) => archive.varint(&mut task.0),
        DetailMut::Actor(actor) => contexts.actor_or_nobody(archive, actor),
        DetailMut::Refusal(reason) => one_of(archive, reason, Refusal::ALL),
        DetailMut::Rejection(reason) => one_of(archive, reason, Rejection::ALL),
        DetailMut::Time(time) => super::span(archive, time),
        DetailMut::Number(number) => archive.number(number),
        DetailMut::Count(count) => archive.small(count),
        DetailMut::Context(context) => told_context(archive, rules, contexts, context),
        DetailMut::Target(target) => contexts.wire_target(archive, target),
        DetailMut::Text(_) | DetailMut::Fault(_) | DetailMut::Emitted(_) => Err(
            WireError::Invalid("an event has a field that cannot travel"),
        ),
    })
}

fn shot<A: Archive>(
    archive: &mut A,
    rules: &Rules,
    contexts: ContextCodec<'_>,
    shot: &mut Shot,
) -> Result<(), WireError> {
    let mut kind = shot.kind.index() as u32;
    archive.below(&mut kind, rules.shot_kinds().len() as u32)?;
    shot.kind = ShotKind::from_index(kind as usize);
    archive.small(&mut shot.id.0)?;
    super::optional_id(archive, rules, &mut shot.ability)?;
    contexts.vector(archive, &mut shot.from)?;
    contexts.vector(archive, &mut shot.to)?;
    archive.number(&mut shot.speed)?;
    archive.number(&mut shot.radius)
}

/// The effect is no part of a context's own layout.
fn told_context<A: Archive>(
    archive: &mut A,
    rules: &Rules,
    contexts: ContextCodec<'_>,
    context: &mut Context,
) -> Result<(), WireError> {
    let mut effect = context.effect();
    contexts.wire(archive, context)?;
    super::optional_id(archive, rules, &mut effect)?;
    *context = std::mem::take(context).with_effect(effect);
    Ok(())
}

/// What an owner's event says beyond its `kind`, which has been read by now.
pub(crate) fn note<A: Archive>(
    archive: &mut A,
    rules: &Rules,
    kind: &EventKind,
    note: &mut Note,
) -> Result<(), WireError> {
    let (mut source, mut age, mut why) = match *note {
        Note::Effect { source, age } => (source, age, None),
        Note::Why(why) => (NOBODY, Age(0), why),
    };
    if let Some(EventSubject::Effect(effect)) = kind.subject() {
        match source_of(kind) {
            Some(named) => source = named,
            None => ContextCodec::whole(rules).actor_or_nobody(archive, &mut source)?,
        }
        if rules.is_lasting(effect) {
            archive.varint(&mut age.0)?;
        }
        *note = Note::Effect { source, age };
    } else if let EventKind::CastStopped { .. } = kind {
        let mut finished = why.is_none();
        archive.flag(&mut finished)?;
        *note = Note::of_cast(finished);
    } else if let EventKind::Rejected { .. } | EventKind::Cancelled { .. } = kind {
        let why = why.get_or_insert(Why::Condition);
        one_of(archive, why, WHYS)?;
        if let Some((position, count)) = subject_of_why(why, rules) {
            archive.below(position, count as u32)?;
        }
        *note = (*why).into();
    }
    Ok(())
}

fn one_of<A: Archive, T: Clone>(
    archive: &mut A,
    value: &mut T,
    all: &[T],
) -> Result<(), WireError> {
    super::variant(archive, value, all, all.len() as u32)
}

/// Calls `edit` with each field of an event.
pub(crate) fn edit(kind: &mut EventKind, mut edit: impl FnMut(DetailMut<'_>)) {
    let Ok(()) = visit_details::<Infallible>(kind, |detail| {
        edit(detail);
        Ok(())
    });
}

/// Who is behind an event: the actor that it names, or its context's instigator.
pub(crate) fn source_of(kind: &EventKind) -> Option<ActorId> {
    let mut source = None;
    kind.for_each_detail(|_, detail| {
        if let Detail::Actor(&actor) = detail {
            source = source.or(Some(actor));
        } else if let Detail::Context(context) = detail {
            source = source.or(context.instigator());
        }
    });
    source
}

/// Calls `see` with every actor that an event names.
pub(crate) fn for_each_actor(kind: &EventKind, note: Note, mut see: impl FnMut(ActorId)) {
    if let Note::Effect { source, .. } = note {
        see(source);
    }
    kind.for_each_detail(|_, detail| {
        if let Detail::Actor(&actor) = detail {
            see(actor);
        } else if let Detail::Context(context) = detail {
            actors_in(context).for_each(&mut see);
        }
    });
}

/// Every actor that a context names.
pub(crate) fn actors_in(context: &Context) -> impl Iterator<Item = ActorId> {
    let struck = context.hit().and_then(|hit| hit.actor);
    let single = [context.instigator(), context.causer(), struck];
    single
        .into_iter()
        .flatten()
        .chain(context.actors().iter().copied())
}

#[cfg(test)]
mod tests {
    use spellwire_wire::{Reader, Writer};

    use super::*;

    #[test]
    fn every_event_travels_to_its_audience_and_to_no_other() {
        let rules = "attributes.A = 1\neffects.E.grants = ['T']\neffects.E.duration = 1\n[abilities.B]\nsteps = [{ emit = 'S', toward = 'facing', range = 1 }]\n[archetypes.C]";
        let rules: Rules = rules.parse().unwrap();
        let contexts = ContextCodec::exact(&rules);
        for audience in [Audience::Owner, Audience::Observers] {
            for &of in EventType::ALL {
                let (mut bytes, mut read) = (Vec::new(), placeholder());
                let mut writer = Writer::new(&mut bytes);
                let written = wire(
                    &mut writer,
                    &rules,
                    contexts,
                    audience,
                    &mut blank_event(of),
                );
                assert_eq!(written.is_ok(), is_for(audience, of), "{of:?}");
                if written.is_ok() {
                    wire(
                        &mut Reader::new(&bytes),
                        &rules,
                        contexts,
                        audience,
                        &mut read,
                    )
                    .unwrap();
                    assert_eq!(read, blank_event(of));
                }
            }
        }
    }
}
