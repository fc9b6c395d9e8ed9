//! The short way for [plain](Plain) effects. They have no formula to evaluate and set nothing
//! off, so they need no scope and no settling, and work on the store alone.
//!
//! Each function here does what the general way would do for such an effect.

use super::{Channel, runs};
use crate::id::Hint;
use crate::rules::{Constant, Plain, TermId};
use crate::spec::Bare;
use crate::store::{Instance, InstanceRef, Reader, Row, Store, Timer, TimerKind};
use crate::{ActorId, Application, EffectHandle, EventKind, PredictionKey, Rules};

impl Store {
    /// Only the general way reports changes, and knows what a client must leave alone.
    #[inline(always)]
    pub(super) fn has_short_way(&self) -> bool {
        !(self.report.changes | self.report.modifiers | self.predicting)
    }

    /// Only the general way keeps the [runs] of an actor with many modifiers.
    #[inline(always)]
    fn has_few_terms(&self, actor: ActorId) -> bool {
        self.actors.holdings(actor).terms.capacity() <= runs::FEW
    }

    /// Applies what the game asks for, unless it needs the general way.
    pub fn apply_plain(&mut self, rules: &Rules, on: ActorId, bare: Bare) -> Option<Application> {
        let (effect, source) = (bare.effect, bare.source.unwrap_or(on));
        let plain = rules.plan().plain.get(effect.index())?.as_ref()?;
        let row = self.actors.row(on)?;
        if !self.has_short_way() || self.tape.is_on() {
            return None;
        }
        if !plain.instant {
            return self.add_plain(rules, (on, row), plain, source, bare.level);
        }
        self.events
            .raise(on, None, || EventKind::Applied { effect, source });
        self.execute_plain(rules, (on, row), None, plain);
        Some(Application::Executed)
    }

    #[inline(always)]
    fn add_plain(
        &mut self,
        rules: &Rules,
        (on, row): (ActorId, Row),
        plain: &Plain,
        source: ActorId,
        level: f64,
    ) -> Option<Application> {
        if !self.has_room(on) || !self.has_few_terms(on) {
            return None;
        }
        let (effect, age) = (plain.effect, self.take_age(on));
        let (expires, next_execution) = (self.now + plain.duration, self.now + plain.period);
        let place = self.add_instance(on, || Instance {
            level,
            expires,
            next_execution,
            active: true,
            ..Instance::blank(on, source, effect, age)
        });
        self.timers
            .set(expires, TimerKind::Expiry, on.index, age, place.raw());
        self.timers.set(
            next_execution,
            TimerKind::Execution,
            on.index,
            age,
            place.raw(),
        );
        self.events
            .raise(on, None, || EventKind::Applied { effect, source });
        self.count_plain(rules, (on, row), plain, 1);
        if plain.executes_at_once {
            self.execute_plain(rules, (on, row), None, plain);
        }
        Some(Application::Lasting(EffectHandle {
            actor: on,
            age,
            place: Hint(place.raw()),
        }))
    }

    /// Fires this tick's next timers, for as long as they are those of plain effects.
    #[inline(never)]
    pub(super) fn fire_plain(&mut self, rules: &Rules, most: usize) {
        for _ in 0..most {
            let Some(&timer) = self.timers.planned().last() else {
                return;
            };
            if self.timers.has_sudden() || self.fire_one_plain(rules, timer).is_none() {
                return;
            }
            self.timers.drop_next();
        }
    }

    #[inline(always)]
    fn fire_one_plain(&mut self, rules: &Rules, timer: Timer) -> Option<()> {
        let place = self.instance_due(timer)?;
        let Instance {
            holder,
            key,
            effect,
            extra,
            active,
            ..
        } = self.instances[place];
        let plain = rules.plan().plain[effect.index()]
            .as_ref()
            .filter(|_| active && extra.is_none())?;
        let on = (holder, self.actors.row_of(holder));
        if timer.kind() == TimerKind::Execution {
            self.now = self.now.max(timer.due());
            self.execute_plain(rules, on, key, plain);
            self.instances[place].next_execution = self.now + plain.period;
            self.timers.set(
                self.now + plain.period,
                TimerKind::Execution,
                timer.actor,
                timer.age,
                timer.subject,
            );
        } else if self.has_few_terms(holder) {
            self.now = self.now.max(timer.due());
            self.expire_plain(rules, on, key, plain, place);
        } else {
            return None;
        }
        Some(())
    }

    #[inline(always)]
    fn execute_plain(
        &mut self,
        rules: &Rules,
        (on, row): (ActorId, Row),
        key: Option<PredictionKey>,
        plain: &Plain,
    ) {
        self.events.raise(on, key, || EventKind::Executed {
            effect: plain.effect,
        });
        self.actors.mark_changed(on);
        for it in &plain.executed {
            let bounds = self.bounds(row, &it.plan);
            let base = self.values[(row, it.attribute.base_slot())];
            let result = Channel::single(base, it.operation, it.value, 1);
            if result.is_finite() {
                self.set_direct(row, it.attribute, bounds.hold(result) + 0.0);
            } else {
                self.overflowed(rules, on, it.attribute);
            }
        }
    }

    /// No list can be reading the instance, so its place is free at once.
    #[inline(always)]
    fn expire_plain(
        &mut self,
        rules: &Rules,
        on: (ActorId, Row),
        key: Option<PredictionKey>,
        plain: &Plain,
        place: InstanceRef,
    ) {
        self.detach(place);
        self.instances.release(place);
        self.events.raise(on.0, key, || EventKind::Expired {
            effect: plain.effect,
        });
        self.count_plain(rules, on, plain, -1);
    }

    /// Counts an effect's lasting modifiers once more, or once less.
    #[inline(always)]
    fn count_plain(
        &mut self,
        rules: &Rules,
        (on, row): (ActorId, Row),
        plain: &Plain,
        change: i32,
    ) {
        self.actors.mark_changed(on);
        for (term, it) in &plain.lasting {
            let bounds = self.bounds(row, &it.plan);
            let base = self.values[(row, it.attribute.base_slot())];
            let holdings = self.actors.holdings_mut(on);
            let result = match holdings.shift_lone(*term, &it.plan.terms, change) {
                Some(tally) => Channel::single(base, it.operation, it.value, tally),
                None => self.shift_and_fold(rules, on, *term, it, change, base),
            };
            let value = bounds.hold(result);
            if value.is_finite() {
                self.values[(row, it.attribute.current_slot())] = value + 0.0;
            } else {
                self.overflowed(rules, on, it.attribute);
            }
        }
    }

    #[inline(never)]
    fn shift_and_fold(
        &mut self,
        rules: &Rules,
        on: ActorId,
        term: TermId,
        it: &Constant,
        change: i32,
        base: f64,
    ) -> f64 {
        self.actors.holdings_mut(on).shift(term, change);
        let holdings = self.actors.holdings(on);
        let entries = &holdings.terms[holdings.span_of(it.plan.terms.clone())];
        Reader::new(rules, self).fold(entries, base)
    }
}
