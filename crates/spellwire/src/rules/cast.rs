//! What an observer can tell of a cast from the rules alone.

use super::Rules;
use crate::lang::steps::tasks::Awaited;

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
        let length = |awaited: &Awaited| {
            let Awaited::Cast(time) = awaited else {
                return None;
            };
            Some(Time::from_seconds(ask(time, view, Subjects::of(caster))))
        };
        self.waits(ability)
            .filter_map(length)
            .max()
            .unwrap_or_default()
    }

    /// Whether the ability waits for its key to come up, as a charge or a channel does.
    pub fn waits_for_release(&self, ability: AbilityId) -> bool {
        let plan = self.plan().abilities.get(ability.index());
        plan.is_some_and(|plan| plan.awaits_release)
    }

    /// Whether the ability waits for its key, to go down or to come up.
    pub fn waits_for_input(&self, ability: AbilityId) -> bool {
        self.waits(ability)
            .any(|awaited| matches!(awaited, Awaited::Press { .. } | Awaited::Release))
    }

    fn waits(&self, ability: AbilityId) -> impl Iterator<Item = &Awaited> {
        let plan = self.plan().abilities.get(ability.index());
        plan.into_iter()
            .flat_map(|plan| plan.script.waits())
            .map(|wait| &wait.awaited)
    }
}
