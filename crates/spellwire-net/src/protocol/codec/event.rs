//! Events on the wire. Who is told of each type, and its fields, come from the core's table.

use std::convert::Infallible;

use spellwire::internals::state::{DetailMut, blank_event, visit_details};
use spellwire::{AbilityId, Shot, ShotKind};
use spellwire::{
    ActorId, Audience, Context, Detail, EventKind, EventType, Refusal, Rejection, Rules,
};
use spellwire_wire::{Archive, WireError};

use super::ContextCodec;

/// Whether a record for `audience` can hold a type of event. An owner is told all that observers
/// are, and what everyone is told has records of its own.
pub(crate) fn is_for(audience: Audience, of: EventType) -> bool {
    (audience..Audience::Everyone).contains(&of.audience())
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
    let types = || {
        EventType::ALL
            .iter()
            .copied()
            .filter(|&of| is_for(audience, of))
    };
    let position = types().position(|of| of == kind.event_type());
    let mut position = position.map_or(u32::MAX, |position| position as u32);
    archive.below(&mut position, types().count() as u32)?;
    if A::READING {
        *kind = blank_event(
            types()
                .nth(position as usize)
                .ok_or(WireError::OutOfRange)?,
        );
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
        DetailMut::Context(context) => contexts.wire(archive, context),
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
    let mut ability = shot.ability.unwrap_or(AbilityId::from_index(0));
    let mut has_ability = shot.ability.is_some();
    archive.flag(&mut has_ability)?;
    if has_ability {
        super::id(archive, rules, &mut ability)?;
    }
    shot.ability = has_ability.then_some(ability);
    contexts.vector(archive, &mut shot.from)?;
    contexts.vector(archive, &mut shot.to)?;
    archive.number(&mut shot.speed)?;
    archive.number(&mut shot.radius)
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

/// Calls `see` with every actor that an event's fields name.
pub(crate) fn for_each_actor(kind: &EventKind, mut see: impl FnMut(ActorId)) {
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
