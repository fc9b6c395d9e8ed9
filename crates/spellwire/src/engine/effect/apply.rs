//! An effect's arrival, and what follows if it is admitted.

use crate::engine::{Engine, Frame, Outgoing};
use crate::event::Note;
use crate::rules::{PeriodPolicy, Stacking};
use crate::state::Age;
use crate::store::InstanceRef;
use crate::{ActorId, Application, EventKind, Refusal, limits};

impl<'r> Engine<'r> {
    /// Applies a made effect to a living actor, and takes its values.
    #[inline(always)]
    pub fn apply(&mut self, on: ActorId, made: &mut Outgoing) -> Application {
        if made.stacks > 1 {
            self.apply_all_but_one(on, made);
        }
        self.apply_once(on, made)
    }

    /// What does not stack is applied once for each stack.
    #[inline(never)]
    fn apply_all_but_one(&mut self, on: ActorId, made: &mut Outgoing) {
        let (def, plan) = self.effect(made.effect);
        if def.stacking.is_none() || plan.instant {
            for _ in 1..std::mem::replace(&mut made.stacks, 1) {
                let copy = self.duplicate(made);
                if self.apply_once(on, &copy) == Application::Failed {
                    break;
                }
            }
        }
    }

    fn apply_once(&mut self, on: ActorId, made: &Outgoing) -> Application {
        let mut frame = Frame::arriving(on, made);
        let name = &self.effect(made.effect).0.name;
        let mut outcome = Application::Failed;
        self.nested(on, name, |engine| outcome = engine.arrive(made, &mut frame));
        // A new instance has taken the values over.
        if frame
            .instance
            .is_none_or(|place| self.store.instances[place].vars != made.vars)
        {
            self.discard(made);
        }
        self.close(&mut frame);
        outcome
    }

    fn arrive(&mut self, made: &Outgoing, frame: &mut Frame) -> Application {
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
    fn arrive_instant(&mut self, made: &Outgoing, frame: &mut Frame) -> Application {
        let (on, (def, _)) = (frame.holder, self.effect(made.effect));
        match self.test_conditions_of(made, 0, made.stacks, frame) {
            _ if frame.lacking => return Application::Failed,
            Ok(()) => self.announce_applied(on, made, Age(0)),
            Err(bar) => return self.refuse(made, bar, frame),
        }
        if !def.removes.is_empty() {
            self.dispel(on, &def.removes, u32::MAX, None);
        }
        if !def.on_apply.script.is_empty() {
            self.run_list(&def.on_apply, &mut Frame::arriving(on, made));
        }
        self.execute(made.effect, frame);
        Application::Executed
    }

    #[inline(never)]
    fn arrive_lasting(&mut self, made: &Outgoing, frame: &mut Frame) -> Application {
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
    pub fn announce_applied(&mut self, on: ActorId, made: &Outgoing, age: Age) {
        let source = made.source;
        self.raise_noted(on, made.key, Note::Effect { source, age }, || {
            EventKind::Applied {
                effect: made.effect,
                source,
            }
        });
    }

    fn find_stack(&self, on: ActorId, made: &Outgoing, stacking: &Stacking) -> Option<InstanceRef> {
        let mut instances = self.view().instances(on, made.effect);
        instances
            .find(|(_, it)| !it.held && (!stacking.by_source || it.source == made.source))
            .map(|(place, _)| place)
    }

    /// What follows an accepted application of a lasting effect.
    #[inline]
    fn follow_up(&mut self, place: InstanceRef, executes: bool, reached_limit: bool) {
        let instance = &self.store.instances[place];
        let (on, (def, _)) = (instance.holder, self.effect(instance.effect));
        self.store.instances[place].took_beat = false;
        self.settle(on);
        let executes = executes && !self.store.instances[place].took_beat;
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
