//! Executions of instant and periodic effects.

use crate::engine::{Change, Engine, Frame};
use crate::event::Note;
use crate::rules::EffectDef;
use crate::state::{Age, Cause};
use crate::store::{Instance, InstanceRef, TimerKind};
use crate::{ActorId, Context, EffectId, EventKind, Time};

impl Frame {
    /// The context as an event has it: with the effect whose steps run.
    #[inline(always)]
    pub fn told_context(&self, instigator: Option<ActorId>) -> Context {
        let effect = match self.cause {
            Some(Cause::Effect(effect)) => Some(effect),
            Some(Cause::Ability(_)) | None => None,
        };
        self.context.copy_with(instigator, effect)
    }
}

impl Engine<'_> {
    /// One execution of an instant or periodic effect, on the frame's holder.
    #[inline]
    pub fn execute(&mut self, effect: EffectId, frame: &mut Frame) {
        let (on, (def, plan)) = (frame.holder, self.effect(effect));
        let count = if plan.scales { frame.stacks } else { 1 };
        let age = frame
            .instance
            .map_or(Age(0), |it| self.store.instances[it].age);
        let note = Note::Effect {
            source: frame.source,
            age,
        };
        self.raise_noted(on, frame.key, note, || EventKind::Executed { effect });
        for modifier in &def.modifiers {
            if self.can_modify(modifier.attribute)
                && self.allows(modifier.when.as_ref(), frame)
                && let Some(value) = self.value(&modifier.value, frame)
            {
                let change = Change::new(modifier.attribute, modifier.operation, value);
                self.modify(change, count, frame);
            }
        }
        frame.lacking = false;
        if self.store.predicting && self.may_resolve_into_context(def) {
            return;
        }
        if let Some(cue) = def.cue.filter(|_| !self.work.budget.cut) {
            self.raise(on, frame.key, || EventKind::Cue {
                cue,
                value: 0.0,
                context: frame
                    .context
                    .copy_with(frame.context.instigator, Some(effect)),
            });
        }
        self.run_steps(&def.on_execute, frame);
    }

    /// Whether an execution runs a `resolve` that can change its context. A client runs none, so
    /// it leaves the cue and the steps that follow to the server.
    #[cold]
    fn may_resolve_into_context(&self, def: &EffectDef) -> bool {
        def.modifiers.iter().any(|modifier| {
            let resolve = &self.defs.attributes[modifier.attribute.index()].resolve;
            self.plan.writes_of(&resolve.script).context
        })
    }

    /// Executes an instance if it is active, and starts its next period.
    pub fn execute_periodic(&mut self, place: InstanceRef) {
        let Instance {
            holder,
            effect,
            active,
            ..
        } = self.store.instances[place];
        if active {
            let mut frame = self.instance_frame(place);
            self.execute(effect, &mut frame);
            self.close(&mut frame);
        }
        let (def, plan) = self.effect(effect);
        if let Some(formula) = def
            .period
            .as_ref()
            .filter(|_| plan.period.is_none() && self.store.instances[place].active)
        {
            match self.value(formula, &mut self.instance_frame(place)) {
                Some(seconds) if Time::from_seconds(seconds) == Time::ZERO => {
                    self.bad_value(&formula.citation(), holder, seconds)
                }
                Some(seconds) if let Some(extra) = self.store.instances[place].extra => {
                    self.store.extras[extra].times.1 = Time::in_series(seconds)
                }
                _ => {}
            }
        }
        self.restart_period(place);
    }

    pub fn restart_period(&mut self, place: InstanceRef) {
        let (_, period) = self.store.times_of(self.plan, &self.store.instances[place]);
        let next = self.store.now + period;
        let instance = &mut self.store.instances[place];
        if !instance.gone && std::mem::replace(&mut instance.next_execution, next) != next {
            self.store.set_instance_timer(place, TimerKind::Execution);
        }
    }
}
