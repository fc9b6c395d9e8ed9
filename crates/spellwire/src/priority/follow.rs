//! What a bot does for an ability that it has started: it lets go of the key, and aims.

use super::Bot;
use crate::lang::steps::tasks::Awaited;
use crate::state::BranchStatus;
use crate::{Action, ActorId, Command, Time, View, World};

/// How long a bot holds a key for a step that would otherwise wait for ever.
const HOLD: Time = Time::from_micros(1_000_000);

impl Bot<'_> {
    /// The command that a running ability of its list waits for; or else when one may be due.
    #[inline]
    pub(super) fn follow_through(
        &self,
        view: &(impl View + ?Sized),
        world: &World,
        actor: ActorId,
        enemies: impl Iterator<Item = ActorId> + Clone,
    ) -> Result<Command, Time> {
        let is_held = |ability| world.rules.waits_for_release(ability);
        if world.rules.has_movement() || world.running(actor).any(is_held) {
            self.answer_waits(view, world, actor, enemies)
        } else {
            Err(Time::NEVER)
        }
    }

    #[inline(never)]
    fn answer_waits(
        &self,
        view: &(impl View + ?Sized),
        world: &World,
        actor: ActorId,
        enemies: impl Iterator<Item = ActorId> + Clone,
    ) -> Result<Command, Time> {
        let mut next = Time::NEVER;
        for &place in &world.store.actors[actor].activations {
            let state = &world.store.activations[place].state;
            if !self.list.iter().any(|entry| entry.ability == state.ability) || state.stalled {
                continue;
            }
            let plan = &world.rules.plan().abilities[state.ability.index()];
            for branch in state
                .branches
                .iter()
                .filter(|it| it.status == BranchStatus::Waiting)
            {
                let Some(wait) = plan.script.landmarks[branch.position as usize].wait() else {
                    continue;
                };
                if let Awaited::Release = wait.awaited
                    && wait.timeout.is_none()
                {
                    if world.now() >= branch.since + HOLD {
                        return Ok(Command::new(state.ability, Action::Release));
                    }
                    next = next.min(branch.since + HOLD);
                } else if let Some(step) = wait.target().filter(|_| world.rules.has_movement()) {
                    let mut aims = enemies.clone().filter_map(|enemy| {
                        let judge = &mut world.foresight(view, actor, state.ability, Some(enemy));
                        judge.level = Some(state.level);
                        super::accepted(judge, Some(step), enemy)
                    });
                    let action = match aims.next() {
                        Some(aim) => Action::Aim(aim.target(view), state.key),
                        None if wait.timeout.is_none() => Action::Cancel,
                        None => continue,
                    };
                    return Ok(Command::new(state.ability, action));
                }
            }
        }
        Err(next)
    }
}

/// Whether a bot aims an ability once it has let go of the key, and not as it presses it.
pub(super) fn aims_late(world: &World, ability: crate::AbilityId) -> bool {
    let waits = world.rules.plan().abilities[ability.index()].script.waits();
    let mut before_aim = waits.take_while(|wait| wait.target().is_none());
    before_aim.any(|wait| matches!(wait.awaited, Awaited::Release))
}
