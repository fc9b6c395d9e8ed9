//! Tasks: the steps at which a strand waits, and what wakes it.

use smallvec::SmallVec;

use super::send::Message;
use super::steps::Flow;
use super::{Engine, Frame};
use crate::rules::{Awaited, OnTimeout, Wait};
use crate::state::{Strand, StrandStatus};
use crate::store::{ActivationRef, TimerKind};
use crate::{ActorId, EventKind, TagId, Time};

/// A strand that was seen waiting. It may have moved on by the time that its turn comes.
#[derive(Clone, Copy)]
pub(super) struct Waiter {
    place: ActivationRef,
    strand: u32,
    seen: Strand,
}

pub(super) type Waiters = SmallVec<[Waiter; 4]>;

impl Awaited {
    pub(super) fn timer_kind(&self) -> TimerKind {
        if matches!(self, Self::Time(_) | Self::Cast(_)) {
            TimerKind::Wait
        } else {
            TimerKind::Timeout
        }
    }
}

impl<'r> Engine<'r> {
    pub(super) fn begin_wait(
        &mut self,
        place: ActivationRef,
        strand: u32,
        wait: &Wait,
        frame: &mut Frame,
    ) -> Flow {
        if let Awaited::Target(step) = &wait.awaited {
            if !self.store.activations[place].state.mailbox.is_empty() {
                return self.take_target(place, step, frame);
            }
        } else if self.is_there_already(place, &wait.awaited, frame) {
            self.store.activations[place].state.waited = 0.0;
            return Flow::Next;
        }
        let length = match (&wait.awaited, &wait.timeout) {
            (Awaited::Time(time) | Awaited::Cast(time), _) | (_, Some(time)) => {
                self.time(time, frame)
            }
            (_, None) => Some(Time::NEVER),
        };
        let Some(length) = length.filter(|_| !frame.lacking) else {
            return Flow::Next;
        };
        let (now, running) = (self.store.now, self.strand(place, strand));
        *running = Strand {
            status: StrandStatus::Waiting,
            since: now,
            due: now + length,
            ..*running
        };
        if let Awaited::Cast(_) = wait.awaited {
            let ability = self.store.activations[place].state.ability;
            self.raise(
                frame.holder,
                frame.key,
                EventKind::CastStarted {
                    ability,
                    time: length,
                },
            );
        }
        if length == Time::ZERO {
            self.stop_waiting(place, strand, wait);
            self.strand(place, strand).status = StrandStatus::Ready;
            return after_time(wait);
        }
        self.set_wait_timer(place, strand);
        Flow::Next
    }

    fn is_there_already(
        &mut self,
        place: ActivationRef,
        awaited: &Awaited,
        frame: &mut Frame,
    ) -> bool {
        match awaited {
            Awaited::Until(condition, captures) => {
                self.capture(captures.iter(), frame);
                self.holds(condition, frame)
            }
            Awaited::Press { buffer } => {
                let buffer = buffer
                    .as_ref()
                    .and_then(|buffer| self.time(buffer, frame))
                    .unwrap_or_default();
                let (now, pressed) = (
                    self.store.now,
                    &mut self.store.activations[place].state.pressed,
                );
                pressed
                    .take_if(|pressed| *pressed + buffer >= now)
                    .is_some()
            }
            Awaited::Release => std::mem::take(&mut self.store.activations[place].state.released),
            Awaited::Time(_) | Awaited::Cast(_) | Awaited::Target(_) | Awaited::Event(_) => false,
        }
    }

    pub(super) fn set_wait_timer(&mut self, place: ActivationRef, strand: u32) {
        let activation = &self.store.activations[place];
        let (actor, age, due) = (
            activation.holder,
            activation.state.age,
            activation.state.strands[strand as usize].due,
        );
        if let Some(wait) = self.wait_of(place, strand) {
            self.store.timers.set(
                due,
                wait.awaited.timer_kind(),
                actor.index,
                age,
                place.raw(),
            );
        }
    }

    /// The step at which a strand is waiting, if it is.
    pub(super) fn wait_of(&self, place: ActivationRef, strand: u32) -> Option<&'r Wait> {
        let state = &self.store.activations[place].state;
        let Strand {
            status, position, ..
        } = state.strands[strand as usize];
        self.ability(state.ability)
            .1
            .wait_at(position)
            .filter(|_| status == StrandStatus::Waiting && !state.stalled)
    }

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

    /// Ends a wait, and gives the position after it.
    fn stop_waiting(&mut self, place: ActivationRef, strand: u32, wait: &Wait) -> u32 {
        let Strand {
            position, since, ..
        } = *self.strand(place, strand);
        if !matches!(wait.awaited, Awaited::Target(_)) {
            self.store.activations[place].state.waited = (self.store.now - since).seconds();
        }
        self.halt(place, strand..strand + 1);
        self.strand(place, strand).position = position;
        position + 1
    }

    pub(super) fn wake(&mut self, waiter: Waiter) {
        if let Some(wait) = self.still_waiting(waiter) {
            let next = self.stop_waiting(waiter.place, waiter.strand, wait);
            self.resume(waiter.place, waiter.strand, next);
        }
    }

    /// The waits or the timeouts of an activation that were due at a time have run out.
    pub(super) fn run_out(&mut self, place: ActivationRef, kind: TimerKind, due: Time) {
        for waiter in self.waiters(place, |awaited| awaited.timer_kind() == kind) {
            let Some(wait) = self
                .still_waiting(waiter)
                .filter(|_| waiter.seen.due == due)
            else {
                continue;
            };
            let next = self.stop_waiting(place, waiter.strand, wait);
            match after_time(wait) {
                Flow::Next => self.resume(place, waiter.strand, next),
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
            (state.amount, state.other, state.cause) =
                (*message.amount, Some(message.other), message.cause);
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
            for waiter in self.waiters(place, |awaited| matches!(awaited, Awaited::Until(..))) {
                let instruction = &plan.program[waiter.seen.position as usize];
                let Some(Awaited::Until(condition, _)) =
                    self.still_waiting(waiter).map(|wait| &wait.awaited)
                else {
                    continue;
                };
                let mut frame = self.activation_frame(place);
                frame.index = instruction
                    .index
                    .map_or(0.0, |slot| self.store.values[(frame.vars, slot)]);
                let holds = self.holds(condition, &mut frame);
                self.close(&mut frame);
                if holds {
                    if self
                        .nested(actor, &def.name, |engine| engine.wake(waiter))
                        .is_none()
                    {
                        self.end_activation(place, true);
                    }
                    return true;
                }
            }
        }
        false
    }
}

/// What follows when a wait's time is up.
fn after_time(wait: &Wait) -> Flow {
    match (wait.awaited.timer_kind(), wait.on_timeout) {
        (TimerKind::Wait, _) | (_, OnTimeout::Continue) => Flow::Next,
        (_, OnTimeout::Stop) => Flow::Stop,
        (_, OnTimeout::Cancel) => Flow::Cancel,
    }
}
