//! Tasks: how a branch begins to wait, and the times, events, inputs and conditions that end that.

use smallvec::SmallVec;

use crate::engine::effect::Message;
use crate::engine::{Engine, Frame};
use crate::event::Note;
use crate::lang::script::{Landmark, Script};
use crate::lang::steps::tasks::{Awaited, OnTimeout, Wait};
use crate::state::{Branch, BranchStatus};
use crate::store::{ActivationRef, Runnable, TimerKind};
use crate::vm::{Halt, Position};
use crate::{ActorId, EventKind, TagId, Time, Why};

/// A branch that was seen waiting. It may have moved on by the time that its turn comes.
#[derive(Clone, Copy)]
pub(crate) struct Waiter {
    pub place: ActivationRef,
    pub branch: u32,
    seen: Branch,
}

pub(crate) type Waiters = SmallVec<[Waiter; 4]>;

fn timer_kind(wait: &Wait) -> TimerKind {
    wait.length()
        .map_or(TimerKind::Timeout, |_| TimerKind::Wait)
}

impl<'r> Engine<'r> {
    /// What follows when a wait's time is up.
    fn after_time(&mut self, wait: &Wait) -> Result<(), Halt> {
        match (wait.length(), wait.on_timeout) {
            (Some(_), _) | (None, OnTimeout::Continue) => Ok(()),
            (None, OnTimeout::Stop) => Err(Halt::Stop),
            (None, OnTimeout::Cancel) => Err(self.halt_for(Why::Timeout)),
        }
    }

