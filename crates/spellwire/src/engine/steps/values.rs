//! Performs the steps that change a value, or tell of one.

use super::Act;
use crate::engine::{Change, Engine, Frame};
use crate::formula::{Slot, truth};
use crate::lang::steps::values::{Cue, Set, ValueAction};
use crate::{EventKind, FieldValue};

impl Engine<'_> {
    #[inline(always)]
    pub(super) fn change_value(
        &mut self,
        action: &ValueAction,
        act: Act,
        frame: &mut Frame,
    ) -> Option<()> {
        let Act {
            on,
            source,
            operand,
            ..
        } = act;
        match action {
            ValueAction::Set(it) => self.set(it, operand, frame)?,
            ValueAction::Modify(it) => self.modify_other(
                on,
                source,
                Change::new(it.attribute, it.operation, operand),
                frame,
            ),
            ValueAction::Send(it) => self.send_from(
                on,
                it.event,
                it.value.as_ref().map(|_| operand),
                source,
                frame,
            ),
            ValueAction::Cue(it) => self.cue(it, act, frame),
            ValueAction::Call(it) => self.call_step(it.0, source, frame),
        }
        Some(())
    }

    #[inline(never)]
    fn set(&mut self, set: &Set, value: f64, frame: &mut Frame) -> Option<()> {
        match set {
            Set::Amount(_) => frame.amount = value,
            Set::Param(slot, _) => self.set_param(*slot, value, frame),
            Set::Flag(bit, _) => frame.context.set_bit(*bit, truth(value)),
            Set::Number(field, _) => frame.context.store(*field, FieldValue::Number(value)),
            Set::Tag(field, tag) => frame.context.store(*field, FieldValue::Tag(*tag)),
            Set::Vector(field, axes) => {
                let vector = self.vector(axes, frame)?;
                frame.context.store(*field, FieldValue::Vector(vector));
            }
        }
        Some(())
    }

    fn set_param(&mut self, slot: Slot, value: f64, frame: &Frame) {
        self.store.values[(frame.vars, slot)] = value;
        if let Some(instance) = frame.instance
            && !self.store.instances[instance].gone
        {
            self.touch_terms(instance);
            self.stacks_changed(instance, false);
            self.settle(frame.holder);
        }
    }

    #[inline(always)]
    fn cue(&mut self, step: &Cue, act: Act, frame: &Frame) {
        let instigator = act.by.or(frame.context.instigator);
        self.raise(act.on, frame.key_for(act.on), || EventKind::Cue {
            cue: step.cue,
            value: step.value.as_ref().map_or(0.0, |_| act.operand),
            context: frame.told_context(instigator),
        });
    }
}
