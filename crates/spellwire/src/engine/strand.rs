//! Running an activation's program. Its main line and each branch of a fork are *strands*.

use smallvec::SmallVec;

use super::frame::append_few;
use super::steps::Flow;
use super::{Engine, Frame};
use crate::rules::{AbilityPlan, Instruction, Op};
use crate::state::{Strand, StrandStatus};
use crate::store::{ActivationRef, Due};
use crate::{FaultKind, Target, limits};

/// How many passes each loop, by its position, has made since it was entered in this instant.
type Passes = SmallVec<[(u32, u32); 4]>;

/// A strand of an activation, and the instruction that it is at.
#[derive(Clone, Copy)]
struct Cursor {
    place: ActivationRef,
    strand: u32,
    position: u32,
}

impl Strand {
    pub(super) fn ready_at(position: u32) -> Self {
        Self {
            status: StrandStatus::Ready,
            position,
            ..Self::default()
        }
    }
}

impl Engine<'_> {
    pub(super) fn strand(&mut self, place: ActivationRef, strand: u32) -> &mut Strand {
        &mut self.store.activations[place].state.strands[strand as usize]
    }

    /// Lets a strand go on from a position: at once or, if its activation is in the middle of a
    /// step, as soon as that step is done.
    pub(super) fn resume(&mut self, place: ActivationRef, strand: u32, position: u32) {
        if self.store.activations[place].over {
            return;
        }
        *self.strand(place, strand) = Strand::ready_at(position);
        let activation = &mut self.store.activations[place];
        match activation.running {
            // Those that were woken earlier in the same step stay nearer the top.
            Some(floor) => activation
                .runnable
                .insert(floor.min(activation.runnable.len()), strand),
            None => {
                activation.runnable.push(strand);
                let mut frame = self.activation_frame(place);
                self.run_activation(place, &mut frame);
                self.close(&mut frame);
            }
        }
    }

    /// Starts the main line of a new activation, in the frame that its request was tested in.
    pub(super) fn begin_steps(&mut self, place: ActivationRef, frame: &mut Frame) {
        let activation = &mut self.store.activations[place];
        if activation.over {
            return;
        }
        activation.state.strands[0].status = StrandStatus::Ready;
        activation.runnable.push(0);
        // Paying may have run a `resolve`, whose changes to the context are not the ability's.
        frame.context.clone_from(&activation.state.context);
        let tested_in = std::mem::replace(&mut frame.vars, activation.vars);
        (frame.lets, frame.lacking) = (activation.vars, false);
        self.run_activation(place, frame);
        frame.vars = tested_in;
    }

    fn run_activation(&mut self, place: ActivationRef, frame: &mut Frame) {
        let (_, plan) = self.ability(self.store.activations[place].state.ability);
        let (mut passes, mut flow) = (Passes::new(), Flow::Next);
        self.store.actors.mark_changed(frame.holder);
        while flow == Flow::Next
            && let Some(at) = self.next_runnable(place, frame)
        {
            let (instruction, amount) = (&plan.program[at.position as usize], frame.amount);
            frame.index = instruction
                .index
                .map_or(0.0, |slot| self.store.values[(frame.vars, slot)]);
            flow = self.run_instruction(plan, at, instruction, &mut passes, frame);
            if instruction.keeps_scope {
                self.keep(place, amount, frame);
            }
        }
        self.store.activations[place].running = None;
        match flow {
            Flow::Next => {}
            Flow::Stall => self.store.activations[place].state.stalled = true,
            Flow::Stop | Flow::Cancel => self.end_activation(place, flow == Flow::Cancel),
        }
    }

    /// Finds what runs next, and brings the frame up to date for it.
    #[inline(always)]
    fn next_runnable(&mut self, place: ActivationRef, frame: &mut Frame) -> Option<Cursor> {
        let activation = &mut self.store.activations[place];
        let state = &activation.state;
        while let Some(&strand) = activation.runnable.last().filter(|_| !activation.over) {
            let Strand {
                status, position, ..
            } = state.strands[strand as usize];
            if status == StrandStatus::Ready {
                activation.running = Some(activation.runnable.len());
                // An event or a wait that ended may have changed these since the last instruction.
                frame.amount = state.amount;
                frame.waited = state.waited;
                frame.other = state.other;
                frame.event_cause = state.cause;
                return Some(Cursor {
                    place,
                    strand,
                    position,
                });
            }
            activation.runnable.pop();
        }
        None
    }

    /// Keeps what a step changed in the frame.
    pub(super) fn keep(&mut self, place: ActivationRef, amount_before: f64, frame: &Frame) {
        let activation = &mut self.store.activations[place];
        let state = &mut activation.state;
        if frame.amount != amount_before {
            state.amount = frame.amount;
        }
        state.point = frame.point;
        let has_new_context = state.context != frame.context;
        if has_new_context {
            state.context = frame.context.clone();
        }
        if activation.over {
            return;
        }
        let plan = &self.plan.abilities[state.ability.index()];
        let has_new_targets = !state.targets.iter().eq(&frame.targets);
        if has_new_targets {
            state.targets.clear();
            append_few(&mut state.targets, &frame.targets);
            self.watch_targets(place);
        }
        if has_new_targets || has_new_context || plan.distinct {
            self.weigh_activation(place);
            if frame.targets.len() > Target::MAX_ACTORS && !self.store.ledger.has_room() {
                return self.drop_crowd(place);
            }
        }
        if plan.introspective || has_new_targets && plan.reach.foreign {
            self.make_due(frame.holder, Due::CONDITIONS);
            self.settle(frame.holder);
        }
    }

    #[inline(always)]
    fn run_instruction(
        &mut self,
        plan: &AbilityPlan,
        Cursor {
            place,
            strand,
            position: here,
        }: Cursor,
        instruction: &Instruction,
        passes: &mut Passes,
        frame: &mut Frame,
    ) -> Flow {
        if !self.spend(frame.holder) {
            return Flow::Cancel;
        }
        let (mut next, mut flow) = (instruction.next, Flow::Next);
        match &instruction.op {
            _ if !self.allows(instruction.when.as_ref(), frame) => {}
            Op::Do(step) => flow = self.run_step(step, frame),
            Op::Wait(wait) => flow = self.begin_wait(place, strand, wait, frame),
            Op::Repeat { count, counter } => {
                let count = count.as_ref().map_or(Some(f64::INFINITY), |count| {
                    self.value(count, frame)
                        .map(crate::formula::tolerance::floor)
                });
                if let Some(count) = count.filter(|&count| count >= 1.0) {
                    self.store.values[(frame.vars, counter.index)] = 0.0;
                    self.store.values[(frame.vars, counter.count)] = count;
                    passes.retain(|&mut (body, _)| body != here + 1);
                    next = here + 1;
                }
            }
            Op::Again { body, counter } => {
                self.store.values[(frame.vars, counter.index)] += 1.0;
                if self.store.values[(frame.vars, counter.index)]
                    < self.store.values[(frame.vars, counter.count)]
                {
                    next = *body;
                    flow = self.count_pass(*body, passes, frame);
                }
            }
            Op::Fork { branches, .. } => self.fork(plan, place, strand, branches),
            Op::End => return self.end_strand(plan, place, strand),
        }
        if frame.lacking {
            return Flow::Stall;
        }
        let running = self.strand(place, strand);
        if running.status == StrandStatus::Ready && flow != Flow::Stall {
            running.position = next;
        }
        flow
    }

    fn count_pass(&mut self, body: u32, passes: &mut Passes, frame: &Frame) -> Flow {
        let at = passes
            .iter()
            .position(|&(other, _)| other == body)
            .unwrap_or_else(|| {
                passes.push((body, 0));
                passes.len() - 1
            });
        passes[at].1 += 1;
        if passes[at].1 < limits::LOOP_PASSES {
            Flow::Next
        } else {
            self.cut_loop(frame)
        }
    }

    #[cold]
    pub(super) fn cut_loop(&mut self, frame: &Frame) -> Flow {
        let name = frame.activation.map_or("", |place| {
            &self
                .ability(self.store.activations[place].state.ability)
                .0
                .name
        });
        let message = format!(
            "a loop of {name:?} made {} passes without waiting, so it is cut",
            limits::LOOP_PASSES
        );
        self.fault(frame.holder, FaultKind::Limit, message);
        Flow::Cancel
    }
}
