//! Executions: modifiers that change a base, and the meta attributes that take them instead.

use super::{Channel, Engine, Frame};
use crate::formula::clamp;
use crate::store::{InstanceRef, TimerKind};
use crate::{ActorId, AttributeId, EffectId, EventKind, Operation, Time};

impl Engine<'_> {
    /// One execution of an instant or periodic effect, on the frame's holder.
    #[inline]
    pub(super) fn execute(&mut self, effect: EffectId, frame: &mut Frame) {
        let (on, (def, plan)) = (frame.holder, self.effect(effect));
        let count = if plan.scales { frame.stacks } else { 1 };
        self.raise(on, frame.key, EventKind::Executed { effect });
        for modifier in &def.modifiers {
            if self.can_modify(modifier.attribute)
                && self.allows(modifier.when.as_ref(), frame)
                && let Some(value) = self.value(&modifier.value, frame)
            {
                self.modify(modifier.attribute, modifier.operation, value, count, frame);
            }
        }
        frame.lacking = false;
        if let Some(cue) = def.cue.filter(|_| !self.work.cut) {
            self.raise(
                on,
                frame.key,
                EventKind::Cue {
                    cue,
                    value: 0.0,
                    context: frame.context.clone(),
                },
            );
        }
        self.run_steps_of(&def.on_execute, frame);
    }

    /// Executes an instance if it is active, and starts its next period.
    #[inline]
    pub(super) fn execute_periodic(&mut self, place: InstanceRef) {
        let instance = &self.store.instances[place];
        let (holder, effect) = (instance.holder, instance.effect);
        if let Some(changes) = self.plain(effect) {
            self.execute_plain(holder, instance.key, effect, changes);
            return self.restart_period(place);
        }
        if instance.active {
            let mut frame = self.instance_frame(place);
            self.execute(effect, &mut frame);
            self.close(frame);
        }
        let (def, plan) = self.effect(effect);
        if let Some(formula) = def
            .period
            .as_ref()
            .filter(|_| plan.period.is_none() && self.store.instances[place].active)
        {
            match self.value(formula, &mut self.instance_frame(place)) {
                Some(seconds) if Time::from_seconds(seconds) == Time::ZERO => {
                    self.bad_value(formula, holder, seconds)
                }
                Some(seconds) if let Some(extra) = self.store.instances[place].extra => {
                    self.store.extras[extra].times.1 = Time::from_seconds(seconds)
                }
                _ => {}
            }
        }
        self.restart_period(place);
    }

    #[inline(always)]
    pub(super) fn restart_period(&mut self, place: InstanceRef) {
        let next = self.store.now
            + self
                .store
                .times_of(self.plan, &self.store.instances[place])
                .1;
        let instance = &mut self.store.instances[place];
        if !instance.gone && std::mem::replace(&mut instance.next_execution, next) != next {
            self.store.set_instance_timer(place, TimerKind::Execution);
        }
    }

    /// A client leaves hidden and meta attributes to the server, and a cut chain does nothing.
    #[inline]
    pub(super) fn can_modify(&self, attribute: AttributeId) -> bool {
        !(self.work.cut || self.store.predicting && self.plan.attributes[attribute.index()].hidden)
    }

    /// Executes one modifier on the frame's holder. A `resolve` shares the frame's context.
    #[inline]
    pub fn modify(
        &mut self,
        attribute: AttributeId,
        operation: Operation,
        value: f64,
        count: u32,
        frame: &mut Frame,
    ) {
        let on = frame.holder;
        let Some((before, after)) = self.outcome(on, attribute, operation, value, count) else {
            return;
        };
        if self.store.report.modifiers {
            let context = frame.context.clone().with_instigator(frame.source);
            self.raise(
                on,
                frame.key,
                EventKind::Modified {
                    attribute,
                    change: after - before,
                    context,
                },
            );
        }
        if self.plan.attributes[attribute.index()].meta {
            self.resolve(attribute, after, frame);
        } else {
            self.move_base(on, attribute, before, after);
        }
    }

    /// A base as it is and as a modifier would leave it, unless that is not finite.
    #[inline(always)]
    pub(super) fn outcome(
        &mut self,
        on: ActorId,
        attribute: AttributeId,
        operation: Operation,
        value: f64,
        count: u32,
    ) -> Option<(f64, f64)> {
        let row = self.store.actors.row_of(on);
        // A meta attribute's base is always 0.
        let before = self.store.values[(row, attribute.base_slot())];
        let result = Channel::single(before, operation, value, count);
        if !result.is_finite() {
            self.overflowed(on, attribute);
            return None;
        }
        let (min, max) = self
            .store
            .bounds(row, &self.plan.attributes[attribute.index()]);
        Some((before, clamp(result, min, max) + 0.0))
    }

    #[inline(always)]
    pub(super) fn move_base(
        &mut self,
        on: ActorId,
        attribute: AttributeId,
        before: f64,
        after: f64,
    ) {
        let plan = &self.plan.attributes[attribute.index()];
        if plan.isolated && plan.terms.is_empty() && !self.store.report.changes {
            // With no lasting modifiers, its current value is its base.
            let current = self.store.actors.row_of(on).from(attribute.current_slot());
            self.store.values.slice_mut(current, 2).fill(after);
            self.store.actors.mark_changed(on);
        } else if after != before {
            self.write_base(on, attribute, after);
            self.touch(on, attribute);
            self.settle(on);
        }
    }

    /// Executes one modifier of a step, which has a copy of the frame's context.
    pub(super) fn modify_other(
        &mut self,
        on: ActorId,
        source: ActorId,
        change: (AttributeId, Operation, f64),
        frame: &Frame,
    ) {
        let (attribute, operation, value) = change;
        let context = frame.context.clone().with_instigator(source);
        let mut scope = Frame {
            source,
            level: frame.level,
            cause: frame.cause,
            context,
            key: frame.key_for(on),
            ..Frame::of(on)
        };
        self.modify(attribute, operation, value, 1, &mut scope);
    }

    fn resolve(&mut self, attribute: AttributeId, amount: f64, frame: &mut Frame) {
        let (on, def) = (frame.holder, &self.defs.attributes[attribute.index()]);
        let reading = (self.store.actors.row_of(on), attribute.current_slot());
        let outer = std::mem::replace(&mut self.store.values[reading], amount);
        let mut scope = Frame {
            source: frame.source,
            level: frame.level,
            stacks: frame.stacks,
            amount,
            cause: frame.cause,
            event_cause: frame.cause,
            context: std::mem::take(&mut frame.context),
            key: frame.key,
            ..Frame::of(on)
        };
        self.nested(on, &def.name, |engine| {
            engine.run_steps_of(&def.resolve, &mut scope)
        });
        frame.context = std::mem::take(&mut scope.context);
        self.close(scope);
        self.store.values[reading] = outer;
    }
}
