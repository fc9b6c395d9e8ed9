//! Tasks: the steps at which a strand waits.

use super::steps::Flow;
use super::{Engine, Frame};
use crate::rules::{Awaited, OnTimeout, Wait};
use crate::state::{Strand, StrandStatus};
use crate::store::{ActivationRef, TimerKind};
use crate::{EventKind, Time};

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
        let in_series = self
            .ability(self.store.activations[place].state.ability)
            .1
            .waits_in_series;
        let length = match (&wait.awaited, &wait.timeout) {
            (Awaited::Time(time) | Awaited::Cast(time), _) if in_series => {
                self.value(time, frame).map(Time::in_series)
            }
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
            self.raise(frame.holder, frame.key, || EventKind::CastStarted {
                ability,
                time: length,
            });
        }
        if length == Time::ZERO {
            self.stop_waiting(place, strand, wait);
            self.strand(place, strand).status = StrandStatus::Ready;
            forget_pick(wait, frame);
            return after_time(wait);
        }
        self.set_wait_timer(place, wait, now + length);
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
                let now = self.store.now;
                let pressed = &mut self.store.activations[place].state.pressed;
                pressed
                    .take_if(|pressed| *pressed + buffer >= now)
                    .is_some()
            }
            Awaited::Release => std::mem::take(&mut self.store.activations[place].state.released),
            Awaited::Time(_) | Awaited::Cast(_) | Awaited::Target(_) | Awaited::Event(_) => false,
        }
    }

    #[inline]
    pub(super) fn set_wait_timer(&mut self, place: ActivationRef, wait: &Wait, due: Time) {
        let activation = &self.store.activations[place];
        let (actor, age) = (activation.holder, activation.state.age);
        self.store.timers.set(
            due,
            wait.awaited.timer_kind(),
            actor.index,
            age,
            place.raw(),
        );
    }

    /// The step at which a strand is waiting, if it is.
    #[inline]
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

    /// Ends a wait, and gives the position after it.
    #[inline]
    pub(super) fn stop_waiting(&mut self, place: ActivationRef, strand: u32, wait: &Wait) -> u32 {
        let activation = &mut self.store.activations[place];
        let state = &mut activation.state;
        let stopped = &mut state.strands[strand as usize];
        let Strand {
            position, since, ..
        } = std::mem::take(stopped);
        stopped.position = position;
        if !matches!(wait.awaited, Awaited::Target(_)) {
            state.waited = (self.store.now - since).seconds();
        }
        if let Awaited::Cast(_) = wait.awaited {
            let ability = state.ability;
            self.store
                .events
                .raise(activation.holder, state.key, || EventKind::CastStopped {
                    ability,
                });
        }
        position + 1
    }
}

/// What follows when a wait's time is up.
pub(super) fn after_time(wait: &Wait) -> Flow {
    match (wait.awaited.timer_kind(), wait.on_timeout) {
        (TimerKind::Wait, _) | (_, OnTimeout::Continue) => Flow::Next,
        (_, OnTimeout::Stop) => Flow::Stop,
        (_, OnTimeout::Cancel) => Flow::Cancel,
    }
}

/// A `target` step that times out has picked nothing.
pub(super) fn forget_pick(wait: &Wait, frame: &mut Frame) {
    if let Awaited::Target(step) = &wait.awaited {
        frame.targets.clear();
        frame.point = frame.point.filter(|_| !step.point && step.keeps_other_pick);
        frame.context = std::mem::take(&mut frame.context).with_hit(None);
    }
}
