//! What each verb does.

use super::steps::Flow;
use super::{Change, Engine, Frame};
use crate::formula::Formula;
use crate::rules::{Making, On, Place, Step, Verb};
use crate::{ActorId, EffectId, EventKind, FieldId, FieldValue, TagId, Vec3};

impl Engine<'_> {
    /// Does what a step says to one actor, with the value of its [operand](Verb::operand).
    #[inline(always)]
    pub(super) fn perform(
        &mut self,
        step: &Step,
        on: ActorId,
        value: f64,
        frame: &mut Frame,
    ) -> Flow {
        let source = if step.by_self {
            frame.holder
        } else {
            frame.source
        };
        match step.verb {
            Verb::Modify(attribute, operation, _) => {
                self.modify_other(on, source, Change::new(attribute, operation, value), frame);
            }
            Verb::Send {
                event,
                value: ref given,
            } => {
                self.send_from(on, event, given.is_some().then_some(value), source, frame);
            }
            Verb::Cue { cue, .. } => self.cue(on, cue, value, step.by_self, frame),
            Verb::Apply(ref making) => self.apply_step(making, on, source, frame),
            Verb::Stop => return Flow::Stop,
            Verb::Commit(halves) => return self.commit_step(halves, frame),
            Verb::Each(ref steps) => return self.run_each(steps, frame),
            Verb::Repeat {
                ref count,
                ref steps,
            } => return self.run_repeat(count.as_ref(), steps, frame),
            ref verb => _ = self.perform_rarer(verb, on, source, value, frame),
        }
        Flow::Next
    }

    /// Gives nothing if a formula had no value, and so the step was skipped.
    #[inline(never)]
    fn perform_rarer(
        &mut self,
        verb: &Verb,
        on: ActorId,
        source: ActorId,
        value: f64,
        frame: &mut Frame,
    ) -> Option<()> {
        match verb {
            Verb::Let(slot, _) => self.store.values[(frame.lets, *slot)] = value,
            Verb::Set(place, _) => self.set(*place, value, frame),
            Verb::SetVector(field, axes) => self.set_vector(*field, axes, frame)?,
            Verb::SetTag(field, tag) => frame.context.store(*field, FieldValue::Tag(*tag)),
            Verb::Remove {
                effect,
                stacks,
                from,
            } => {
                self.remove_step(on, *effect, stacks.as_ref(), *from, frame)?;
            }
            Verb::RemoveThis { stacks } => {
                let count = self.count(stacks.as_ref(), u32::MAX, frame)?;
                self.remove_stacks(frame.instance?, count);
            }
            Verb::Dispel { tag, limit } => {
                let limit = self.count(limit.as_ref(), u32::MAX, frame)?;
                self.dispel(on, &[*tag], limit, None);
            }
            Verb::Activate(ability) => self.activate_from(on, *ability, frame),
            Verb::Interrupt(tag) => self.cancel_tagged(on, &[*tag], None),
            Verb::ModifyCooldown {
                groups, operation, ..
            } => {
                for &group in groups {
                    self.modify_cooldown(on, group, *operation, value);
                }
            }
            Verb::Area(area) => self.area(area, frame)?,
            Verb::Emit(emit) => self.emit(emit, source, frame),
            Verb::Call(step) => self.call_step(*step, source, frame),
            // Waits and forks are a strand's business, and the rest are done by `perform`.
            _ => {}
        }
        Some(())
    }

    #[inline(never)]
    fn cue(&mut self, on: ActorId, cue: TagId, value: f64, by_self: bool, frame: &Frame) {
        let instigator = if by_self {
            Some(frame.holder)
        } else {
            frame.context.instigator
        };
        self.store
            .events
            .raise(on, frame.key_for(on), || EventKind::Cue {
                cue,
                value,
                context: frame.context.clone().with_instigator(instigator),
            });
    }

    #[inline(never)]
    fn apply_step(&mut self, making: &Making, on: ActorId, source: ActorId, frame: &mut Frame) {
        if let Some(made) = self.make_from_step(making, source, on, frame) {
            self.apply(on, made);
        }
    }

    fn remove_step(
        &mut self,
        on: ActorId,
        effect: EffectId,
        stacks: Option<&Formula>,
        from: Option<On>,
        frame: &mut Frame,
    ) -> Option<usize> {
        let count = self.count(stacks, u32::MAX, frame)?;
        let from = from.map(|from| match from {
            On::Source => frame.source,
            _ => frame.holder,
        });
        Some(self.remove_effect(on, effect, count, from))
    }

    fn set(&mut self, place: Place, value: f64, frame: &mut Frame) {
        match place {
            Place::Amount => frame.amount = value,
            Place::Flag(bit) => frame.context.set_bit(bit, value != 0.0),
            Place::Number(field) => frame.context.store(field, FieldValue::Number(value)),
            Place::Param(slot) => {
                self.store.values[(frame.vars, slot)] = value;
                if let Some(instance) = frame.instance
                    && !self.store.instances[instance].gone
                {
                    self.touch_terms(instance);
                    self.stacks_changed(instance, false);
                    self.settle(frame.holder);
                }
            }
        }
    }

    fn set_vector(
        &mut self,
        field: FieldId,
        [x, y, z]: &[Formula; 3],
        frame: &mut Frame,
    ) -> Option<()> {
        let vector = Vec3::new(
            self.value(x, frame)?,
            self.value(y, frame)?,
            self.value(z, frame)?,
        );
        frame.context.store(field, FieldValue::Vector(vector));
        Some(())
    }
}
