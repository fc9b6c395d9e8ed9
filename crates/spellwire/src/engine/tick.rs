//! The beginning and the end of a tick.

use std::cmp::Reverse;

use super::{Ending, Engine};
use crate::store::{ActivationRef, InstanceRef, Timer, TimerKind};
use crate::{ActorId, Tick, Why, limits};

/// What a timer that is still meant refers to.
enum Alarm {
    /// With the group of its cooldown.
    Charge(u32),
    Execution(InstanceRef),
    Expiry(InstanceRef),
    Landing,
    Wait(ActivationRef),
    Queued,
    Departure,
}

impl Engine<'_> {
    /// Moves to a later tick, and fires its timers.
    pub fn begin_tick(&mut self, tick: Tick) {
        self.store.tick = tick;
        self.store.finished = false;
        self.work.budget.begin_tick();
        let time = self.store.timers.begin(tick);
        if self.is_in_motion() {
            self.metered(limits::FREE_WORK, |engine| engine.move_all(time));
        }
        if self.store.timers.has_due() {
            self.fire_timers();
        }
        self.store.now = time;
        self.time_out_tasks();
        if let Some(mut distant) = self.store.timers.take_for_pruning() {
            distant.retain(|&Reverse(timer)| self.alarm(timer).is_some());
            self.store.timers.return_pruned(distant);
        }
    }

    /// Ends an action of the game. A timer that it made due fires before the next.
    #[inline]
    pub fn end_action(&mut self) {
        self.end_chain();
        if self.store.timers.has_sudden() {
            self.fire_timers();
        }
    }

    fn fire_timers(&mut self) {
        let mut cold = usize::MAX;
        while self.store.timers.has_due() {
            let planned = self.store.timers.planned().len();
            if planned <= cold {
                cold = self.store.warm_next_timers();
            }

            if let Some((timer, is_sudden)) = self.store.timers.pop() {
                self.fire(timer, is_sudden);
            }
        }
    }

    #[inline(always)]
    fn fire(&mut self, timer: Timer, is_sudden: bool) {
        let Some((actor, alarm)) = self.alarm(timer) else {
            return;
        };
        self.store.now = self.store.now.max(timer.due());
        self.store.actors.mark_changed(actor);
        // Nothing but their budget bounds the number of timers that are set within a tick.
        let free = if is_sudden { 0 } else { limits::FREE_WORK };
        self.metered(free, |engine| {
            let was_spent = engine.work.budget.is_tick_spent();
            // A cut chain runs no steps, but a charge still comes back.
            engine.spend(actor);
            engine.handle_alarm(actor, timer, &alarm);
            if was_spent && engine.work.budget.cut {
                engine.end_runaway(&alarm);
            }
            engine.end_chain();
        });
    }

    #[inline(always)]
    fn handle_alarm(&mut self, actor: ActorId, timer: Timer, alarm: &Alarm) {
        match *alarm {
            Alarm::Charge(group) => self.return_charge_of(actor, group),
            Alarm::Execution(place) => self.execute_periodic(place),
            Alarm::Expiry(place) => self.expire(place),
            Alarm::Landing => self.land(actor, timer.due()),
            Alarm::Wait(place) => self.run_out(place, timer.kind(), timer.due()),
            Alarm::Queued => self.start_queued(actor),
            Alarm::Departure => self.despawn(actor),
        }
    }

    #[inline(always)]
    fn alarm(&self, timer: Timer) -> Option<(ActorId, Alarm)> {
        let (actor, due) = (self.store.actors.at(timer.actor)?, timer.due());
        let alarm = match timer.kind() {
            TimerKind::Execution => Alarm::Execution(self.store.instance_due(timer)?),
            TimerKind::Expiry => Alarm::Expiry(self.store.instance_due(timer)?),
            TimerKind::Cooldown => self.store.actors[actor]
                .cooldown(timer.age.0)
                .filter(|it| it.spent > 0 && it.due == due)
                .map(|it| Alarm::Charge(it.group))?,
            TimerKind::Landing => self.store.actors[actor]
                .flights
                .iter()
                .any(|it| it.due == due)
                .then_some(Alarm::Landing)?,
            TimerKind::Wait | TimerKind::Timeout => {
                let place = ActivationRef::from_raw(timer.subject)?;
                let it = &self.store.activations[place];
                let is_meant = !it.over
                    && it.holder == actor
                    && it.state.age == { timer.age }
                    && it.state.branches.iter().any(|it| it.due == due);
                is_meant.then_some(Alarm::Wait(place))?
            }
            TimerKind::Departure => {
                (self.store.actors[actor].summoned?.expires == due).then_some(Alarm::Departure)?
            }
            TimerKind::Queued => (self.queue_due(actor)? <= due).then_some(Alarm::Queued)?,
        };
        Some((actor, alarm))
    }

    /// Ends what goes on working in a tick whose budget is spent.
    #[cold]
    fn end_runaway(&mut self, alarm: &Alarm) {
        match *alarm {
            Alarm::Execution(place) | Alarm::Expiry(place) => {
                self.remove_instance(place, Ending::Removed)
            }
            Alarm::Wait(place) => self.cancel(place, Why::Limit),
            Alarm::Charge(_) | Alarm::Landing | Alarm::Queued | Alarm::Departure => {}
        }
    }

    /// What happens after a tick's actions: the clock's readers, auras, and the phase check.
    #[inline]
    pub fn finish_tick(&mut self) {
        if !std::mem::replace(&mut self.store.finished, true) && !self.is_quiet() {
            self.metered(limits::FREE_WORK, Self::end_tick);
        }
    }

    /// Whether nothing but a timer or the game can change anything.
    #[inline(always)]
    fn is_quiet(&self) -> bool {
        let store = &*self.store;
        store.clocked.is_empty()
            && store.auras.is_empty()
            && (store.predicting || store.phases.tasks.is_empty() && self.is_phase_parked())
    }

    #[inline(never)]
    fn end_tick(&mut self) {
        if !self.store.clocked.is_empty() {
            self.follow_clock();
        }
        if !self.store.auras.is_empty() {
            self.spread_auras();
        }
        if !self.store.predicting {
            self.time_out_tasks();
            self.check_phase();
        }
    }

    fn follow_clock(&mut self) {
        let mut clocked = self.spare_list();
        let mut all = std::mem::take(&mut self.store.clocked);
        all.retain(|&actor| self.reads_clock(actor));
        clocked.extend_from_slice(&all);
        self.store.clocked = all;
        for actor in clocked.drain(..) {
            self.tell_readers(actor, &self.plan.wiring.clock);
        }
        self.return_list(clocked);
    }

    fn reads_clock(&self, actor: ActorId) -> bool {
        self.store.actors.get(actor).is_some_and(|actor| {
            self.plan.wiring.all_clocked
                || actor.notable.iter().any(|&place| {
                    self.effect(self.store.instances[place].effect)
                        .1
                        .reach
                        .clock
                })
                || actor.activations.iter().any(|&place| {
                    self.ability(self.store.activations[place].state.ability)
                        .1
                        .reach
                        .clock
                })
        })
    }

    /// The first later tick on which something may happen by itself.
    #[inline]
    pub fn next_busy_tick(&self) -> Option<Tick> {
        if self.is_in_motion() {
            return Some(self.store.tick.next());
        } else if self.is_quiet() {
            return self.store.timers.next_tick();
        }
        let next = self.store.tick.next();
        if !self.store.clocked.is_empty() || !self.store.auras.is_empty() {
            return Some(next);
        }
        let phase = self
            .next_phase_time()
            .map(|time| self.defs.tick_rate.tick_at(time).max(next));
        self.store.timers.next_tick().into_iter().chain(phase).min()
    }
}
