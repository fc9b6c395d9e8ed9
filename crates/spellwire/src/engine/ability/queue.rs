//! The activation that an actor has queued behind a cooldown, or behind a running ability.

use super::admission::{Obstacle, price};
use crate::engine::run::InFrame;
use crate::engine::{Engine, Frame, Request};
use crate::formula::{Expr, Reading};
use crate::lang::script::{LandmarkKind, Script};
use crate::rules::Retrigger;
use crate::state::{Age, Branch, BranchStatus, QueuedState};
use crate::store::{Activation, TimerKind};
use crate::{AbilityId, ActorId, EventKind, Rejection, Response, Target, Time, Why};

impl Engine<'_> {
    /// Queues a request if all that is in its way ends within the ability's `queue`.
    pub fn try_to_queue(
        &mut self,
        request: &mut Request,
        obstacle: Obstacle,
        frame: &mut Frame,
    ) -> Option<Response> {
        let (actor, ability, now) = (frame.holder, request.ability, self.store.now);
        let (def, _) = self.ability(ability);
        let window = def.queue.as_ref()?;
        let mut after = match obstacle {
            Obstacle::Cooldown(ready_at) if ready_at > now => Some(Time::ZERO),
            Obstacle::Running | Obstacle::BlockedBy(_) | Obstacle::Condition(_) => None,
            Obstacle::Cooldown(_)
            | Obstacle::NotGranted
            | Obstacle::NotAllowed
            | Obstacle::TooMany
            | Obstacle::Full
            | Obstacle::Cost(..) => return None,
        };
        for &place in &self.store.actors[actor].activations {
            let running = &self.store.activations[place];
            if self.is_in_the_way(running.state.ability, ability, obstacle) {
                if running.state.stalled {
                    // This client cannot tell when it ends.
                    return Some(Response::Ignored);
                }
                after = after.max(Some(self.expected_end(running)?));
            }
        }
        let (after, latest) = (after?, now + self.time(window, frame)?);
        let is_soon = after.max(self.view().ready_at(actor, ability)) <= latest;
        (is_soon
            && price(
                &mut InFrame {
                    engine: self,
                    frame,
                },
                def,
                |_, _| (),
            )
            .is_ok())
        .then(|| {
            self.enqueue(
                actor,
                std::mem::replace(request, Request::new(ability)),
                after,
            );
            Response::Queued
        })
    }

    /// Whether an ability bars another by running: outright, or through a condition that failed.
    fn is_in_the_way(&self, running: AbilityId, ability: AbilityId, obstacle: Obstacle) -> bool {
        let grants = &self.ability(running).0.grants;
        let reads_it = |node: &Expr| {
            matches!(*node, Expr::Read(_, Reading::Active(it)) if it == running)
                || matches!(*node, Expr::Read(_, Reading::Has(tag) | Reading::Count(tag)) if self.defs.tags.any_under(grants, tag))
        };
        running == ability && self.ability(ability).0.retrigger == Retrigger::Reject
            || self.defs.blocks(running, ability)
            || matches!(obstacle, Obstacle::Condition(_))
                && obstacle
                    .formula(self.ability(ability).0)
                    .is_some_and(|it| it.expr.any(&reads_it))
    }

    /// The earliest time at which an activation ends by itself, if that can be told.
    fn expected_end(&self, running: &Activation) -> Option<Time> {
        let script = &self.ability(running.state.ability).1.script;
        let is_timed = |it: &&Branch| {
            it.status == BranchStatus::Waiting
                && script
                    .wait_at(it.position)
                    .is_some_and(|wait| wait.length().is_some())
        };
        let timed = running.state.branches.iter().filter(is_timed);
        timed
            .filter_map(|it| Some(it.due + self.time_after(script, it.position, running)?))
            .min()
    }

    /// How long the steps after a landmark are sure to wait, if only constant times follow.
    fn time_after(&self, script: &Script, position: u32, running: &Activation) -> Option<Time> {
        let (mut next, mut time) = (position + 1, Time::ZERO);
        loop {
            let landmark = &script.landmarks[next as usize];
            let kept = |slot| self.store.values[(running.vars, slot)];
            next += 1;
            match &landmark.kind {
                LandmarkKind::Wait(_) if landmark.is_optional => {}
                LandmarkKind::Wait(wait) => {
                    time = time + Time::in_series(wait.length()?.constant()?)
                }
                LandmarkKind::Again(it) if kept(it.index) + 1.0 >= kept(it.count()) => {}
                LandmarkKind::Again(_) | LandmarkKind::Repeat(_) | LandmarkKind::Fork(_) => {
                    return None;
                }
                LandmarkKind::End => match script.branches[landmark.branch as usize].fork {
                    Some(fork) => next = script.landmarks[fork.0 as usize].fork()?.after.1,
                    None => return Some(time),
                },
            }
        }
    }

    fn enqueue(&mut self, actor: ActorId, request: Request, after: Time) {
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
            after,
        };
        if let Some(older) = self.store.actors[actor].queued.replace(Box::new(queued)) {
            self.raise_noted(actor, older.key, Why::Cooldown.into(), || {
                EventKind::Rejected {
                    ability: older.ability,
                    reason: Rejection::Cooldown,
                }
            });
        }
        self.set_queue_timer(actor);
    }

    /// When an actor's queued activation is to be checked afresh.
    pub fn queue_due(&self, actor: ActorId) -> Option<Time> {
        let queued = self.store.actors[actor].queued.as_ref()?;
        Some(
            self.view()
                .ready_at(actor, queued.ability)
                .max(queued.after),
        )
    }

    pub fn set_queue_timer(&mut self, actor: ActorId) {
        if let Some(due) = self.queue_due(actor) {
            self.store.timers.set(
                due.max(self.store.now),
                TimerKind::Queued,
                actor.index,
                Age(0),
                0,
            );
        }
    }

    /// An activation has ended, which may be the one that the queued one waits for.
    #[inline]
    pub fn hurry_queued(&mut self, actor: ActorId) {
        let now = self.store.now;
        if let Some(queued) = self.store.actors[actor]
            .queued
            .as_mut()
            .filter(|it| it.after > now)
        {
            queued.after = now;
            self.set_queue_timer(actor);
        }
    }

    pub fn start_queued(&mut self, actor: ActorId) {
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
            after: _,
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
