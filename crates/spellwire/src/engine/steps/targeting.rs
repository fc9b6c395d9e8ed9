//! Performs the steps that reach actors by where they are.

use super::Act;
use crate::engine::{Engine, Frame};
use crate::lang::steps::targeting::TargetingAction;

impl Engine<'_> {
    pub(super) fn reach(
        &mut self,
        action: &TargetingAction,
        act: Act,
        frame: &mut Frame,
    ) -> Option<()> {
        match action {
            TargetingAction::Area(it) => self.area(it, frame)?,
            TargetingAction::Emit(it) => self.emit(it, act.source, frame),
        }
        Some(())
    }
}
