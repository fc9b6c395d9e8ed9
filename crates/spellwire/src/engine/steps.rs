//! What each action does. The files are named as those of [`crate::lang::steps`], which declare
//! the verbs.

mod abilities;
mod effects;
mod motion;
mod summons;
mod targeting;
mod values;

use super::{Engine, Frame};
use crate::ActorId;
use crate::formula::Who;
use crate::lang::script::BoundAction;
use crate::lang::steps::{Action, On};
use crate::vm::Halt;

/// One action on one actor.
#[derive(Clone, Copy)]
struct Act {
    on: ActorId,
    /// The source of what it makes.
    source: ActorId,
    /// That source, if the step names one.
    by: Option<ActorId>,
    /// Its operand's value, if it has one.
    operand: f64,
}

impl Engine<'_> {
    /// An action whose formula has no value is skipped.
    #[inline(always)]
    pub fn perform(
        &mut self,
        it: &BoundAction,
        on: ActorId,
        operand: f64,
        frame: &mut Frame,
    ) -> Result<(), Halt> {
        let by = it.by.and_then(|who| self.actor(who, frame));
        let source = by.unwrap_or(frame.source);
        // Made in each arm, so that the commonest keeps it in registers.
        let act = || Act {
            on,
            source,
            by,
            operand,
        };
        match &*it.action {
            Action::Value(action) => _ = self.change_value(action, act(), frame),
            Action::Effect(action) => _ = self.change_effects(action, act(), frame),
            Action::Targeting(action) => _ = self.reach(action, act(), frame),
            Action::Motion(action) => _ = self.change_motion(action, act(), frame),
            Action::Summon(action) => _ = self.change_summons(action, act(), frame),
            Action::Ability(action) => return self.change_abilities(action, act(), frame),
        }
        Ok(())
    }

    /// Whom an action is on, unless `on_reach` spares that actor.
    #[inline(never)]
    pub fn reached_by(&mut self, it: &BoundAction, frame: &Frame) -> Option<ActorId> {
        let on = match it.on {
            On::Nobody | On::Holder => None,
            On::Source => Some(frame.source),
            On::Targets => frame.target,
            On::Other => frame.other,
            On::Owner => self.actor(Who::Owner, frame),
        };
        Some(on.unwrap_or(frame.holder)).filter(|&on| !it.reaches || self.step_reaches(on, frame))
    }
}
