//! Performs the steps that apply and remove effects.

use super::Act;
use crate::engine::{Engine, Frame};
use crate::lang::steps::effects::{EffectAction, Remove};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn change_effects(
        &mut self,
        action: &EffectAction,
        act: Act,
        frame: &mut Frame,
    ) -> Option<()> {
        match action {
            EffectAction::Apply(it) => {
                let made = &mut self.make_from_step(&it.0, act.source, act.on, frame);
                self.apply(act.on, made.as_mut()?);
            }
            EffectAction::Remove(it) => self.remove_step(it, act, frame)?,
            EffectAction::ModifyDuration(it) => {
                let from = it.from.and_then(|who| frame.actor(who));
                self.modify_durations(act.on, it.effects, from, it.operation, act.operand);
            }
            EffectAction::Dispel(it) => {
                let limit = self.count(it.limit.as_ref(), u32::MAX, frame)?;
                self.dispel(act.on, &[it.tag], limit, None);
            }
        }
        Some(())
    }

    fn remove_step(&mut self, step: &Remove, act: Act, frame: &mut Frame) -> Option<()> {
        let count = self.count(step.stacks.as_ref(), u32::MAX, frame)?;
        match step.effect {
            Some(effect) => {
                _ = self.remove_effect(
                    act.on,
                    effect,
                    count,
                    step.from.and_then(|who| frame.actor(who)),
                )
            }
            None => self.remove_stacks(frame.instance?, count),
        }
        Some(())
    }
}
