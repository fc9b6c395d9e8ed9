//! Performs the steps that start, stop and pay for abilities.

use super::Act;
use crate::engine::{Engine, Frame};
use crate::lang::steps::abilities::AbilityAction;
use crate::vm::Halt;

impl Engine<'_> {
    pub(super) fn change_abilities(
        &mut self,
        action: &AbilityAction,
        act: Act,
        frame: &mut Frame,
    ) -> Result<(), Halt> {
        match action {
            AbilityAction::Activate(it) => self.activate_from(act.on, it.0, frame),
            AbilityAction::Interrupt(it) => self.cancel_tagged(act.on, &[it.0], None),
            AbilityAction::ModifyCooldown(it) => {
                for &group in &it.groups {
                    self.modify_cooldown(act.on, group, it.operation, act.operand);
                }
            }
            AbilityAction::Commit(halves) => return self.commit(*halves, frame),
        }
        Ok(())
    }
}
