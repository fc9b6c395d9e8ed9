//! The short way for [plain](Plain) effects. They have no formula to evaluate and set nothing
//! off, so they need no scope and no settling, and work on the store alone.
//!
//! Each function here does what the general way would do for such an effect.

use super::{Channel, runs, warm};
use crate::id::Hint;
use crate::rules::{Constant, Plain, Plan, TermId};
use crate::spec::Bare;
use crate::store::{Booking, Instance, InstanceRef, Reader, Row, Store, Timer, TimerKind};
use crate::{ActorId, Application, Context, EffectHandle, EventKind, PredictionKey, Rules, Time};

/// A living actor that an effect acts on, and who is behind that.
#[derive(Clone, Copy)]
struct Subject {
    on: ActorId,
    row: Row,
    source: ActorId,
    key: Option<PredictionKey>,
}

/// What the instances of an effect share if they begin in the same instant.
#[derive(Clone, Copy)]
struct Schedule {
    expires: Time,
    next_execution: Time,
    expiry: Option<Booking>,
    execution: Option<Booking>,
}

impl Store {
    /// Only the general way reports changes, and knows what a client must leave alone.
    #[inline(always)]
    fn has_short_way(&self) -> bool {
        !(self.report.changes | self.predicting)
    }

    /// Only the general way keeps the [runs] of an actor with many modifiers.
    #[inline(always)]
    fn has_few_terms(&self, actor: ActorId) -> bool {
        self.actors.holdings(actor).terms.capacity() <= runs::FEW
    }

    #[inline(always)]
    fn plain<'r>(&self, rules: &'r Rules, bare: Bare) -> Option<&'r Plain> {
        let plain = rules.plan().plain.get(bare.effect.index())?.as_ref();
        plain.filter(|_| self.has_short_way() && !self.tape.is_on())
    }

    #[inline(always)]
    fn subject(&self, on: ActorId, bare: Bare) -> Option<Subject> {
        Some(Subject {
            on,
            row: self.actors.row(on)?,
            source: bare.source.unwrap_or(on),
            key: None,
        })
    }

    #[inline(always)]
    fn schedule(&self, plain: &Plain) -> Schedule {
        let (expires, next_execution) = (self.now + plain.duration, self.now + plain.period);
        Schedule {
            expires,
            next_execution,
            expiry: self.timers.book(expires, TimerKind::Expiry),
            execution: self.timers.book(next_execution, TimerKind::Execution),
        }
    }

    /// Applies what the game asks for, unless it needs the general way.
    pub fn apply_plain(&mut self, rules: &Rules, on: ActorId, bare: Bare) -> Option<Application> {
        let (plain, it) = (self.plain(rules, bare)?, self.subject(on, bare)?);
        if plain.instant {
            self.apply_instant(rules, it, plain);
            return Some(Application::Executed);
        }
        let handle = self.add_plain(rules, it, plain, bare.level, &self.schedule(plain))?;
        Some(Application::Lasting(handle))
    }

    /// Applies an effect to one actor after another, until one needs the general way. Gives how
    /// many that was.
    pub fn apply_plain_to_each(&mut self, rules: &Rules, actors: &[ActorId], bare: Bare) -> usize {
        let Some(plain) = self.plain(rules, bare) else {
            return 0;
        };
        if plain.instant {
            return self.for_each_subject(actors, plain, bare, |store, it| {
                store.apply_instant(rules, it, plain);
                Some(())
            });
        }
        let schedule = self.schedule(plain);
        self.for_each_subject(actors, plain, bare, |store, it| {
            store
                .add_plain(rules, it, plain, bare.level, &schedule)
                .map(drop)
        })
    }

    #[inline(always)]
    fn for_each_subject(
        &mut self,
        actors: &[ActorId],
        plain: &Plain,
        bare: Bare,
        mut apply: impl FnMut(&mut Self, Subject) -> Option<()>,
    ) -> usize {
        for (done, &on) in actors.iter().enumerate() {
            if done % warm::AHEAD == 0 {
                self.warm_next_actors(&actors[done..], plain);
            }
            if self
                .subject(on, bare)
                .and_then(|it| apply(self, it))
                .is_none()
            {
                return done;
            }
        }
        actors.len()
    }

    #[inline(always)]
    fn apply_instant(&mut self, rules: &Rules, it: Subject, plain: &Plain) {
        self.announce_plain(it, plain);
        self.execute_plain(rules, it, plain);
    }

    #[inline(always)]
    fn announce_plain(&mut self, Subject { on, source, .. }: Subject, plain: &Plain) {
        let effect = plain.effect;
        self.events
            .raise(on, None, || EventKind::Applied { effect, source });
    }

    #[inline(always)]
    fn add_plain(
        &mut self,
        rules: &Rules,
        it: Subject,
        plain: &Plain,
        level: f64,
        schedule: &Schedule,
    ) -> Option<EffectHandle> {
        let on = it.on;
        if !self.has_room(on) || !self.has_few_terms(on) {
            return None;
        }
        let age = self.take_age(on);
        let place = self.add_instance(on, plain.weight, || Instance {
            level,
            expires: schedule.expires,
            next_execution: schedule.next_execution,
            active: true,
            ..Instance::blank(on, it.source, plain.effect, age)
        });
        if let Some(expiry) = schedule.expiry {
            self.timers.set_booked(expiry, on.index, age, place.raw());
        }
        if let Some(execution) = schedule.execution {
            self.timers
                .set_booked(execution, on.index, age, place.raw());
        }
        self.announce_plain(it, plain);
        self.count_plain(rules, it, plain, 1);
        if plain.executes_at_once {
            self.execute_plain(rules, it, plain);
        }
        Some(EffectHandle {
            actor: on,
            age,
            place: Hint(place.raw()),
        })
    }

    #[inline(always)]
    pub(super) fn is_next_timer_plain(&self, plan: &Plan) -> bool {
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
    pub(super) fn fire_plain(&mut self, rules: &Rules, count: usize) -> bool {
        for _ in 0..count {
            let next = self
                .timers
                .planned()
                .last()
                .filter(|_| !self.timers.has_sudden());
            if next
                .copied()
                .and_then(|timer| self.fire_one_plain(rules, timer))
                .is_none()
            {
                return false;
            }
            self.timers.drop_next();
        }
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
            self.expire_plain(rules, it, plain, place);
        } else {
            return None;
        }
        Some(())
    }

    #[inline(always)]
    fn execute_plain(&mut self, rules: &Rules, it: Subject, plain: &Plain) {
        let (
            Subject {
                on,
                row,
                source,
                key,
            },
            effect,
        ) = (it, plain.effect);
        self.events
            .raise(on, key, || EventKind::Executed { effect });
        self.actors.mark_changed(on);
        for it in &plain.executed {
            let bounds = self.bounds(row, &it.plan);
            let before = self.values[(row, it.attribute.base_slot())];
            let result = Channel::single(before, it.operation, it.value, 1);
            if !result.is_finite() {
                self.overflowed(rules, on, it.attribute);
                continue;
            }
            let after = bounds.hold(result) + 0.0;
            self.set_direct(row, it.attribute, after);
            if self.report.modifiers {
                self.events.raise(on, key, || EventKind::Modified {
                    attribute: it.attribute,
                    change: after - before,
                    context: Context::new().with_instigator(source),
                });
            }
        }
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

    /// Counts an effect's lasting modifiers once more, or once less.
    #[inline(always)]
    fn count_plain(
        &mut self,
        rules: &Rules,
        Subject { on, row, .. }: Subject,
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
