//! The tests that an application must pass, and what comes of failing one.

use crate::engine::{Ending, Engine, FULL, Frame, Outgoing};
use crate::event::Note;

use crate::rules::{Lifetime, Overflow, Stacking};
use crate::store::InstanceRef;
use crate::vm::Formula;
use crate::{ActorId, Application, EventKind, FaultKind, Refusal, Time, limits};

/// What an application's tests worked out.
#[derive(Clone, Copy)]
pub struct Accepted {
    pub stacks: u32,
    pub duration: Time,
    pub period: Time,
}

/// Why an application goes no further.
pub enum Bar<'r> {
    Immune(InstanceRef),
    Condition(&'r Formula),
    Duration(&'r Formula),
    Full(u32),
}

impl<'r> Engine<'r> {
    /// Tests immunity, takes the snapshots, and tests the conditions. `before` and `after` are stacks.
    #[inline(always)]
    pub fn test_conditions_of(
        &mut self,
        made: &Outgoing,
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

    pub fn test(
        &mut self,
        made: &Outgoing,
        before: u32,
        after: u32,
        frame: &mut Frame,
    ) -> Result<Accepted, Bar<'r>> {
        self.test_conditions_of(made, before, after, frame)?;
        let (def, plan) = self.effect(made.effect);
        let mut positive = |fixed: Option<Time>, formula: &'r Formula, round: fn(f64) -> Time| {
            fixed
                .or_else(|| self.value(formula, frame).map(round))
                .filter(|&time| time > Time::ZERO)
                .ok_or(Bar::Duration(formula))
        };
        let duration = match &def.lifetime {
            Lifetime::Timed(formula) if made.held_by.is_none() => {
                positive(plan.duration, formula, Time::from_seconds)?
            }
            Lifetime::Timed(_) | Lifetime::Instant | Lifetime::Infinite => Time::NEVER,
        };
        let period = def.period.as_ref().map_or(Ok(Time::NEVER), |formula| {
            positive(plan.period, formula, Time::in_series)
        })?;
        Ok(Accepted {
            stacks: after,
            duration,
            period,
        })
    }

    /// The oldest active instance that makes an actor immune to an effect.
    #[inline(always)]
    fn immunity(&self, on: ActorId, made: &Outgoing) -> Option<InstanceRef> {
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
    pub fn refuse(&mut self, made: &Outgoing, bar: Bar<'r>, frame: &mut Frame) -> Application {
        let reason = match bar {
            Bar::Immune(_) => Refusal::Blocked,
            Bar::Condition(_) => Refusal::Condition,
            Bar::Duration(_) => Refusal::Duration,
            Bar::Full(_) => Refusal::Overflow,
        };
        // An aura tries again on every tick, so its refusals would be noise.
        if !made.from_aura {
            self.raise_noted(
                frame.holder,
                made.key,
                Note::from_source(made.source),
                || EventKind::Refused {
                    effect: made.effect,
                    reason,
                },
            );
            if self.store.report.reasons {
                let text = self.describe_bar(&bar, frame).into();
                self.raise(frame.holder, made.key, || EventKind::Explained { text });
            }
        }
        Application::Refused(reason)
    }

    /// Runs `on_overflow`, and says whether the application is accepted all the same.
    pub fn overflow(
        &mut self,
        place: InstanceRef,
        made: &Outgoing,
        stacking: &Stacking,
        frame: &mut Frame,
    ) -> bool {
        let mut scope = Frame {
            stacks: frame.stacks,
            instance: Some(place),
            ..Frame::arriving(frame.holder, made)
        };
        self.run_list(&self.effect(made.effect).0.on_overflow, &mut scope);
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
    pub fn turn_away(&mut self, on: ActorId, made: &Outgoing) -> Application {
        let name = &self.effect(made.effect).0.name;
        let message = if self.store.memory.has_room() {
            let most = limits::EFFECTS_PER_ACTOR;
            format!("{name:?} was not applied: an actor holds at most {most} effects")
        } else {
            format!("{name:?} was not applied: {FULL}")
        };
        self.fault(on, FaultKind::Limit, message);
        Application::Failed
    }
}
