//! What ends a wait: its time, an event, an input or a condition.

use super::Engine;
use super::send::Message;
use super::steps::Flow;
use super::wait::{after_time, forget_pick};
use crate::rules::{Awaited, Wait};
use crate::state::Strand;
use crate::store::{ActivationRef, TimerKind};
use crate::{ActorId, TagId, Time};
use smallvec::SmallVec;

/// A strand that was seen waiting. It may have moved on by the time that its turn comes.
#[derive(Clone, Copy)]
pub(super) struct Waiter {
    place: ActivationRef,
    strand: u32,
    seen: Strand,
}

pub(super) type Waiters = SmallVec<[Waiter; 4]>;

impl<'r> Engine<'r> {
    pub(super) fn waiting_strands(
        &self,
        place: ActivationRef,
        awaits: impl Fn(&Awaited) -> bool,
    ) -> impl Iterator<Item = u32> {
        let strands = 0..self.store.activations[place].state.strands.len() as u32;
        strands.filter(move |&strand| {
            self.wait_of(place, strand)
                .is_some_and(|wait| awaits(&wait.awaited))
        })
    }

    pub(super) fn waiters(
        &self,
        place: ActivationRef,
        awaits: impl Fn(&Awaited) -> bool,
    ) -> Waiters {
        let seen = |strand: u32| self.store.activations[place].state.strands[strand as usize];
        self.waiting_strands(place, awaits)
            .map(|strand| Waiter {
                place,
                strand,
                seen: seen(strand),
            })
            .collect()
    }

    fn still_waiting(
        &self,
        Waiter {
            place,
            strand,
            seen,
        }: Waiter,
    ) -> Option<&'r Wait> {
        self.wait_of(place, strand)
            .filter(|_| self.store.activations[place].state.strands[strand as usize] == seen)
    }

    pub(super) fn wake(&mut self, waiter: Waiter) {
        if let Some(wait) = self.still_waiting(waiter) {
            let next = self.stop_waiting(waiter.place, waiter.strand, wait);
            self.resume(waiter.place, waiter.strand, next);
        }
    }

    /// The waits or the timeouts of an activation that were due at a time have run out.
    pub(super) fn run_out(&mut self, place: ActivationRef, kind: TimerKind, due: Time) {
        // A wait that begins meanwhile is due later, so none is taken for one of these.
        for strand in 0..self.store.activations[place].state.strands.len() as u32 {
            let is_due = self.strand(place, strand).due == due;
            let Some(wait) = self
                .wait_of(place, strand)
                .filter(|it| is_due && it.awaited.timer_kind() == kind)
            else {
                continue;
            };
            let next = self.stop_waiting(place, strand, wait);
            if let Awaited::Target(_) = wait.awaited {
                let mut frame = self.activation_frame(place);
                forget_pick(wait, &mut frame);
                self.keep(place, frame.amount, &frame);
                self.close(&mut frame);
            }
            match after_time(wait) {
                Flow::Next => self.resume(place, strand, next),
                flow => self.end_activation(place, flow == Flow::Cancel),
            }
        }
    }

    pub(super) fn waiting_for_event(&self, actor: ActorId, event: TagId) -> Waiters {
        let awaits = |awaited: &Awaited| matches!(*awaited, Awaited::Event(tag) if self.defs.tags.is_under(event, tag));
        self.store.actors[actor]
            .activations
            .iter()
            .flat_map(|&place| self.waiters(place, awaits))
            .collect()
    }

    pub(super) fn wake_for_event(&mut self, waiter: Waiter, message: &Message<'_>) {
        if self.still_waiting(waiter).is_some() {
            let state = &mut self.store.activations[waiter.place].state;
            state.amount = *message.amount;
            state.other = Some(message.other);
            state.cause = message.cause;
            self.watch_targets(waiter.place);
            self.wake(waiter);
        }
    }

    pub(super) fn wake_one_wait_until(&mut self, actor: ActorId) -> bool {
        for at in 0..self.store.actors[actor].activations.len() {
            let place = self.store.actors[actor].activations[at];
            let (def, plan) = self.ability(self.store.activations[place].state.ability);
            if !plan.conditional {
                continue;
            }
            let mut met = self.waiters(place, |awaited| matches!(awaited, Awaited::Until(..)));
            met.retain(|waiter| self.is_met(*waiter));
            if met.is_empty() {
                continue;
            }
            if self
                .nested(actor, &def.name, |engine| engine.wake_together(&met))
                .is_none()
            {
                self.end_activation(place, true);
            }
            return true;
        }
        false
    }

    fn is_met(&mut self, waiter: Waiter) -> bool {
        let Some(Awaited::Until(condition, _)) =
            self.still_waiting(waiter).map(|wait| &wait.awaited)
        else {
            return false;
        };
        let (_, plan) = self.ability(self.store.activations[waiter.place].state.ability);
        let mut frame = self.activation_frame(waiter.place);
        frame.index = plan.program[waiter.seen.position as usize]
            .index
            .map_or(0.0, |slot| self.store.values[(frame.vars, slot)]);
        let holds = self.holds(condition, &mut frame);
        self.close(&mut frame);
        holds
    }

    /// Wakes strands of one activation. The later ones line up behind the first: left waiting,
    /// its first change would wake them, and they would overtake it in a `race`.
    fn wake_together(&mut self, waiters: &[Waiter]) {
        let place = waiters[0].place;
        if self.store.activations[place].running.is_some() {
            return waiters.iter().for_each(|&waiter| self.wake(waiter));
        }
        for &waiter in waiters[1..].iter().rev() {
            if let Some(wait) = self.still_waiting(waiter) {
                let position = self.stop_waiting(place, waiter.strand, wait);
                *self.strand(place, waiter.strand) = Strand::ready_at(position);
                self.store.activations[place].runnable.push(waiter.strand);
            }
        }
        self.wake(waiters[0]);
    }
}
