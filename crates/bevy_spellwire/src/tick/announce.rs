//! Turns one of the world's events into Bevy's.

use bevy_ecs::prelude::*;
use bevy_math::DVec3;
use spellwire::{EventKind, Rules};

use crate::{
    AbilityCorrected, AbilityRejected, CastStarted, CastStopped, Cue, CueAdded, CueRemoved,
    EffectRefused, Emitted, Phase, Spellwire, WorldEvent, phase,
};

pub(super) fn announce(world: &mut World, rules: &Rules, event: spellwire::Event) {
    let entity = event
        .actor
        .and_then(|it| world.resource::<Spellwire>().entity(it));
    match (&event.kind, entity) {
        (&EventKind::Phase { phase }, _) => phase::enter(world, Phase::of(rules, phase)),
        (EventKind::Error(fault), _) => tracing::warn!("{fault}"),
        (kind, Some(entity)) => trigger(world, rules, entity, kind),
        _ => {}
    }
    world.write_message(WorldEvent { entity, event });
    world.flush();
}

fn trigger(world: &mut World, rules: &Rules, entity: Entity, kind: &EventKind) {
    let entity_of = |actor: Option<_>| world.resource::<Spellwire>().entity(actor?);
    let ability_name = |ability: spellwire::AbilityId| rules.name(ability).to_owned();
    let cue_name = |cue: spellwire::TagId| rules.name(cue).to_owned();
    match *kind {
        EventKind::Cue {
            cue,
            value,
            ref context,
        } => {
            let instigator = entity_of(context.instigator());
            let (name, context, rules) = (cue_name(cue), context.clone(), rules.clone());
            world.trigger(Cue {
                entity,
                name,
                value,
                instigator,
                context,
                rules,
            });
        }
        EventKind::CueAdded { cue } => {
            let name = cue_name(cue);
            world.trigger(CueAdded { entity, name });
        }
        EventKind::CueRemoved { cue } => {
            let name = cue_name(cue);
            world.trigger(CueRemoved { entity, name });
        }
        EventKind::CastStarted { ability, time } => {
            let (ability, time) = (ability_name(ability), time.into());
            world.trigger(CastStarted {
                entity,
                ability,
                time,
            });
        }
        EventKind::CastStopped { ability } => {
            let ability = ability_name(ability);
            world.trigger(CastStopped { entity, ability });
        }
        EventKind::Rejected { ability, reason } => {
            let ability = ability_name(ability);
            world.trigger(AbilityRejected {
                entity,
                ability,
                reason,
            });
        }
        EventKind::Refused { effect, reason } => {
            let effect = rules.name(effect).to_owned();
            world.trigger(EffectRefused {
                entity,
                effect,
                reason,
            });
        }
        EventKind::Corrected { ability } => {
            let ability = ability_name(ability);
            world.trigger(AbilityCorrected { entity, ability });
        }
        EventKind::Emitted(ref emitted) => {
            let target = entity_of(emitted.target);
            world.trigger(Emitted {
                entity,
                kind: emitted.kind.to_string(),
                effect: emitted.effect.clone(),
                target,
                point: emitted
                    .point
                    .map(|it| DVec3::from_array(it.into()).as_vec3()),
                speed: emitted.speed,
            });
        }
        _ => {}
    }
}
