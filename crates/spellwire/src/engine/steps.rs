//! Running the steps that do not wait.

use super::{Engine, Frame};
use crate::formula::Formula;
use crate::rules::{On, Place, Step, Steps, Verb};
use crate::store::InstanceRef;
use crate::{ActorId, EventKind, FieldId, FieldValue, Vec3, limits};

/// What follows a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    /// The list, or the ability, ends normally.
    Stop,
    /// The list ends, and its ability is cancelled.
    Cancel,
    /// A client cannot tell what the step does.
    Stall,
}

impl Engine<'_> {
    /// Runs one of an instance's lists, with a fresh copy of its context.
    #[inline]
    pub(super) fn run_hook(&mut self, list: &Steps, place: InstanceRef) {
        if !list.steps.is_empty() {
            self.run_list(list, self.instance_frame(place));
        }
    }

    pub(super) fn run_list(&mut self, list: &Steps, mut frame: Frame) {
        self.run_steps_of(list, &mut frame);
        self.close(frame);
    }

    #[inline]
    pub(super) fn run_steps_of(&mut self, list: &Steps, frame: &mut Frame) {
        if list.steps.is_empty() {
            return;
        }
        let lets = if frame.in_ability {
            0
        } else {
            list.lets.count()
        };
        if lets > 0 {
            frame.lets = self.store.values.allocate(lets, 0.0);
        }
        self.run_steps(&list.steps, frame);
        self.store.values.release(frame.lets, lets);
        frame.lacking = false;
    }

    fn run_steps(&mut self, steps: &[Step], frame: &mut Frame) -> Flow {
        let was_running = self.is_running(frame);
        for step in steps {
            match self.run_step(step, frame) {
                Flow::Next if was_running && !self.is_running(frame) => return Flow::Stop,
                Flow::Next => {}
                flow => return flow,
            }
        }
        Flow::Next
    }

    /// Whether the frame is that of an activation which has not ended.
    #[inline]
    fn is_running(&self, frame: &Frame) -> bool {
        frame
            .activation
            .is_some_and(|place| !self.store.activations[place].over)
    }

    #[inline]
    pub(super) fn run_step(&mut self, step: &Step, frame: &mut Frame) -> Flow {
        if !self.spend(frame.holder) {
            return Flow::Cancel;
        }
        let flow = match step.on {
            On::Holder => self.act(step, frame.holder, frame),
            On::Source => self.act_if_present(step, Some(frame.source), frame),
            On::Other => self.act_if_present(step, frame.other, frame),
            On::Targets => self.act_on_targets(step, frame),
        };
        if frame.lacking { Flow::Stall } else { flow }
    }

    /// A step on an actor that has gone does nothing. On a client, that is every other actor.
    fn act_if_present(&mut self, step: &Step, on: Option<ActorId>, frame: &mut Frame) -> Flow {
        on.filter(|&on| self.store.actors.contains(on))
            .map_or(Flow::Next, |on| self.act(step, on, frame))
    }

    fn act_on_targets(&mut self, step: &Step, frame: &mut Frame) -> Flow {
        let (mut at, mut flow) = (0, Flow::Next);
        while flow == Flow::Next && at < frame.targets.len() && self.spend(frame.holder) {
            frame.target = Some(frame.targets[at]);
            flow = self.act_if_present(step, frame.target, frame);
            at += 1;
        }
        frame.target = None;
        flow
    }

    fn act(&mut self, step: &Step, on: ActorId, frame: &mut Frame) -> Flow {
        if matches!(step.verb, Verb::Modify(attribute, ..) if !self.can_modify(attribute))
            || !self.allows(step.when.as_ref(), frame)
        {
            return Flow::Next;
        }
        match &step.verb {
            Verb::Stop => Flow::Stop,
            Verb::Commit(halves) => self.commit_step(*halves, frame),
            Verb::Each(steps) => self.run_each(steps, frame),
            Verb::Repeat { count, steps } => self.run_repeat(count.as_ref(), steps, frame),
            verb => {
                self.perform(verb, on, step.by_self, frame);
                Flow::Next
            }
        }
    }

    /// Does what a verb says. Gives nothing if a formula had no value, and so it was skipped.
    #[inline]
    fn perform(
        &mut self,
        verb: &Verb,
        on: ActorId,
        by_self: bool,
        frame: &mut Frame,
    ) -> Option<()> {
        let source = if by_self { frame.holder } else { frame.source };
        match verb {
            Verb::Let(slot, value) => {
                self.store.values[(frame.lets, *slot)] = self.value(value, frame)?
            }
            Verb::Set(place, value) => self.set(*place, value, frame)?,
            Verb::SetVector(field, axes) => self.set_vector(*field, axes, frame)?,
            Verb::SetTag(field, tag) => frame.context.store(*field, FieldValue::Tag(*tag)),
            Verb::Modify(attribute, operation, value) => {
                let value = self.value(value, frame)?;
                self.modify_other(on, source, (*attribute, *operation, value), frame);
            }
            Verb::Apply(making) => {
                let made = self.make_from_step(making, source, on, frame)?;
                self.apply(on, made);
            }
            Verb::Remove {
                effect,
                stacks,
                from,
            } => {
                let count = self.count(stacks.as_ref(), u32::MAX, frame)?;
                let from = from.map(|from| {
                    if from == On::Source {
                        frame.source
                    } else {
                        frame.holder
                    }
                });
                self.remove_effect(on, *effect, count, from);
            }
            Verb::RemoveThis { stacks } => {
                let count = self.count(stacks.as_ref(), u32::MAX, frame)?;
                self.remove_stacks(frame.instance?, count);
            }
            Verb::Dispel { tag, limit } => {
                let limit = self.count(limit.as_ref(), u32::MAX, frame)?;
                self.dispel(on, &[*tag], limit, None);
            }
            Verb::Send { event, value } => {
                let value = value
                    .as_ref()
                    .map(|value| self.value(value, frame).ok_or(()))
                    .transpose()
                    .ok()?;
                self.send_from(on, *event, value, source, frame);
            }
            Verb::Cue { cue, value } => {
                let value = value
                    .as_ref()
                    .map_or(Some(0.0), |value| self.value(value, frame))?;
                let instigator = if by_self {
                    Some(source)
                } else {
                    frame.context.instigator
                };
                let context = frame.context.clone().with_instigator(instigator);
                self.raise(
                    on,
                    frame.key_for(on),
                    EventKind::Cue {
                        cue: *cue,
                        value,
                        context,
                    },
                );
            }
            Verb::Activate(ability) => self.activate_from(on, *ability, frame),
            Verb::Interrupt(tag) => self.cancel_tagged(on, &[*tag], None),
            Verb::ModifyCooldown {
                groups,
                operation,
                value,
            } => {
                let value = self.value(value, frame)?;
                for &group in groups {
                    self.modify_cooldown(on, group, *operation, value);
                }
            }
            Verb::Area(area) => self.area(area, frame)?,
            Verb::Emit(emit) => self.emit(emit, source, frame),
            Verb::Call(step) => self.call_step(*step, source, frame),
            Verb::Stop
            | Verb::Commit(_)
            | Verb::Each(_)
            | Verb::Repeat { .. }
            | Verb::Wait(_)
            | Verb::Fork { .. } => {}
        }
        Some(())
    }

    fn set(&mut self, place: Place, value: &Formula, frame: &mut Frame) -> Option<()> {
        let value = self.value(value, frame)?;
        match place {
            Place::Amount => frame.amount = value,
            Place::Flag(bit) => {
                frame.context.flags =
                    frame.context.flags & !(1 << bit) | u64::from(value != 0.0) << bit
            }
            Place::Number(field) => frame.context.store(field, FieldValue::Number(value)),
            Place::Param(slot) => {
                self.store.values[(frame.vars, slot)] = value;
                let instance = frame
                    .instance
                    .filter(|&place| !self.store.instances[place].gone)?;
                self.touch_terms(instance);
                self.stacks_changed(instance, false);
                self.settle(frame.holder);
            }
        }
        Some(())
    }

    fn set_vector(
        &mut self,
        field: FieldId,
        [x, y, z]: &[Formula; 3],
        frame: &mut Frame,
    ) -> Option<()> {
        let vector = Vec3::new(
            self.value(x, frame)?,
            self.value(y, frame)?,
            self.value(z, frame)?,
        );
        frame.context.store(field, FieldValue::Vector(vector));
        Some(())
    }

    fn run_each(&mut self, steps: &[Step], frame: &mut Frame) -> Flow {
        let (all, index) = (std::mem::take(&mut frame.targets), frame.index);
        let mut flow = Flow::Next;
        for (at, &target) in all.iter().enumerate() {
            if flow == Flow::Next {
                self.set_targets(frame, &[target]);
                frame.index = at as f64;
                flow = self.run_steps(steps, frame);
            }
        }
        frame.index = index;
        self.return_list(std::mem::replace(&mut frame.targets, all));
        flow
    }

    /// A loop where nothing can wait: inside an `each`, or as an ability ends.
    fn run_repeat(&mut self, count: Option<&Formula>, steps: &[Step], frame: &mut Frame) -> Flow {
        let (index, mut flow) = (frame.index, Flow::Next);
        for pass in 0..self.count(count, u32::MAX, frame).unwrap_or(0) {
            if pass == limits::LOOP_PASSES {
                flow = self.cut_loop(frame);
            }
            if flow != Flow::Next || !self.spend(frame.holder) {
                break;
            }
            frame.index = f64::from(pass);
            flow = self.run_steps(steps, frame);
        }
        frame.index = index;
        flow
    }
}