    pub fn begin_wait(
        &mut self,
        script: &Script,
        position: Position,
        frame: &mut Frame,
    ) -> Result<(), Halt> {
        let (place, landmark) = (self.running(frame)?, &script.landmarks[position.0 as usize]);
        let (branch, wait) = (landmark.branch, landmark.wait().ok_or(Halt::Cancel)?);
        if let Some(step) = wait.target() {
            if !self.store.activations[place].state.mailbox.is_empty() {
                return self.take_target(place, step, frame);
            }
        } else if self.is_there_already(place, &wait.awaited, frame) {
            (self.store.activations[place].state.waited, frame.waited) = (0.0, 0.0);
            return Ok(());
        }
        let ability = self.store.activations[place].state.ability;
        let is_invoked = self.store.activations[place].state.invoked_by.is_some();
        let length = match (wait.length(), &wait.timeout) {
            // Nobody aims what is invoked.
            _ if is_invoked && wait.target().is_some() => Some(Time::ZERO),
            (Some(time), _) if self.ability(ability).1.waits_in_series => {
                self.value(time, frame).map(Time::in_series)
            }
            (Some(time), _) | (None, Some(time)) => self.time(time, frame),
            (None, None) => Some(Time::NEVER),
        };
        let (Some(length), false) = (length, frame.lacking) else {
            return if frame.lacking {
                Err(Halt::Unknown)
            } else {
                Ok(())
            };
        };
        let (since, due) = (self.store.now, self.store.now + length);
        *self.branch(place, branch) = Branch {
            status: BranchStatus::Waiting,
            position: position.0,
            since,
            due,
        };
        if wait.is_cast() {
            self.raise(frame.holder, frame.key, || EventKind::CastStarted {
                ability,
                time: length,
            });
        }
        if length > Time::ZERO {
            self.set_wait_timer(place, wait, due);
            return Err(Halt::Suspend);
        }
        self.stop_waiting(place, branch, wait);
        frame.waited = self.store.activations[place].state.waited;
        wait.target().inspect(|step| frame.forget_pick(step));
        self.after_time(wait)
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
                let buffer = buffer.as_ref().and_then(|buffer| self.time(buffer, frame));
                let (now, pressed) = (
                    self.store.now,
                    &mut self.store.activations[place].state.pressed,
                );
                pressed
                    .take_if(|pressed| *pressed + buffer.unwrap_or_default() >= now)
                    .is_some()
            }
            Awaited::Release => std::mem::take(&mut self.store.activations[place].state.released),
            Awaited::Time(_) | Awaited::Cast(_) | Awaited::Target(_) | Awaited::Event(_) => false,
        }
    }

    #[inline]
    pub fn set_wait_timer(&mut self, place: ActivationRef, wait: &Wait, due: Time) {
        let activation = &self.store.activations[place];
        let (actor, age) = (activation.holder, activation.state.age);
        self.store
            .timers
            .set(due, timer_kind(wait), actor.index, age, place.raw());
    }

    /// The landmark at which a branch is waiting, if it is.
    #[inline]
    pub fn landmark_of(&self, place: ActivationRef, branch: u32) -> Option<&'r Landmark> {
        let state = &self.store.activations[place].state;
        let Branch {
            status, position, ..
        } = state.branches[branch as usize];
        let landmarks = &self.ability(state.ability).1.script.landmarks;
        landmarks
            .get(position as usize)
            .filter(|_| status == BranchStatus::Waiting)
    }

    /// The step at which a branch is waiting, unless a client has stopped predicting it.
    #[inline(always)]
    pub fn wait_of(&self, place: ActivationRef, branch: u32) -> Option<&'r Wait> {
        self.landmark_of(place, branch)?
            .wait()
            .filter(|_| !self.store.activations[place].state.stalled)
    }

    #[inline]
    pub fn announce_end_of_cast(&mut self, place: ActivationRef, finished: bool) {
        let activation = &self.store.activations[place];
        let (actor, ability) = (activation.holder, activation.state.ability);
        self.raise_noted(actor, activation.state.key, Note::of_cast(finished), || {
            EventKind::CastStopped { ability }
        });
    }

    #[inline]
    fn stop_waiting(&mut self, place: ActivationRef, branch: u32, wait: &Wait) {
        if wait.is_cast() {
            self.announce_end_of_cast(place, true);
        }
        let since = std::mem::replace(self.branch(place, branch), Branch::READY).since;
        if wait.target().is_none() {
            self.store.activations[place].state.waited = (self.store.now - since).seconds();
        }
    }

    /// Ends a wait, and gives where its branch goes on: after the step or, `again`, at it.
    #[inline(always)]
    fn end_wait(&mut self, place: ActivationRef, branch: u32, again: bool) -> Option<Runnable> {
        let landmark = self.landmark_of(place, branch)?;
        self.stop_waiting(place, branch, landmark.wait()?);
        let from = if again {
            landmark.address
        } else {
            landmark.address.next()
        };
        Some(Runnable {
            branch,
            from,
            index: self.index_at(place, landmark),
        })
    }

    fn index_at(&self, place: ActivationRef, landmark: &Landmark) -> f64 {
        landmark.index.map_or(0.0, |slot| {
            self.store.values[(self.store.activations[place].vars, slot)]
        })
    }

    pub fn waiters(&self, place: ActivationRef, awaits: impl Fn(&Awaited) -> bool) -> Waiters {
        let branches = (0..).zip(&self.store.activations[place].state.branches);
        branches
            .filter(|&(branch, _)| {
                self.wait_of(place, branch)
                    .is_some_and(|wait| awaits(&wait.awaited))
            })
            .map(|(branch, &seen)| Waiter {
                place,
                branch,
                seen,
            })
            .collect()
    }

    fn is_still_waiting(
        &self,
        Waiter {
            place,
            branch,
            seen,
        }: Waiter,
    ) -> bool {
        self.wait_of(place, branch).is_some()
            && self.store.activations[place].state.branches[branch as usize] == seen
    }

    /// A `target` step is run `again`, to take the data that has come.
    pub fn wake(&mut self, waiter: Waiter, again: bool) {
        if self.is_still_waiting(waiter)
            && let Some(runnable) = self.end_wait(waiter.place, waiter.branch, again)
        {
            self.go_on(waiter.place, runnable);
        }
    }

    /// Wakes a branch for a key. The time that the input spent on its way is no part of `waited`.
    pub fn wake_for_input(&mut self, mut waiter: Waiter, lateness: Time) {
        if self.is_still_waiting(waiter) {
            waiter.seen.since = (waiter.seen.since + lateness).min(self.store.now);
            *self.branch(waiter.place, waiter.branch) = waiter.seen;
            self.wake(waiter, false);
        }
    }

    /// The waits or the timeouts of an activation that were due at a time have run out.
    pub fn run_out(&mut self, place: ActivationRef, kind: TimerKind, due: Time) {
        // A wait that begins meanwhile is due later, so none is taken for one of these.
        for branch in 0..self.store.activations[place].state.branches.len() as u32 {
            if self.branch(place, branch).due == due
                && let Some(wait) = self
                    .wait_of(place, branch)
                    .filter(|it| timer_kind(it) == kind)
                && let Some(runnable) = self.end_wait(place, branch, false)
            {
                if let Some(step) = wait.target() {
                    let mut frame = self.activation_frame(place);
                    frame.forget_pick(step);
                    self.keep_scope(place, &frame);
                    self.close(&mut frame);
                }
                match self.after_time(wait) {
                    Ok(()) if self.store.activations[place].over => {}
                    Ok(()) => self.go_on(place, runnable),
                    Err(halt) => self.end_halted(place, halt),
                }
            }
        }
    }

    pub fn waiting_for_event(&self, actor: ActorId, event: TagId) -> Waiters {
        let awaits = |awaited: &Awaited| matches!(*awaited, Awaited::Event(tag) if self.defs.tags.is_under(event, tag));
        self.store.actors[actor]
            .activations
            .iter()
            .flat_map(|&place| self.waiters(place, awaits))
            .collect()
    }

    pub fn wake_for_event(&mut self, waiter: Waiter, message: &Message<'_>) {
        if self.is_still_waiting(waiter) {
            let state = &mut self.store.activations[waiter.place].state;
            (state.amount, state.other, state.cause) =
                (*message.amount, Some(message.other), message.cause);
            self.watch_targets(waiter.place);
            self.wake(waiter, false);
        }
    }

    pub fn wake_one_wait_until(&mut self, actor: ActorId) -> bool {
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
                .nested(actor, &def.name, |engine| engine.wake_together(place, met))
                .is_none()
            {
                self.cancel(place, Why::Limit);
            }
            return true;
        }
        false
    }

    fn is_met(&mut self, Waiter { place, branch, .. }: Waiter) -> bool {
        let Some(landmark) = self.landmark_of(place, branch) else {
            return false;
        };
        let mut frame = Frame {
            index: self.index_at(place, landmark),
            ..self.activation_frame(place)
        };
        let until = landmark.wait().and_then(Wait::until);
        let holds = until.is_some_and(|(condition, _)| self.holds(condition, &mut frame));
        self.close(&mut frame);
        holds
    }

    /// All line up before any runs: left waiting, a later one could be woken by an earlier one's
    /// first change, and overtake it in a `race`.
    fn wake_together(&mut self, place: ActivationRef, mut waiters: Waiters) {
        if self.store.activations[place].turn.is_none() {
            waiters.reverse();
        }
        for waiter in waiters {
            if let Some(runnable) = self.end_wait(place, waiter.branch, false) {
                self.line_up(place, runnable);
            }
        }
        self.resume(place);
    }
}
