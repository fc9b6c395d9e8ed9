//! Performs the steps that start, stop and pay for abilities.

use super::Act;
use crate::Target;
use crate::engine::{Engine, Frame, Request};
use crate::lang::steps::abilities::{AbilityAction, Invoke};
use crate::vm::Halt;

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn change_abilities(
        &mut self,
        action: &AbilityAction,
        act: Act,
        frame: &mut Frame,
    ) -> Result<(), Halt> {
        match action {
            AbilityAction::Activate(it) if self.store.actors.contains(act.on) => {
                self.activate_from(act.on, it.0, frame)
            }
            AbilityAction::Activate(_) => {}
            AbilityAction::Invoke(it) => _ = self.invoke(it, act, frame),
            AbilityAction::Interrupt(it) => self.cancel_tagged(act.on, &[it.0], None),
            AbilityAction::ModifyCooldown(it) => match &it.groups {
                Some(groups) => groups.iter().for_each(|&group| {
                    _ = self.modify_cooldown(act.on, group, it.operation, act.operand)
                }),
                None => self.modify_global_cooldown(act.on, it.operation, act.operand),
            },
            AbilityAction::Commit(halves) => return self.commit(*halves, frame),
        }
        Ok(())
    }

    fn invoke(&mut self, step: &Invoke, act: Act, frame: &mut Frame) -> Option<()> {
        let ability = step.ability.or(frame.context.ability())?;
        let level = self.value_or(step.level.as_ref(), frame.level, frame)?;
        let mut target = Target::actors(frame.targets.iter().copied().take(Target::MAX_ACTORS));
        target.point = match &step.at {
            Some(place) => Some(self.locate(place, frame)?.position),
            None => frame.point,
        };
        target.seen_at = self.seen_at(frame);
        let mut request = Request {
            target,
            key: frame.key_for(act.on),
            context: frame.context.clone(),
            invoked: Some((act.source, level)),
            ..Request::new(ability)
        };
        self.activate(act.on, &mut request);
        Some(())
    }
}
