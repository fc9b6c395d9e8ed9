//! Turns one of the world's events into Bevy's.

use bevy_ecs::prelude::*;
use bevy_math::DVec3;
use spellwire::live::FaultFilter;
use spellwire::{
    AbilityId, ActorId, Context, EffectId, EventKind, Fault, Refusal, Rejection, Rules, TagId,
    Time, Why,
};

use crate::{
    AbilityCancelled, AbilityCorrected, AbilityRejected, CastStarted, CastStopped, Cue, CueAdded,
    CueRemoved, EffectRefused, Emitted, Phase, Spellwire, WorldEvent, phase,
};

pub(super) fn announce(world: &mut World, rules: &Rules, event: spellwire::Event) {
    let entity = event
        .actor
        .and_then(|it| world.resource::<Spellwire>().entity(it));
    match (&event.kind, entity) {
        (&EventKind::Phase { phase }, _) => phase::enter(world, Phase::of(rules, phase)),
        (EventKind::Error(fault), _) => log(world, fault),
        (_, Some(entity)) => Announcer {
            world,
            rules,
            entity,
        }
        .trigger(&event),
        _ => {}
    }
    world.write_message(WorldEvent { entity, event });
    world.flush();
}

/// Triggers the observers of one actor's entity.
struct Announcer<'a> {
    world: &'a mut World,
    rules: &'a Rules,
    entity: Entity,
}

impl Announcer<'_> {
    fn trigger(self, event: &spellwire::Event) {
        let why = event.why().unwrap_or(Why::Condition);
        match event.kind {
            EventKind::Cue {
                cue,
                value,
                ref context,
            } => self.cue(cue, value, context),
            EventKind::CueAdded { cue } => self.cue_added(cue),
            EventKind::CueRemoved { cue } => self.cue_removed(cue),
            EventKind::CastStarted { ability, time } => self.cast_started(ability, time),
            EventKind::CastStopped { ability } => {
                self.cast_stopped(ability, event.cast_finished() == Some(true))
            }
            EventKind::Cancelled { ability } => self.cancelled(ability, why),
            EventKind::Rejected { ability, reason } => self.rejected(ability, reason, why),
            EventKind::Corrected { ability } => self.corrected(ability),
            EventKind::Refused { effect, reason } => self.refused(effect, reason),
            EventKind::Emitted(ref emitted) => self.emitted(emitted),
            _ => {}
        }
    }

    fn cue(self, cue: TagId, value: f64, context: &Context) {
        let instigator = self.entity_of(context.instigator());
        self.world.trigger(Cue {
            entity: self.entity,
            name: self.rules.name(cue).into(),
            value,
            instigator,
            context: context.clone(),
            effect: context.effect().map(|it| self.rules.name(it).into()),
            rules: self.rules.clone(),
        });
    }

    fn cue_added(self, cue: TagId) {
        self.world.trigger(CueAdded {
            entity: self.entity,
            name: self.rules.name(cue).into(),
        });
    }

    fn cue_removed(self, cue: TagId) {
        self.world.trigger(CueRemoved {
            entity: self.entity,
            name: self.rules.name(cue).into(),
        });
    }

    fn cast_started(self, ability: AbilityId, time: Time) {
        self.world.trigger(CastStarted {
            entity: self.entity,
            ability: self.rules.name(ability).into(),
            time: time.into(),
        });
    }

    fn cast_stopped(self, ability: AbilityId, finished: bool) {
        self.world.trigger(CastStopped {
            finished,
            entity: self.entity,
            ability: self.rules.name(ability).into(),
        });
    }

    fn cancelled(self, ability: AbilityId, why: Why) {
        self.world.trigger(AbilityCancelled {
            entity: self.entity,
            ability: self.rules.name(ability).into(),
            why,
        });
    }

    fn rejected(self, ability: AbilityId, reason: Rejection, why: Why) {
        self.world.trigger(AbilityRejected {
            why,
            entity: self.entity,
            ability: self.rules.name(ability).into(),
            reason,
        });
    }

    fn corrected(self, ability: AbilityId) {
        self.world.trigger(AbilityCorrected {
            entity: self.entity,
            ability: self.rules.name(ability).into(),
        });
    }

    fn refused(self, effect: EffectId, reason: Refusal) {
        self.world.trigger(EffectRefused {
            entity: self.entity,
            effect: self.rules.name(effect).into(),
            reason,
        });
    }

    fn emitted(self, emitted: &spellwire::Emitted) {
        let target = self.entity_of(emitted.target);
        let point = emitted
            .point
            .map(|it| DVec3::from_array(it.into()).as_vec3());
        self.world.trigger(Emitted {
            entity: self.entity,
            kind: emitted.kind.to_string(),
            effect: emitted.effect.clone(),
            target,
            point,
            speed: emitted.speed,
        });
    }

    fn entity_of(&self, actor: Option<ActorId>) -> Option<Entity> {
        self.world.resource::<Spellwire>().entity(actor?)
    }
}

#[derive(Resource, Default)]
pub(crate) struct FaultLog(FaultFilter);

fn log(world: &mut World, fault: &Fault) {
    let now = world.resource::<Spellwire>().now();
    let now = spellwire::Time::from_seconds(now.as_secs_f64());
    let FaultLog(filter) = &mut *world.resource_mut();
    if let Some(summary) = filter.poll_summary(now) {
        tracing::warn!("{summary}");
    }
    if filter.admits(now, fault) {
        tracing::warn!("{fault}");
    }
}
