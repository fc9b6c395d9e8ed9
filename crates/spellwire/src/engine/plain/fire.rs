//! The executions and expiries of plain effects.

use super::Subject;
use crate::rules::{Plain, Plan};
use crate::store::{Instance, InstanceRef, Store, Timer, TimerKind};
use crate::{EventKind, Rules};

impl Store {
    #[inline(always)]
    pub fn is_next_timer_plain(&self, plan: &Plan) -> bool {
        let next = self
            .timers
            .planned()
            .last()
            .filter(|it| it.kind().is_of_instance());
        next.and_then(|timer| InstanceRef::from_raw(timer.subject))
            .is_some_and(|place| {
                plan.plain[self.instances[place].effect.index()].is_some() && self.has_short_way()
            })
    }

    /// Fires some of this tick's next timers. Says whether all were those of plain effects.
    #[inline(never)]
    pub fn fire_plain(&mut self, rules: &Rules, count: usize) -> bool {
        let planned = self.timers.planned().len();
        for at in (planned - count..planned).rev() {
            let timer = self.timers.planned()[at];
            if self.timers.has_sudden() || self.fire_one_plain(rules, timer).is_none() {
                self.timers.keep_planned(at + 1);
                return false;
            }
        }
        self.timers.keep_planned(planned - count);
        true
    }

    #[inline(always)]
    fn fire_one_plain(&mut self, rules: &Rules, timer: Timer) -> Option<()> {
        let place = self.instance_due(timer)?;
        let Instance {
            holder,
            source,
            key,
            effect,
            extra,
            active,
            ..
        } = self.instances[place];
        let plain = rules.plan().plain[effect.index()]
            .as_ref()
            .filter(|_| active && extra.is_none())?;
        let it = Subject {
            on: holder,
            row: self.actors.row_of(holder),
            source,
            key,
        };
        if timer.kind() == TimerKind::Execution {
            self.now = self.now.max(timer.due());
            self.execute_plain(rules, it, plain);
            let next = self.now + plain.period;
            self.instances[place].next_execution = next;
            self.timers.set(
                next,
                TimerKind::Execution,
                timer.actor,
                timer.age,
                timer.subject,
            );
        } else if self.has_few_terms(holder) {
            self.now = self.now.max(timer.due());
            self.expire_plain(rules, it, plain, place);
        } else {
            return None;
        }
        Some(())
    }

    /// No list can be reading the instance, so its place is free at once.
    #[inline(always)]
    fn expire_plain(&mut self, rules: &Rules, it: Subject, plain: &Plain, place: InstanceRef) {
        let effect = plain.effect;
        self.detach(place);
        self.instances.release(place);
        self.ledger.remove(plain.weight);
        self.events
            .raise(it.on, it.key, || EventKind::Expired { effect });
        self.count_plain(rules, it, plain, -1);
    }
}
