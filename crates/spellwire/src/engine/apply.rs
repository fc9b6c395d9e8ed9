//! An effect's arrival: the tests that it must pass, and what follows if it does.

use super::{Ending, Engine, Frame, Made};
use crate::formula::Formula;
use crate::rules::{Lifetime, Overflow, PeriodPolicy, Stacking};
use crate::store::InstanceRef;
use crate::{ActorId, Application, EventKind, FaultKind, Refusal, Time, limits};

/// What an application's tests worked out.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub stacks: u32,
    pub duration: Time,
    pub period: Time,
}

/// Why an application goes no further.
pub(super) enum Bar<'r> {
    Immune(InstanceRef),
    Condition(&'r Formula),
    Duration(&'r Formula),
    Full(u32),
}

impl<'r> Engine<'r> {
    /// Applies a made effect to a living actor.
    #[inline]
    pub fn apply(&mut self, on: ActorId, mut made: Made) -> Application {
        let (def, plan) = self.effect(made.effect);
        if made.stacks > 1 && (def.stacking.is_none() || plan.instant) {
            for _ in 1..std::mem::replace(&mut made.stacks, 1) {
                let copy = self.duplicate(&made);
                if self.apply_once(on, copy) == Application::Failed {
                    break;
                }
            }
        }
        self.apply_once(on, made)
    }

    fn apply_once(&mut self, on: ActorId, made: Made) -> Application {
        let mut frame = Frame::arriving(on, &made);
        let name = &self.effect(made.effect).0.name;
        let outcome = self
            .nested(on, name, |engine| engine.arrive(&made, &mut frame))
            .unwrap_or(Application::Failed);
        // A new instance has taken the values over.
        if frame
            .instance
            .is_none_or(|place| self.store.instances[place].vars != made.vars)
        {
            self.discard(&made);
        }
        self.close(&mut frame);
        outcome
    }

    fn arrive(&mut self, made: &Made, frame: &mut Frame) -> Application {
        let (_, plan) = self.effect(made.effect);
        if !self.fill_defaults(made.effect, frame) {
            return Application::Failed;
        }
        if plan.instant {
            return self.arrive_instant(made, frame);
        }
        self.arrive_lasting(made, frame)
    }

    #[inline(always)]
    fn arrive_instant(&mut self, made: &Made, frame: &mut Frame) -> Application {
        let (on, (def, _)) = (frame.holder, self.effect(made.effect));
        match self.test_conditions_of(made, 0, made.stacks, frame) {
            _ if frame.lacking => return Application::Failed,
            Ok(()) => self.announce_applied(on, made),
            Err(bar) => return self.refuse(made, bar, frame),
        }
        if !def.removes.is_empty() {
            self.dispel(on, &def.removes, u32::MAX, None);
        }
        if !def.on_apply.steps.is_empty() {
            self.run_list(&def.on_apply, Frame::arriving(on, made));
        }
        self.execute(made.effect, frame);
        Application::Executed
    }

    #[inline(never)]
    fn arrive_lasting(&mut self, made: &Made, frame: &mut Frame) -> Application {
        let (on, (def, _)) = (frame.holder, self.effect(made.effect));
        let stacking = def.stacking.as_ref().filter(|_| made.held_by.is_none());
        let existing = stacking.and_then(|stacking| self.find_stack(on, made, stacking));
        let before = existing.map_or(0, |place| self.store.instances[place].stacks);
        let Some(limit) = self.count(stacking.and_then(|it| it.limit.as_ref()), u32::MAX, frame)
        else {
            return Application::Failed;
        };
        let limit = limit.clamp(1, limits::STACKS);
        let after = before.saturating_add(made.stacks).min(limit).max(before);
        let terms = match self.test(made, before, after, frame) {
            _ if frame.lacking => return Application::Failed,
            Ok(terms) => terms,
            Err(bar) => return self.refuse(made, bar, frame),
        };

        let (place, executes) = match existing.zip(stacking) {
            Some((place, stacking)) => {
                if before >= limit && !self.overflow(place, made, stacking, frame) {
                    return Application::Refused(Refusal::Overflow);
                }
                self.add_to_stack(place, made, terms, stacking, frame);
                (place, stacking.period == PeriodPolicy::Execute)
            }
            None if !self.store.has_room(on) => return self.turn_away(on, made),
            None => (self.add_instance(on, made, terms), def.execute_on_apply),
        };
        frame.instance = Some(place);
        let handle = self.store.handle_of(place);
        self.follow_up(
            place,
            executes && def.period.is_some(),
            before < limit && after == limit,
        );
        Application::Lasting(handle)
    }

    #[inline]
    pub(super) fn announce_applied(&mut self, on: ActorId, made: &Made) {
        self.raise(
            on,
            made.key,
            EventKind::Applied {
                effect: made.effect,
                source: made.source,
            },
        );
    }

    fn find_stack(&self, on: ActorId, made: &Made, stacking: &Stacking) -> Option<InstanceRef> {
        let mut instances = self.reader().instances(on, made.effect);
        instances
            .find(|(_, it)| !it.held && (!stacking.by_source || it.source == made.source))
            .map(|(place, _)| place)
    }

    /// Tests immunity, takes the snapshots, and tests the conditions. `before` and `after` are stacks.
    #[inline(always)]
    fn test_conditions_of(
        &mut self,
        made: &Made,
        before: u32,
        after: u32,
        frame: &mut Frame,
    ) -> Result<(), Bar<'r>> {
        let (def, _) = self.effect(made.effect);
        if let Some(shield) = self.immunity(frame.holder, made) {
            return Err(Bar::Immune(shield));
        }
        frame.stacks = after;
        self.capture(&def.captures.arrival, frame);
        frame.stacks = before;
        if let Some(condition) = def.apply_if.as_ref().filter(|it| !self.holds(it, frame)) {
            return Err(Bar::Condition(condition));
        }
        if let Some(condition) = def.remove_if.as_ref().filter(|it| self.holds(it, frame)) {
            return Err(Bar::Condition(condition));
        }
        frame.stacks = after;
        Ok(())
    }

    fn test(
        &mut self,
        made: &Made,
        before: u32,
        after: u32,
        frame: &mut Frame,
    ) -> Result<Terms, Bar<'r>> {
        self.test_conditions_of(made, before, after, frame)?;
        let (def, plan) = self.effect(made.effect);
        let mut positive = |fixed: Option<Time>, formula: &'r Formula| {
            fixed
                .or_else(|| self.time(formula, frame))
                .filter(|&time| time > Time::ZERO)
                .ok_or(Bar::Duration(formula))
        };
        let duration = match &def.lifetime {
            Lifetime::Timed(formula) if made.held_by.is_none() => positive(plan.duration, formula)?,
            _ => Time::NEVER,
        };
        let period = def
            .period
            .as_ref()
            .map_or(Ok(Time::NEVER), |formula| positive(plan.period, formula))?;
        Ok(Terms {
            stacks: after,
            duration,
            period,
        })
    }

    /// The oldest active instance that makes an actor immune to an effect.
    #[inline(always)]
    fn immunity(&self, on: ActorId, made: &Made) -> Option<InstanceRef> {
        if !self.effect(made.effect).1.blockable {
            return None;
        }
        self.store.actors[on]
            .notable
            .iter()
            .copied()
            .find(|&place| {
                let shield = &self.store.instances[place];
                shield.active
                    && self.effect_matches(made.effect, &self.effect(shield.effect).0.immune_to)
            })
    }

    #[inline(never)]
    fn refuse(&mut self, made: &Made, bar: Bar<'r>, frame: &mut Frame) -> Application {
        let reason = match bar {
            Bar::Immune(_) => Refusal::Blocked,
            Bar::Condition(_) => Refusal::Condition,
            Bar::Duration(_) => Refusal::Duration,
            Bar::Full(_) => Refusal::Overflow,
        };
        // An aura tries again on every tick, so its refusals would be noise.
        if !made.from_aura {
            self.raise(
                frame.holder,
                made.key,
                EventKind::Refused {
                    effect: made.effect,
                    reason,
                },
            );
            if self.store.report.reasons {
                let text = self.describe_bar(&bar, frame).into();
                self.raise(frame.holder, made.key, EventKind::Explained { text });
            }
        }
        Application::Refused(reason)
    }

    /// Runs `on_overflow`, and says whether the application is accepted all the same.
    fn overflow(
        &mut self,
        place: InstanceRef,
        made: &Made,
        stacking: &Stacking,
        frame: &mut Frame,
    ) -> bool {
        let scope = Frame {
            stacks: frame.stacks,
            instance: Some(place),
            ..Frame::arriving(frame.holder, made)
        };
        self.run_list(&self.effect(made.effect).0.on_overflow, scope);
        if stacking.overflow == Overflow::Refresh && !self.store.instances[place].gone {
            frame.stacks = self.store.instances[place].stacks;
            return true;
        }
        self.refuse(made, Bar::Full(frame.stacks), frame);
        if stacking.overflow == Overflow::Clear {
            self.remove_instance(place, Ending::Removed);
        }
        false
    }

    #[cold]
    fn turn_away(&mut self, on: ActorId, made: &Made) -> Application {
        let name = &self.effect(made.effect).0.name;
        self.fault(
            on,
            FaultKind::Limit,
            format!(
                "{name:?} was not applied: an actor holds at most {} effects",
                limits::EFFECTS_PER_ACTOR
            ),
        );
        Application::Failed
    }

    /// What follows an accepted application of a lasting effect.
    #[inline]
    fn follow_up(&mut self, place: InstanceRef, executes: bool, reached_limit: bool) {
        let instance = &self.store.instances[place];
        let (on, (def, _)) = (instance.holder, self.effect(instance.effect));
        self.settle(on);
        if !def.removes.is_empty() {
            self.dispel(on, &def.removes, u32::MAX, Some(place));
        }
        self.run_hook(&def.on_apply, place);
        if executes && self.store.instances[place].active {
            self.execute_periodic(place);
        }
        if reached_limit && !self.store.instances[place].gone {
            self.run_hook(&def.on_limit, place);
        }
    }
}
