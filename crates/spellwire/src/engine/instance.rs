//! Adding an instance, or a stack to one.

use super::apply::Terms;
use super::{Engine, Frame, Made};
use crate::id::Hint;
use crate::rules::{DurationPolicy, PeriodPolicy, Stacking};
use crate::state::Age;
use crate::store::{AuraField, Extra, Instance, InstanceRef, Store, Timer, TimerKind};
use crate::{ActorId, Context, EffectHandle, EventKind, Time};

impl Store {
    #[inline]
    pub fn handle_of(&self, place: InstanceRef) -> EffectHandle {
        let instance = &self.instances[place];
        EffectHandle {
            actor: instance.holder,
            age: instance.age,
            place: Hint(place.raw()),
        }
    }

    /// The instance that a handle names, if it is still there.
    pub fn find_instance(&self, handle: EffectHandle) -> Option<InstanceRef> {
        let is_it = |&place: &InstanceRef| {
            self.instances
                .get(place)
                .is_some_and(|it| !it.gone && it.holder == handle.actor && it.age == handle.age)
        };
        let hinted = InstanceRef::from_raw(handle.place.0).filter(is_it);
        hinted.or_else(|| self.instances_of(handle.actor).find(is_it))
    }

    /// The instance whose execution or expiry a timer stands for, if that is still meant.
    #[inline(always)]
    pub(super) fn instance_due(&self, timer: Timer) -> Option<InstanceRef> {
        let is_expiry = timer.kind() == TimerKind::Expiry;
        let place = InstanceRef::from_raw(timer.subject)
            .filter(|_| is_expiry || timer.kind() == TimerKind::Execution)?;
        let it = &self.instances[place];
        let due = if is_expiry {
            it.expires
        } else {
            it.next_execution
        };
        let is_it = !it.gone && it.holder.index == timer.actor && it.age == { timer.age };
        (is_it && due == timer.due()).then_some(place)
    }

    #[inline(always)]
    pub(super) fn set_instance_timer(&mut self, place: InstanceRef, kind: TimerKind) {
        let instance = &self.instances[place];
        let due = if kind == TimerKind::Expiry {
            instance.expires
        } else {
            instance.next_execution
        };
        self.timers
            .set(due, kind, instance.holder.index, instance.age, place.raw());
    }
}

