//! `[all_abilities] on_reach`: the say that rules have before an ability changes another actor.

use crate::engine::{Engine, Frame, Outgoing};
use crate::formula::truth;
use crate::state::Cause;
use crate::{ActorId, Application, Context};

impl Engine<'_> {
    /// Whether a step may go on to change an actor.
    #[inline]
    pub fn step_reaches(&mut self, on: ActorId, frame: &Frame) -> bool {
        self.defs.on_reach.script.is_empty()
            || on == frame.holder
            || self.reaches(on, frame.source, frame.level, &frame.context)
    }

    /// Applies an effect that has travelled from `holder`, unless its target is spared.
    #[inline(always)]
    pub fn land_on(&mut self, on: ActorId, holder: ActorId, effect: &mut Outgoing) -> Application {
        if on == holder
            || self.defs.on_reach.script.is_empty()
            || self.reaches(on, effect.source, effect.level, &effect.context)
        {
            return self.apply(on, effect);
        }
        self.discard(effect);
        Application::Refused(crate::Refusal::Blocked)
    }

    fn reaches(&mut self, on: ActorId, source: ActorId, level: f64, context: &Context) -> bool {
        let (steps, ability) = (&self.defs.on_reach, context.ability());
        if self.work.is_reaching
            || self.store.predicting
            || ability.is_none_or(|ability| self.ability(ability).0.is_excepted)
        {
            return true;
        }
        let mut frame = Frame {
            level,
            amount: 1.0,
            cause: ability.map(Cause::Ability),
            context: context.clone(),
            ..Frame::of(source)
        };
        self.set_targets(&mut frame, &[on]);
        self.work.is_reaching = true;
        self.nested(on, "on_reach", |engine| engine.run_steps(steps, &mut frame));
        self.work.is_reaching = false;
        self.close(&mut frame);
        truth(frame.amount)
    }
}
