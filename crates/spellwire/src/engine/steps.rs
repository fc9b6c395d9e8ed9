//! Running lists of steps that do not wait: which steps run, and on whom.

use super::{Engine, Frame};
use crate::formula::Formula;
use crate::rules::{On, Step, Steps, Verb};
use crate::store::InstanceRef;
use crate::{ActorId, limits};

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

    #[inline]
    pub(super) fn run_list(&mut self, list: &Steps, mut frame: Frame) {
        self.run_steps_of(list, &mut frame);
        self.close(&mut frame);
    }

    /// False if a client met a step that it cannot predict.
    #[inline]
    pub(super) fn run_steps_of(&mut self, list: &Steps, frame: &mut Frame) -> bool {
        list.steps.is_empty() || self.run_some_steps(list, frame)
    }

    fn run_some_steps(&mut self, list: &Steps, frame: &mut Frame) -> bool {
        let lets = list.lets.count();
        if lets > 0 {
            frame.lets = self.store.values.allocate(lets, 0.0);
        }
        match self.banks(frame) {
            Some(banks) => {
                if self.spend_many(frame.holder, list.steps.len() as u32) {
                    self.run_program(&list.program, &list.steps, &banks, frame);
                }
            }
            None => _ = self.run_steps(&list.steps, frame),
        }
        self.store.values.release(frame.lets, lets);
        !std::mem::take(&mut frame.lacking)
    }

    #[inline(never)]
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

    #[inline(never)]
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
    #[inline(never)]
    fn act_if_present(&mut self, step: &Step, on: Option<ActorId>, frame: &mut Frame) -> Flow {
        match on {
            Some(on) if self.store.actors.contains(on) => self.act(step, on, frame),
            Some(_) if self.store.predicting => {
                if let Verb::Send { event, value: None } = step.verb {
                    frame.lacking |= self.may_write_back(event);
                }
                Flow::Next
            }
            _ => Flow::Next,
        }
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

    #[inline(always)]
    fn act(&mut self, step: &Step, on: ActorId, frame: &mut Frame) -> Flow {
        if matches!(step.verb, Verb::Modify(attribute, ..) if !self.can_modify(attribute))
            || !self.allows(step.when.as_ref(), frame)
        {
            return Flow::Next;
        }
        let operand = step.verb.operand();
        match operand.map_or(Some(0.0), |operand| self.value(operand, frame)) {
            Some(value) => self.perform(step, on, value, frame),
            None => Flow::Next,
        }
    }

    pub(super) fn run_each(&mut self, steps: &[Step], frame: &mut Frame) -> Flow {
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
    pub(super) fn run_repeat(
        &mut self,
        count: Option<&Formula>,
        steps: &[Step],
        frame: &mut Frame,
    ) -> Flow {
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
