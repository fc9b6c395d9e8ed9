//! What an observer can tell of a cast from the rules alone.

use super::{Awaited, Rules, Step, Verb};
use crate::query::ask;
use crate::{AbilityId, ActorId, Subjects, Time, View};

impl Rules {
    /// How long the ability's longest `cast` step takes for `caster`, by what `view` knows of it
    /// and at level 1. Zero if it has none.
    pub fn cast_time(
        &self,
        ability: AbilityId,
        view: &(impl View + ?Sized),
        caster: ActorId,
    ) -> Time {
        let mut longest = Time::ZERO;
        self.for_each_wait(ability, &mut |awaited| {
            if let Awaited::Cast(time) = awaited {
                let seconds = ask(&time.expr, view, Subjects::of(caster));
                longest = longest.max(Time::from_seconds(seconds));
            }
        });
        longest
    }

    /// Whether the ability waits for its key to come up, as a charge or a channel does.
    pub fn waits_for_release(&self, ability: AbilityId) -> bool {
        let mut held = false;
        self.for_each_wait(ability, &mut |awaited| {
            held |= matches!(awaited, Awaited::Release);
        });
        held
    }

    /// Whether the ability waits for its key, to go down or to come up.
    pub fn waits_for_input(&self, ability: AbilityId) -> bool {
        let mut waits = false;
        self.for_each_wait(ability, &mut |awaited| {
            waits |= matches!(awaited, Awaited::Press { .. } | Awaited::Release);
        });
        waits
    }

    fn for_each_wait(&self, ability: AbilityId, see: &mut impl FnMut(&Awaited)) {
        if let Some(def) = self.defs().abilities.get(ability.index()) {
            visit(&def.steps, see);
        }
    }
}

fn visit(steps: &[Step], see: &mut impl FnMut(&Awaited)) {
    for step in steps {
        match &step.verb {
            Verb::Wait(wait) => see(&wait.awaited),
            Verb::Repeat { steps, .. } => visit(steps, see),
            Verb::Fork { branches, .. } => branches.iter().for_each(|steps| visit(steps, see)),
            _ => {}
        }
    }
}
