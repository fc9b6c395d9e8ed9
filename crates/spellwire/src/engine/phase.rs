//! Moving a match from phase to phase.

use smallvec::SmallVec;

use super::{Engine, Frame};
use crate::rules::PhaseDef;
use crate::{ActorId, EventKind, PhaseId, Time};

impl<'r> Engine<'r> {
    fn phase(&self) -> &'r PhaseDef {
        &self.defs.phases.phases[self.store.phases.current.index()]
    }

    /// Whether the phase stays for want of a release, or for a task.
    fn is_held(&self) -> bool {
        let (def, phases) = (self.phase(), &self.store.phases);
        let wants_release = def.hold || def.duration.is_some() || def.until.is_some();
        phases.current == self.defs.phases.abort()
            || wants_release && !phases.released
            || phases.tasks.iter().any(|task| task.phase == phases.current)
    }

    /// Whether only the game can move the phase on.
    #[inline(always)]
    pub fn is_phase_parked(&self) -> bool {
        let (def, phases) = (self.phase(), &self.store.phases);
        let is_timed = phases.ends != Time::NEVER || self.defs.phases.check_every.is_some();
        def.hold && def.until.is_none() && !phases.released && !is_timed
    }

    pub fn check_phase(&mut self) {
        let (now, rate) = (self.store.now, self.defs.tick_rate);
        if now < self.store.phases.next_check {
            return;
        }
        if let Some(every) = self
            .defs
            .phases
            .check_every
            .map(|every| every.micros().max(1))
        {
            self.store.phases.next_check =
                Time::from_micros((now.micros() / every + 1).saturating_mul(every));
        }
        let (mut entered, mut from) = (SmallVec::<[PhaseId; 16]>::new(), now);
        loop {
            let ends = self.store.phases.ends;
            if ends <= now && !self.store.phases.released && rate.tick_at(ends) == self.store.tick {
                from = ends;
            }
            if !self.store.phases.released {
                self.store.phases.released = ends <= now || self.is_until_met();
            }
            if self.is_held() {
                break;
            }
            let next = self.next_phase();
            if entered.contains(&next) {
                break;
            }
            entered.push(next);
            self.enter_phase(next, from);
        }
        self.end_action();
    }

    fn is_until_met(&mut self) -> bool {
        let Some(until) = &self.phase().until else {
            return false;
        };
        // The first phase takes them at its first check, once there are actors to count. So does
        // one that was saved under rules with more of them, or fewer.
        let count = self.phase().captures.iter().count();
        if self.store.phases.snapshots.len() != count {
            self.take_phase_snapshots();
        }
        let vars = self
            .store
            .values
            .allocate_from(&self.store.phases.snapshots);
        let is_met = self.holds(
            until,
            &mut Frame {
                vars,
                ..Frame::of(ActorId::NOBODY)
            },
        );
        self.store.values.release(vars, count);
        is_met
    }

    fn take_phase_snapshots(&mut self) {
        let captures = &self.phase().captures;
        let count = captures.iter().count();
        let vars = self.store.values.allocate(count, f64::NAN);
        self.capture(
            captures.iter(),
            &mut Frame {
                vars,
                ..Frame::of(ActorId::NOBODY)
            },
        );
        self.store
            .values
            .slice(vars, count)
            .clone_into(&mut self.store.phases.snapshots);
        self.store.values.release(vars, count);
    }

    fn next_phase(&mut self) -> PhaseId {
        let chosen = self
            .phase()
            .next
            .iter()
            .find(|(_, when)| self.allows(when.as_ref(), &mut Frame::of(ActorId::NOBODY)));
        let in_order = PhaseId(self.store.phases.current.0 + 1);
        chosen.map_or(
            if in_order == self.defs.phases.abort() {
                self.defs.phases.restart
            } else {
                in_order
            },
            |&(phase, _)| phase,
        )
    }

    /// Enters a phase at once, unless it is the current one.
    pub fn set_phase(&mut self, phase: PhaseId) {
        if phase != self.store.phases.current {
            self.enter_phase(phase, self.store.now);
        }
    }

    /// `from` is the time that the phase's `duration` counts from.
    fn enter_phase(&mut self, phase: PhaseId, from: Time) {
        let now = self.store.now;
        let aborting = phase == self.defs.phases.abort();
        let phases = &mut self.store.phases;
        let left = phases.current;
        phases.tasks.retain(|task| task.phase != left && !aborting);
        for task in phases.tasks.iter_mut().filter(|task| task.phase == phase) {
            task.deadline = now + task.timeout.unwrap_or(Time::NEVER);
        }
        self.store
            .events
            .raise(None, None, || EventKind::Phase { phase });
        self.follow_phase(phase);
        self.start_phase_clock(from);
        self.take_phase_snapshots();
        let on_enter = &self.phase().on_enter;
        if !on_enter.script.is_empty() {
            for actor in self.store.actors.ids_in_spawn_order() {
                if self.store.actors.contains(actor) {
                    self.run_list(on_enter, &mut Frame::of(actor));
                    self.end_action();
                }
            }
        }
    }

    pub fn start_phase_clock(&mut self, from: Time) {
        let duration = self
            .phase()
            .duration
            .as_ref()
            .and_then(|duration| self.time(duration, &mut Frame::of(ActorId::NOBODY)));
        self.store.phases.ends = from + duration.unwrap_or(Time::NEVER);
        self.store.phases.released = false;
    }

    /// Makes a phase the current one for the formulas that read it.
    pub fn follow_phase(&mut self, phase: PhaseId) {
        self.store.phases.current = phase;
        if !self.plan.wiring.phase.is_empty() {
            for actor in self.store.actors.ids_in_spawn_order() {
                self.tell_readers(actor, &self.plan.wiring.phase);
            }
        }
    }

    #[inline(always)]
    pub fn time_out_tasks(&mut self) {
        if !self.store.phases.tasks.is_empty() {
            self.time_out_a_task();
        }
    }

    fn time_out_a_task(&mut self) {
        if let Some(task) = self
            .store
            .phases
            .tasks
            .iter()
            .find(|task| task.deadline <= self.store.now)
        {
            self.store
                .events
                .raise(None, None, || EventKind::TaskTimedOut { task: task.id });
            self.store.phases.tasks.clear();
            self.set_phase(self.defs.phases.abort());
        }
    }

    /// The first time at which the phase may change with no action of the game.
    pub fn next_phase_time(&self) -> Option<Time> {
        let phases = &self.store.phases;
        let may_turn = !self.is_held() || !phases.released && self.phase().until.is_some();
        let turn = if may_turn {
            Time::ZERO
        } else if phases.released {
            Time::NEVER
        } else {
            phases.ends
        };
        // Each check moves the next one on, so none of them may be skipped.
        let check = if self.defs.phases.check_every.is_some() {
            phases.next_check
        } else {
            turn
        };
        let deadlines = phases.tasks.iter().map(|task| task.deadline);
        deadlines
            .chain([check])
            .min()
            .filter(|&time| time != Time::NEVER && !self.store.predicting)
    }
}
