//! The short way for plain effects: those whose every number is a constant, and which do nothing
//! but modify. They need no scope, since they have no formula to evaluate and no step to run.
//!
//! Each function here does what its general twin would do for such an effect.

use super::apply::Terms;
use super::{Engine, Made};
use crate::rules::Change;
use crate::store::{Block, Instance, InstanceRef, TimerKind};
use crate::{ActorId, Application, EffectId, EffectSpec, EventKind, PredictionKey};

impl<'r> Engine<'r> {
    /// A plain effect's executed modifiers. Reporting those takes a context, and so a scope.
    #[inline]
    pub(super) fn plain(&self, effect: EffectId) -> Option<&'r [Change]> {
        self.plan
            .effects
            .get(effect.index())?
            .plain
            .as_deref()
            .filter(|_| !self.store.report.modifiers)
    }

    /// Applies what the game asks for, if the effect is plain and the spec adds nothing to it.
    #[inline]
    pub fn apply_plain(&mut self, on: ActorId, spec: &EffectSpec) -> Option<Application> {
        let is_bare = spec.stacks == 1
            && spec.level.is_finite()
            && spec.params.is_empty()
            && spec.made.is_none()
            && spec.context.is_empty();
        self.apply_bare(
            on,
            spec.effect,
            spec.source.unwrap_or(on),
            Some(spec.level).filter(|_| is_bare)?,
        )
    }

    fn apply_bare(
        &mut self,
        on: ActorId,
        effect: EffectId,
        source: ActorId,
        level: f64,
    ) -> Option<Application> {
        let changes = self
            .plain(effect)
            .filter(|_| self.store.actors.contains(on))?;
        let (def, plan) = self.effect(effect);
        if plan.instant {
            self.raise_in_place(on, None, || EventKind::Applied { effect, source });
            self.execute_plain(on, None, effect, changes);
            self.end_action();
            return Some(Application::Executed);
        }
        let terms = Terms {
            stacks: 1,
            duration: plan.duration?,
            period: plan.period?,
        };
        if !self.has_room(on) {
            return None;
        }
        let made = Made::bare(effect, source, level, Block::default());
        let age = self.store.take_age(on);
        let place = self.store.instances.insert(Instance {
            active: true,
            ..Instance::new(on, age, &made, terms, self.store.now)
        });
        self.store.append(on, place);
        self.store.set_instance_timer(place, TimerKind::Expiry);
        self.store.set_instance_timer(place, TimerKind::Execution);
        self.raise_in_place(on, None, || EventKind::Applied { effect, source });
        self.count_plain(on, place, effect, true);
        let handle = self.store.handle_of(place);
        if def.period.is_some() && def.execute_on_apply && self.store.instances[place].active {
            self.execute_periodic(place);
        }
        self.end_action();
        Some(Application::Lasting(handle))
    }

    #[inline]
    pub(super) fn execute_plain(
        &mut self,
        on: ActorId,
        key: Option<PredictionKey>,
        effect: EffectId,
        changes: &[Change],
    ) {
        self.raise_in_place(on, key, || EventKind::Executed { effect });
        for &(attribute, operation, value) in changes {
            if self.can_modify(attribute)
                && let Some((before, after)) = self.outcome(on, attribute, operation, value, 1)
            {
                self.move_base(on, attribute, before, after);
            }
        }
    }

    #[inline]
    pub(super) fn expire_plain(&mut self, place: InstanceRef) {
        let instance = &mut self.store.instances[place];
        let (holder, key, effect) = (instance.holder, instance.key, instance.effect);
        instance.active = false;
        self.store.detach(place);
        self.raise_in_place(holder, key, || EventKind::Expired { effect });
        self.count_plain(holder, place, effect, false);
        self.work.retired_instances.push(place);
    }

    #[inline]
    fn count_plain(
        &mut self,
        holder: ActorId,
        place: InstanceRef,
        effect: EffectId,
        present: bool,
    ) {
        let terms = &self.plan.effects[effect.index()].terms;
        for &term in terms {
            self.recount_term(holder, term, place, u32::from(!present), u32::from(present));
        }
        for term in terms {
            self.touch(holder, self.plan.terms[term.0 as usize].attribute);
        }
        if self.store.report.changes {
            self.stacks_changed(place, true);
        }
        self.settle(holder);
    }
}
