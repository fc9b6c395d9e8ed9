//! Performs the steps that reach actors by where they are.

use super::Act;
use crate::engine::{Engine, Frame};
use crate::lang::steps::targeting::{Emit, TargetingAction};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn reach(
        &mut self,
        action: &TargetingAction,
        act: Act,
        frame: &mut Frame,
    ) -> Option<()> {
        match action {
            TargetingAction::Area(it) => self.area(it, frame)?,
            TargetingAction::Emit(Emit::Homing(it)) => self.emit(it, act.source, frame),
            TargetingAction::Emit(Emit::Shot(it)) => self.fire_shot(it, act.source, frame)?,
        }
        Some(())
    }
}
