//! Changing an instance's stacks.

use crate::engine::effect::Accepted;
use crate::engine::{Engine, Frame, Outgoing};
use crate::rules::{DurationPolicy, PeriodPolicy, Stacking};
use crate::store::{Instance, InstanceRef, TimerKind, add_count};
use crate::{EventKind, Time};

impl Engine<'_> {
    /// The caller must settle.
    pub fn add_to_stack(
        &mut self,
        place: InstanceRef,
        made: &Outgoing,
        terms: Accepted,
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
        instance.source = made.source;
        instance.level = made.level;
        instance.key = made.key;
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
        self.announce_applied(on, made, self.store.instances[place].age);
        if def.grants_abilities() {
            self.recheck_grants();
        }
        self.set_stacks(place, frame.stacks);
    }

    /// Gives an instance a number of stacks above zero. The caller must settle.
    pub fn set_stacks(&mut self, place: InstanceRef, stacks: u32) {
        let instance = &mut self.store.instances[place];
        let before = std::mem::replace(&mut instance.stacks, stacks);
        let Instance {
            holder,
            effect,
            active,
            ..
        } = *instance;
        if self.effect(effect).1.counted {
            add_count(
                &mut self.store.actors[holder].stacks,
                effect,
                stacks.wrapping_sub(before).cast_signed(),
            );
        }
        if active {
            self.recount_terms(place, before, stacks);
            self.touch_terms(place);
        }
        self.stacks_changed(place, stacks != before);
    }

    /// Tells those who follow an instance's stacks or clock that they may have changed.
    #[inline(always)]
    pub fn stacks_changed(&mut self, place: InstanceRef, count_differs: bool) {
        let instance = &self.store.instances[place];
        let (effect, is_there) = (instance.effect, !instance.gone);
        let (def, plan) = self.effect(effect);
        self.notify(&self.plan.wiring.effects[effect.index()]);
        if plan.ranked {
            self.rerank(place);
        }
        if def.strongest.is_some() && !plan.ranked || plan.introspective && is_there {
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
            self.raise(holder, key, || EventKind::StacksChanged { effect, stacks });
        }
    }
}