impl Engine<'_> {
    /// Gives an instance its context, holder, duration and period, in an [`Extra`] only if they
    /// do not follow from the rest.
    pub(super) fn set_extra(
        &mut self,
        place: InstanceRef,
        context: &Context,
        held_by: Option<(ActorId, Age)>,
        times: (Time, Time),
    ) {
        let instance = &mut self.store.instances[place];
        let follows = held_by.is_none()
            && self.plan.effects[instance.effect.index()].fixed_times() == Some(times)
            && *context == Context::new().with_instigator(instance.source);
        let extra = || Extra {
            context: context.clone(),
            held_by,
            times,
        };
        match instance.extra {
            Some(place) => self.store.extras[place] = extra(),
            None if follows => {}
            None => instance.extra = Some(self.store.extras.insert_with(extra)),
        }
    }

    /// The caller must settle.
    pub(super) fn add_instance(&mut self, on: ActorId, made: &Made, terms: Terms) -> InstanceRef {
        let (def, plan) = self.effect(made.effect);
        let age = self.store.take_age(on);
        let now = self.store.now;
        let place = self.store.add_instance(on, || Instance {
            stacks: terms.stacks,
            level: made.level,
            expires: now + terms.duration,
            next_execution: now + terms.period,
            key: made.key,
            vars: made.vars,
            held: made.held_by.is_some(),
            ..Instance::blank(on, made.source, made.effect, age)
        });
        self.set_extra(
            place,
            &made.context,
            made.held_by,
            (terms.duration, terms.period),
        );
        self.link(place);
        self.announce_applied(on, made);
        if plan.conditional {
            let instance = &mut self.store.instances[place];
            (instance.eligible, instance.announced) = (false, None);
            self.work.flipped.push(place);
            self.work.unsettled = true;
            if def.strongest.is_none() {
                let eligible = self.test_eligibility(place);
                self.flip(on, place, eligible);
            }
        } else {
            self.set_active(place, true);
            self.announce_activity(place, true);
        }
        self.stacks_changed(place, true);
        place
    }

    /// Enters the newest instance in its holder's indexes, and sets its timers.
    #[inline]
    pub(super) fn link(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let (holder, effect, age, source, held) = (
            instance.holder,
            instance.effect,
            instance.age,
            instance.source,
            instance.held,
        );
        let (def, plan) = self.effect(effect);

        let actor = &mut self.store.actors[holder];
        if plan.indexed {
            let at = actor.indexed.partition_point(|entry| entry.0 <= effect);
            actor.indexed.insert(at, (effect, age, place));
        }
        if plan.notable || held {
            actor.notable.push(place);
            self.subscribe(holder, plan.reach, [source]);
        }
        if def.aura.is_some() {
            let at = self
                .store
                .auras
                .partition_point(|aura| aura.owner < (holder, age));
            self.store.auras.insert(
                at,
                AuraField {
                    owner: (holder, age),
                    instance: place,
                    members: Vec::new(),
                },
            );
        }
        self.store.set_instance_timer(place, TimerKind::Execution);
        self.store.set_instance_timer(place, TimerKind::Expiry);
    }

    /// The caller must settle.
    pub(super) fn add_to_stack(
        &mut self,
        place: InstanceRef,
        made: &Made,
        terms: Terms,
        stacking: &Stacking,
        frame: &mut Frame,
    ) {
        let (on, now, (def, plan)) = (frame.holder, self.store.now, self.effect(made.effect));
        let carry = stacking
            .carry
            .as_ref()
            .and_then(|carry| self.value(carry, frame))
            .unwrap_or(0.0);
        let applied = self.store.take_age(on);
        let instance = &mut self.store.instances[place];
        let (expires, next_execution) = (instance.expires, instance.next_execution);
        instance.expires = match stacking.duration {
            DurationPolicy::Keep => expires,
            DurationPolicy::Extend => expires + terms.duration,
            DurationPolicy::Refresh => {
                now + terms.duration
                    + (expires - now).min(Time::from_seconds(carry * terms.duration.seconds()))
            }
        };
        if stacking.period != PeriodPolicy::Keep {
            instance.next_execution = now + terms.period;
        }
        (instance.source, instance.level, instance.key) = (made.source, made.level, made.key);
        instance.applied = applied;
        self.store
            .values
            .copy(made.vars, instance.vars, def.slots.count());
        let moved = [
            (TimerKind::Expiry, instance.expires != expires),
            (
                TimerKind::Execution,
                instance.next_execution != next_execution,
            ),
        ];
        for (kind, _) in moved.into_iter().filter(|&(_, moved)| moved) {
            self.store.set_instance_timer(place, kind);
        }
        self.set_extra(place, &made.context, None, (terms.duration, terms.period));
        self.subscribe(on, plan.reach, [made.source]);
        self.announce_applied(on, made);
        if !def.abilities.is_empty() {
            self.recheck_grants();
        }
        self.set_stacks(place, frame.stacks);
    }

    /// Gives an instance a number of stacks above zero. The caller must settle.
    pub(super) fn set_stacks(&mut self, place: InstanceRef, stacks: u32) {
        let instance = &mut self.store.instances[place];
        let before = std::mem::replace(&mut instance.stacks, stacks);
        if instance.active {
            self.recount_terms(place, before, stacks);
            self.touch_terms(place);
        }
        self.stacks_changed(place, stacks != before);
    }

    /// Tells those who follow an instance's stacks or clock that they may have changed.
    #[inline]
    pub(super) fn stacks_changed(&mut self, place: InstanceRef, count_differs: bool) {
        let instance = &self.store.instances[place];
        let (effect, is_there) = (instance.effect, !instance.gone);
        let (def, plan) = self.effect(effect);
        self.notify(&self.plan.wiring.effects[effect.index()]);
        if def.strongest.is_some() || plan.introspective && is_there {
            self.recheck_conditions();
        }
        if count_differs && self.store.report.changes {
            let Instance {
                holder,
                key,
                stacks,
                ..
            } = self.store.instances[place];
            let stacks = if is_there { stacks } else { 0 };
            self.raise(holder, key, EventKind::StacksChanged { effect, stacks });
        }
    }

    #[inline(never)]
    pub(super) fn free_instance(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let vars = self.effect(instance.effect).1.vars;
        self.store.values.release(instance.vars, vars);
        if let Some(extra) = instance.extra {
            self.store.extras[extra] = Extra::default();
            self.store.extras.release(extra);
        }
        self.store.instances.release(place);
    }
}
