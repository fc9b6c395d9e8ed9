//! An actor's own commands.

use crate::engine::{Engine, Request};
use crate::lang::steps::tasks::Awaited;
use crate::{
    AbilityId, Action, ActorId, Command, FaultKind, PredictionKey, Response, Target, Time, Why,
    limits,
};

impl Engine<'_> {
    #[inline]
    pub fn command(&mut self, actor: ActorId, command: Command) -> Response {
        let Command {
            ability,
            action,
            key,
            lateness,
        } = command;
        let by_player = self.store.actors[actor].player;
        let lateness = lateness.min(Command::MAX_BACKDATE);
        self.store.actors.mark_changed(actor);
        let reached = match action {
            Action::Activate(target) => {
                let mut request = Request {
                    target,
                    key,
                    lateness,
                    by_player,
                    ..Request::new(ability)
                };
                return self.activate(actor, &mut request);
            }
            Action::Aim(target, to) => self.aim(actor, ability, target, to),
            Action::Press => self.input(actor, ability, true, lateness),
            Action::Release => self.input(actor, ability, false, lateness),
            Action::Cancel if by_player && self.ability(ability).0.is_barred_to_players() => false,
            Action::Cancel => {
                let was_queued = self.store.actors[actor]
                    .queued
                    .take_if(|queued| queued.ability == ability)
                    .is_some();
                self.cancel_where(actor, Why::Requested, |other| other == ability) || was_queued
            }
        };
        if reached {
            Response::Delivered
        } else {
            Response::Ignored
        }
    }

    #[inline(never)]
    fn aim(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        data: Target,
        to: Option<PredictionKey>,
    ) -> bool {
        let mut candidates = self.activations_where(actor, |other| other == ability);
        candidates.retain(|place| to.is_none() || self.store.activations[*place].state.key == to);
        let waiting = |&place| {
            self.waiters(place, |it| matches!(it, Awaited::Target(_)))
                .first()
                .copied()
        };
        if let Some(waiter) = candidates.iter().find_map(waiting) {
            self.store.activations[waiter.place]
                .state
                .mailbox
                .push(data);
            self.wake(waiter, true);
            return true;
        }
        let queued = self.store.actors[actor]
            .queued
            .as_mut()
            .filter(|it| it.ability == ability && (to.is_none() || it.key == to));
        let mailbox = match (queued, candidates.last()) {
            (Some(queued), _) => &mut queued.mailbox,
            (None, Some(&newest)) => &mut self.store.activations[newest].state.mailbox,
            (None, None) => return false,
        };
        let has_room = mailbox.len() < limits::MAILBOX;
        if has_room {
            mailbox.push(data);
        } else {
            let name = &self.ability(ability).0.name;
            self.fault(
                actor,
                FaultKind::Limit,
                format!(
                    "target data for {name:?} was dropped: {} pieces wait already",
                    limits::MAILBOX
                ),
            );
        }
        has_room
    }

    #[inline(never)]
    fn input(&mut self, actor: ActorId, ability: AbilityId, pressed: bool, lateness: Time) -> bool {
        let reached = self.activations_where(actor, |other| other == ability);
        for &place in &reached {
            let awaits = |it: &Awaited| {
                if pressed {
                    matches!(it, Awaited::Press { .. })
                } else {
                    matches!(it, Awaited::Release)
                }
            };
            let waiters = self.waiters(place, awaits);
            let state = &mut self.store.activations[place].state;
            state.released = !pressed && waiters.is_empty();
            if pressed {
                state.pressed = waiters.is_empty().then_some(self.store.now);
            }
            waiters
                .into_iter()
                .for_each(|waiter| self.wake_for_input(waiter, lateness));
        }
        !reached.is_empty()
    }
}
