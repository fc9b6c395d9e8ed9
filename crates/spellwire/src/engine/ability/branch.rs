//! Running an activation's script. Its main line and each list of a `race` or an `all` are its
//! *branches*, of which one runs at a time.

use std::ops::Range;

use crate::engine::run::append_few;
use crate::engine::{Engine, Frame};
use crate::formula::tolerance;
use crate::lang::script::{ForkPlan, Landmark, Script};
use crate::lang::steps::tasks::Wait;
use crate::state::{Branch, BranchStatus};
use crate::store::{ActivationRef, Due, Runnable, Turn};
use crate::vm::{Address, Counter, Halt, Position};
use crate::{FaultKind, Target, limits};

impl Engine<'_> {
    pub fn branch(&mut self, place: ActivationRef, branch: u32) -> &mut Branch {
        &mut self.store.activations[place].state.branches[branch as usize]
    }

    /// The activation whose steps a frame runs, unless that has ended.
    #[inline]
    pub fn running(&self, frame: &Frame) -> Result<ActivationRef, Halt> {
        frame
            .activation
            .filter(|&place| !self.store.activations[place].over)
            .ok_or(Halt::Suspend)
    }

    /// Puts a branch in line to go on: next or, in the middle of a step, after those that the
    /// step has woken already.
    pub fn line_up(&mut self, place: ActivationRef, runnable: Runnable) {
        *self.branch(place, runnable.branch) = Branch::READY;
        let activation = &mut self.store.activations[place];
        let top = activation.runnable.len();
        activation.runnable.insert(
            activation.turn.map_or(top, |turn| turn.waiting.min(top)),
            runnable,
        );
    }

    /// Runs the branches that are in line. In the middle of a step, they run as that ends.
    pub fn resume(&mut self, place: ActivationRef) {
        let activation = &mut self.store.activations[place];
        if activation.turn.is_none()
            && let Some(next) = activation.runnable.pop()
        {
            self.go_on(place, next);
        }
    }

    /// Lets a branch go on, before those that are in line.
    #[inline]
    pub fn go_on(&mut self, place: ActivationRef, runnable: Runnable) {
        let activation = &self.store.activations[place];
        if activation.turn.is_some() {
            self.line_up(place, runnable);
        } else if !activation.over {
            let mut frame = self.activation_frame(place);
            self.run_branches(place, runnable, &mut frame);
            self.close(&mut frame);
        }
    }

    /// Starts the main line of a new activation, in the frame that its request was tested in.
    pub fn begin_steps(&mut self, place: ActivationRef, frame: &mut Frame) {
        let activation = &self.store.activations[place];
        if activation.over {
            return;
        }
        // Paying may have run a `resolve`, whose changes to the context are not the ability's.
        frame.context.clone_from(&activation.state.context);
        let tested_in = std::mem::replace(&mut frame.vars, activation.vars);
        frame.lets = activation.vars;
        *self.branch(place, 0) = Branch::READY;
        let main_line = Runnable {
            branch: 0,
            from: Address::START,
            index: 0.0,
        };
        self.run_branches(place, main_line, frame);
        frame.vars = tested_in;
    }

    fn run_branches(&mut self, place: ActivationRef, mut next: Runnable, frame: &mut Frame) {
        let (_, plan) = self.ability(self.store.activations[place].state.ability);
        self.store.actors.mark_changed(frame.holder);
        self.store.activations[place].passes.clear();
        let halt = loop {
            self.take_turn(place, next, frame);
            let halt = self.run_script(&plan.script, next.from, 1, frame);
            let activation = &mut self.store.activations[place];
            if halt == Some(Halt::Suspend)
                && !activation.over
                && let Some(waiting) = activation.runnable.pop()
            {
                next = waiting;
            } else {
                break halt.unwrap_or(Halt::Stop);
            }
        };
        let why = self.reason_to_cancel(halt);
        if halt != Halt::Suspend && plan.has_endings {
            self.keep_scope(place, frame);
        }
        self.store.activations[place].turn = None;
        match halt {
            Halt::Suspend => {}
            Halt::Unknown => self.store.activations[place].state.stalled = true,
            Halt::Stop | Halt::Cancel => self.end_activation(place, why, false),
        }
    }

    /// Brings the frame up to date for the branch that runs next.
    #[inline]
    fn take_turn(&mut self, place: ActivationRef, next: Runnable, frame: &mut Frame) {
        let activation = &mut self.store.activations[place];
        let state = &activation.state;
        activation.turn = Some(Turn {
            branch: next.branch,
            waiting: activation.runnable.len(),
            amount: state.amount,
        });
        // An event or a wait that ended may have changed these.
        (frame.amount, frame.waited, frame.index) = (state.amount, state.waited, next.index);
        (frame.other, frame.event_cause) = (state.other, state.cause);
    }

    /// Follows a step, and lets the branches that it woke go first.
    #[inline(always)]
    pub fn end_step(
        &mut self,
        keeps_scope: bool,
        then: Address,
        frame: &Frame,
    ) -> Result<(), Halt> {
        if let Some(place) = frame.activation.filter(|_| keeps_scope) {
            self.keep_scope(place, frame);
        }
        let place = self.running(frame)?;
        if !self.spend(frame.holder) {
            return Err(Halt::Cancel);
        }
        let activation = &mut self.store.activations[place];
        match activation.turn {
            Some(Turn {
                branch, waiting, ..
            }) if activation.runnable.len() > waiting => {
                std::hint::cold_path();
                let rest = Runnable {
                    branch,
                    from: then,
                    index: frame.index,
                };
                activation.runnable.insert(waiting, rest);
                Err(Halt::Suspend)
            }
            _ => Ok(()),
        }
    }

    /// Keeps in the activation what steps have changed in its frame.
    pub fn keep_scope(&mut self, place: ActivationRef, frame: &Frame) {
        let activation = &mut self.store.activations[place];
        let state = &mut activation.state;
        if let Some(turn) = activation
            .turn
            .as_mut()
            .filter(|turn| turn.amount != frame.amount)
        {
            (turn.amount, state.amount) = (frame.amount, frame.amount);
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
            if frame.targets.len() > Target::MAX_ACTORS && !self.store.memory.has_room() {
                return self.drop_crowd(place);
            }
        }
        if plan.introspective || has_new_targets && plan.reach.foreign {
            self.make_due(frame.holder, Due::CONDITIONS);
            self.settle(frame.holder);
        }
    }

    pub fn fork(&mut self, script: &Script, position: Position, frame: &Frame) -> Result<(), Halt> {
        let (place, landmark) = (self.running(frame)?, &script.landmarks[position.0 as usize]);
        *self.branch(place, landmark.branch) = Branch {
            status: BranchStatus::Joining,
            position: position.0,
            ..Branch::default()
        };
        for &branch in landmark.fork().into_iter().flat_map(|fork| &fork.branches) {
            let from = script.branches[branch as usize].start;
            self.line_up(
                place,
                Runnable {
                    branch,
                    from,
                    index: frame.index,
                },
            );
        }
        Err(Halt::Suspend)
    }

    pub fn end_branch(
        &mut self,
        script: &Script,
        position: Position,
        frame: &Frame,
    ) -> Result<(), Halt> {
        let (place, branch) = (
            self.running(frame)?,
            script.landmarks[position.0 as usize].branch,
        );
        *self.branch(place, branch) = Branch::default();
        let parent =
            &script.landmarks[script.branches[branch as usize].fork.ok_or(Halt::Stop)?.0 as usize];
        let ForkPlan {
            is_race,
            branches,
            within,
            after,
        } = parent.fork().ok_or(Halt::Stop)?;
        if *is_race
            || branches
                .iter()
                .all(|&it| self.branch(place, it).status == BranchStatus::Idle)
        {
            self.halt(place, within.clone());
            *self.branch(place, parent.branch) = Branch::READY;
            let runnable = &mut self.store.activations[place].runnable;
            runnable.retain(|it| !within.contains(&it.branch));
            runnable.push(Runnable {
                branch: parent.branch,
                from: after.0,
                index: frame.index,
            });
        }
        Err(Halt::Suspend)
    }

    /// Stops some branches where they are, and the casts among them.
    #[inline]
    pub fn halt(&mut self, place: ActivationRef, branches: Range<u32>) {
        for branch in branches {
            if self
                .landmark_of(place, branch)
                .and_then(Landmark::wait)
                .is_some_and(Wait::is_cast)
            {
                self.announce_end_of_cast(place, false);
            }
            *self.branch(place, branch) = Branch::default();
        }
    }

    /// Says whether the loop has a pass.
    pub fn begin_loop(&mut self, counter: Counter, count: f64, frame: &mut Frame) -> bool {
        let count = tolerance::floor(count);
        if count >= 1.0 {
            self.store.values[(frame.lets, counter.index)] = 0.0;
            self.store.values[(frame.lets, counter.count())] = count;
            frame.index = 0.0;
            if let Some(place) = frame.activation {
                self.store.activations[place]
                    .passes
                    .retain(|it| it.0 != counter);
            }
        }
        count >= 1.0
    }

    /// Says whether another pass follows.
    pub fn end_pass(
        &mut self,
        counter: Counter,
        steps: u32,
        frame: &mut Frame,
    ) -> Result<bool, Halt> {
        let values = &mut self.store.values;
        values[(frame.lets, counter.index)] += 1.0;
        frame.index = values[(frame.lets, counter.index)];
        let Some(place) = frame
            .activation
            .filter(|_| frame.index < values[(frame.lets, counter.count())])
        else {
            return Ok(false);
        };
        let passes = &mut self.store.activations[place].passes;
        let at = passes
            .iter()
            .position(|it| it.0 == counter)
            .unwrap_or_else(|| {
                passes.push((counter, 0));
                passes.len() - 1
            });
        passes[at].1 += 1;
        if passes[at].1 >= limits::LOOP_PASSES {
            let name = &self
                .ability(self.store.activations[place].state.ability)
                .0
                .name;
            let message = format!(
                "a loop of {name:?} made {} passes without waiting, so it is cut",
                limits::LOOP_PASSES
            );
            self.fault(frame.holder, FaultKind::Limit, message);
            return Err(Halt::Cancel);
        }
        self.spend_many(frame.holder, steps.max(1))
            .then_some(true)
            .ok_or(Halt::Cancel)
    }
}
