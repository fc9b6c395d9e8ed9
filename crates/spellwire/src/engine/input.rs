//! An actor's own commands, and the activation that it has queued.

use smallvec::SmallVec;

use super::{Engine, Frame, Request};
use crate::rules::Awaited;
use crate::state::{Age, QueuedState};
use crate::store::{ActivationRef, TimerKind};
use crate::{
    AbilityId, Action, ActorId, Command, EventKind, FaultKind, PredictionKey, Rejection, Response,
    Target, Time, limits,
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
                self.cancel_where(actor, |other| other == ability) || was_queued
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
        let waiting = |place: ActivationRef| {
            Some((
                place,
                self.waiting_strands(place, |it| matches!(it, Awaited::Target(_)))
                    .next()?,
            ))
        };
        if let Some((place, strand)) = candidates.iter().copied().find_map(waiting) {
            self.store.activations[place].state.mailbox.push(data);
            self.deliver_target(place, strand);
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
            // The time that the input spent on its way is no part of `waited`.
            for strand in SmallVec::<[u32; 4]>::from_iter(self.waiting_strands(place, awaits)) {
                let now = self.store.now;
                let since = &mut self.strand(place, strand).since;
                *since = (*since + lateness).min(now);
            }
            let waiters = self.waiters(place, awaits);
            let state = &mut self.store.activations[place].state;
            state.released = !pressed && waiters.is_empty();
            if pressed {
                state.pressed = waiters.is_empty().then_some(self.store.now);
            }
            waiters.into_iter().for_each(|waiter| self.wake(waiter));
        }
        !reached.is_empty()
    }

    /// Whether a request that only a cooldown bars may wait for it.
    pub(super) fn may_queue(
        &mut self,
        ability: AbilityId,
        ready_at: Time,
        frame: &mut Frame,
    ) -> bool {
        let (def, _) = self.ability(ability);
        let window = def.queue.as_ref().and_then(|queue| self.time(queue, frame));
        window.is_some_and(|window| ready_at <= self.store.now + window)
            && self.price(def, frame, |_, _| ()).is_ok()
    }

    pub(super) fn enqueue(&mut self, actor: ActorId, request: Request) {
        let Request {
            ability,
            target,
            aimed,
            key,
            amount,
            context,
            cause,
            other,
            ..
        } = request;
        let aimed_at_start = !target.is_empty();
        let mailbox = aimed_at_start
            .then_some(target)
            .into_iter()
            .chain(aimed)
            .collect();
        let queued = QueuedState {
            ability,
            key,
            amount,
            context,
            cause,
            other,
            mailbox,
            aimed_at_start,
        };
        if let Some(older) = self.store.actors[actor].queued.replace(Box::new(queued)) {
            self.raise(actor, older.key, || EventKind::Rejected {
                ability: older.ability,
                reason: Rejection::Cooldown,
            });
        }
        self.set_queue_timer(actor);
    }

    pub(super) fn set_queue_timer(&mut self, actor: ActorId) {
        if let Some(queued) = &self.store.actors[actor].queued {
            let due = self
                .reader()
                .ready_at(actor, queued.ability)
                .max(self.store.now);
            self.store
                .timers
                .set(due, TimerKind::Queued, actor.index, Age(0), 0);
        }
    }

    pub(super) fn start_queued(&mut self, actor: ActorId) {
        let Some(queued) = self.store.actors[actor].queued.take() else {
            return;
        };
        let QueuedState {
            ability,
            key,
            amount,
            context,
            cause,
            other,
            mailbox: mut aimed,
            aimed_at_start,
        } = *queued;
        let target = if aimed_at_start && !aimed.is_empty() {
            aimed.remove(0)
        } else {
            Target::none()
        };
        self.activate(
            actor,
            &mut Request {
                target,
                aimed,
                key,
                amount,
                context,
                cause,
                other,
                ..Request::new(ability)
            },
        );
    }
}
