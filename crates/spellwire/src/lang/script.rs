//! A list of steps as one program, with the tables that its instructions point into.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use super::steps::flow::cost;
use super::steps::tasks::Wait;
use super::steps::{Action, On, Parts, Step, Verb, Writes, walk};
use crate::TagId;
use crate::formula::{Slot, Slots, Who};
use crate::vm::{
    ActionIndex, Address, Compiler, Control, Counter, Formula, Jumps, Op, Position, Program,
    Request,
};

#[derive(Debug, Default)]
pub(crate) struct Script {
    pub program: Program,
    pub actions: Vec<BoundAction>,
    /// In written order. Only an ability's own steps have any.
    pub landmarks: Vec<Landmark>,
    /// The main line, then every branch. A branch's own branches follow it.
    pub branches: Vec<BranchPlan>,
    /// How many steps it has, nested ones aside: what one run costs at least.
    pub len: u32,
    /// How many `let` slots its steps set, counting from the first.
    pub lets_set: usize,
    pub writes: Writes,
    /// Whether it lends its `amount` and context to handlers.
    pub lends: bool,
}

/// An action, with whom it is on and whom it is by.
#[derive(Debug)]
pub(crate) struct BoundAction {
    pub action: Arc<Action>,
    pub on: On,
    pub by: Option<Who>,
    pub has_operand: bool,
    /// It changes the actor that it is on.
    pub reaches: bool,
    /// The event to whose handlers it lends `amount` and the context.
    pub lends: Option<TagId>,
}

/// A step at which a running ability can stand, or that shapes the way on from there.
#[derive(Debug)]
pub(crate) struct Landmark {
    pub kind: LandmarkKind,
    /// Of its instruction.
    pub address: Address,
    pub branch: u32,
    /// Where the innermost loop around it keeps its `index`.
    pub index: Option<Slot>,
    /// Whether a condition can skip it.
    pub is_optional: bool,
}

#[derive(Debug)]
pub(crate) enum LandmarkKind {
    Wait(Arc<Wait>),
    Repeat(Counter),
    /// The end of a loop's pass.
    Again(Counter),
    Fork(ForkPlan),
    /// The end of a branch.
    End,
}

#[derive(Debug, Default)]
pub(crate) struct ForkPlan {
    pub is_race: bool,
    pub branches: Vec<u32>,
    /// Every branch below it, however deep.
    pub within: Range<u32>,
    /// The instruction and the landmark that follow it.
    pub after: (Address, u32),
}

#[derive(Debug)]
pub(crate) struct BranchPlan {
    pub start: Address,
    /// The fork that it belongs to.
    pub fork: Option<Position>,
}

impl Script {
    pub const EMPTY: &Self = &Self {
        program: Program::EMPTY,
        actions: Vec::new(),
        landmarks: Vec::new(),
        branches: Vec::new(),
        len: 0,
        lets_set: 0,
        writes: Writes::NONE,
        lends: false,
    };

    /// Compiles steps that cannot wait. Their loops take further slots.
    pub fn of_list(steps: &[Step], slots: &mut Slots) -> Self {
        let mut compiler = ScriptCompiler::new(steps, slots, Mode::List);
        compiler.list(steps);
        compiler.finish()
    }

    /// Compiles an ability's own steps. It is `introspective` if its conditions read what they
    /// change.
    pub fn of_ability(steps: &[Step], slots: &mut Slots, introspective: bool) -> Self {
        let mut compiler = ScriptCompiler::new(steps, slots, Mode::Branch { introspective });
        compiler.branch(steps, None);
        compiler.finish()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn wait_at(&self, position: u32) -> Option<&Wait> {
        self.landmarks.get(position as usize)?.wait()
    }

    pub fn waits(&self) -> impl Iterator<Item = &Wait> {
        self.landmarks.iter().filter_map(Landmark::wait)
    }
}

impl Landmark {
    #[inline]
    pub fn wait(&self) -> Option<&Wait> {
        if let LandmarkKind::Wait(wait) = &self.kind {
            Some(wait)
        } else {
            None
        }
    }

    pub fn fork(&self) -> Option<&ForkPlan> {
        if let LandmarkKind::Fork(fork) = &self.kind {
            Some(fork)
        } else {
            None
        }
    }
}

/// What the steps that are being compiled belong to.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    List,
    Branch {
        introspective: bool,
    },
    /// An `each` in a branch, which runs to its end before any other branch.
    EachInBranch,
}

/// What `index` reads.
#[derive(Clone, Copy)]
enum Index {
    Nothing,
    Repeat(Slot),
    Each,
}

pub(crate) struct ScriptCompiler<'a> {
    pub code: Compiler,
    script: Script,
    slots: &'a mut Slots,
    mode: Mode,
    branch: u32,
    index: Index,
    is_optional: bool,
}

impl<'a> ScriptCompiler<'a> {
    fn new(steps: &[Step], slots: &'a mut Slots, mode: Mode) -> Self {
        let mut script = Script {
            len: cost(steps),
            ..Script::default()
        };
        walk(steps, &mut |_, parts| {
            script.writes = script.writes.and(parts.writes);
            script.lends |= parts.lends.is_some();
        });
        Self {
            code: Compiler::default(),
            script,
            slots,
            mode,
            branch: 0,
            index: Index::Nothing,
            is_optional: false,
        }
    }

    fn finish(self) -> Script {
        Script {
            program: self.code.finish(),
            ..self.script
        }
    }

    pub fn list(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.step(step));
    }

    fn step(&mut self, step: &Step) {
        let parts = step.parts();
        match &step.verb {
            Verb::Action(action) => {
                self.action(step, action, &parts);
                self.end_step(parts.writes != Writes::NONE || parts.lends.is_some());
            }
            Verb::Flow(flow) => self.when(step.when.as_ref(), |script| flow.compile(script)),
            Verb::Wait(wait) => self.when(step.when.as_ref(), |script| {
                let position = script.mark(LandmarkKind::Wait(wait.clone()));
                script.code.control(Control::Wait(position));
                if parts.writes != Writes::NONE || script.is_introspective() {
                    script.end_step(true);
                }
            }),
        }
    }

    /// Compiles steps that run only if a condition holds.
    pub fn when(&mut self, condition: Option<&Formula>, steps: impl FnOnce(&mut Self)) {
        let past = condition.map(|it| self.code.jump_unless(it));
        let outer = self.is_optional;
        self.is_optional |= past.is_some();
        steps(self);
        self.is_optional = outer;
        self.code.land(past.unwrap_or_default());
    }

    /// Compiles the first of some lists whose condition holds.
    pub fn first_of<'s>(&mut self, lists: impl Iterator<Item = (Option<&'s Formula>, &'s [Step])>) {
        let (outer, mut to_end) = (mem::replace(&mut self.is_optional, true), Jumps::default());
        let mut lists = lists.peekable();
        while let Some((condition, steps)) = lists.next() {
            let to_next = condition.map(|it| self.code.jump_unless(it));
            self.list(steps);
            if lists.peek().is_some() {
                to_end = to_end.and(self.code.jump());
            }
            self.code.land(to_next.unwrap_or_default());
        }
        self.is_optional = outer;
        self.code.land(to_end);
    }

    /// Keeps a value for the instructions that follow, or 0 if it is not finite. It is no step, so
    /// nothing runs in between.
    pub fn keep(&mut self, slot: Slot, value: &Formula) {
        self.code.push(Op::LetNumber(slot, 0.0));
        self.script.lets_set = self.script.lets_set.max(slot.index() + 1);
        self.code.define(slot, value);
    }

    fn action(&mut self, step: &Step, action: &Arc<Action>, parts: &Parts) {
        let index = ActionIndex(self.script.actions.len() as u32);
        self.script.actions.push(BoundAction {
            action: action.clone(),
            on: step.on,
            by: step.by,
            has_operand: parts.operand.is_some(),
            reaches: parts.reaches,
            lends: parts.lends,
        });
        let act = |script: &mut Self, on: Option<Who>| {
            let absent = on.map(|who| {
                script
                    .code
                    .control_jump(Control::IsPresent(who, index), false)
            });
            let hidden = parts.modifies.map(|it| script.code.jump_if_hidden(it));
            let past = absent.unwrap_or_default().and(hidden.unwrap_or_default());
            script.when(step.when.as_ref(), |script| {
                parts
                    .operand
                    .inspect(|operand| script.code.value(&operand.expr));
                script.code.push(match parts.sets_flag.zip(parts.operand) {
                    Some((bit, value)) => Op::SetFlag(bit, Box::new(value.citation())),
                    None => Op::Ask(Request::Perform(index)),
                });
            });
            script.code.land(past);
        };
        match step.on {
            On::Nobody | On::Holder => act(self, None),
            On::Source => act(self, Some(Who::Source)),
            On::Owner => act(self, Some(Who::Owner)),
            On::Other => act(self, Some(Who::Other)),
            On::Targets => {
                let none = self.code.control_jump(Control::FirstTarget(index), false);
                let body = self.code.here();
                act(self, None);
                let again = self.code.control_jump(Control::NextTarget(index), true);
                self.code.aim(again, body);
                self.code.land(none);
            }
        }
    }

    fn is_introspective(&self) -> bool {
        self.mode
            == Mode::Branch {
                introspective: true,
            }
    }

    /// Follows a step that may have ended the ability, or woken another of its branches.
    fn end_step(&mut self, changes_scope: bool) {
        match self.mode {
            Mode::List => {}
            Mode::Branch { introspective } => self.code.control(Control::Yield {
                keeps_scope: changes_scope || introspective,
                then: self.code.here().next(),
            }),
            Mode::EachInBranch => self.code.control(Control::StopIfOver),
        }
    }

    pub fn define(&mut self, slot: Slot, value: &Formula) {
        self.code.define(slot, value);
        if self.is_introspective() {
            self.end_step(true);
        }
    }

    /// Compiles an `each` step.
    pub fn for_each(&mut self, steps: u32, body: impl FnOnce(&mut Self)) {
        let outer = (mem::take(&mut self.code), self.mode, self.index);
        if self.mode != Mode::List {
            self.mode = Mode::EachInBranch;
        }
        self.index = Index::Each;
        body(self);
        let body = mem::replace(&mut self.code, outer.0).finish();
        (self.mode, self.index) = (outer.1, outer.2);
        self.code.ask(Request::ForEach(steps, Box::new(body)));
        self.end_step(true);
    }

    /// Compiles a loop. Without a count it has no end.
    pub fn repeat(&mut self, count: Option<&Formula>, steps: &[Step]) {
        let outer = match self.index {
            Index::Nothing => None,
            Index::Repeat(slot) => Some(slot),
            Index::Each => {
                let slot = self.slots.fresh();
                self.code.control(Control::KeepIndex(slot));
                Some(slot)
            }
        };
        let counter = Counter {
            index: self.slots.fresh(),
        };
        self.slots.fresh();
        let skipped = count
            .map(|count| self.code.value_or_jump(count))
            .unwrap_or_else(|| {
                self.code.push(Op::Number(f64::INFINITY));
                Jumps::default()
            });
        self.mark(LandmarkKind::Repeat(counter));
        let skipped = skipped.and(self.code.control_jump(Control::Loop(counter), false));
        let (body, index) = (
            self.code.here(),
            mem::replace(&mut self.index, Index::Repeat(counter.index)),
        );
        self.list(steps);
        self.index = index;
        self.mark(LandmarkKind::Again(counter));
        let again = self
            .code
            .control_jump(Control::Again(counter, cost(steps)), true);
        self.code.aim(again, body);
        self.code.land(skipped);
        if let Some(slot) = outer {
            self.code.control(Control::Index(slot));
        }
    }

    pub fn fork(&mut self, is_race: bool, branches: &[Vec<Step>]) {
        let position = self.mark(LandmarkKind::Fork(ForkPlan::default()));
        self.code.control(Control::Fork(position));
        let first = self.script.branches.len() as u32;
        let branches = branches
            .iter()
            .map(|steps| self.branch(steps, Some(position)))
            .collect();
        self.script.landmarks[position.0 as usize].kind = LandmarkKind::Fork(ForkPlan {
            is_race,
            branches,
            within: first..self.script.branches.len() as u32,
            after: (self.code.here(), self.script.landmarks.len() as u32),
        });
    }

    fn branch(&mut self, steps: &[Step], fork: Option<Position>) -> u32 {
        let branch = self.script.branches.len() as u32;
        self.script.branches.push(BranchPlan {
            start: self.code.here(),
            fork,
        });
        let outer = mem::replace(&mut self.branch, branch);
        self.list(steps);
        let end = self.mark(LandmarkKind::End);
        self.code.control(Control::End(end));
        self.branch = outer;
        branch
    }

    /// Makes the next instruction a landmark, if the steps around it can wait.
    fn mark(&mut self, kind: LandmarkKind) -> Position {
        let position = Position(self.script.landmarks.len() as u32);
        if let Mode::Branch { .. } = self.mode {
            self.script.landmarks.push(Landmark {
                kind,
                address: self.code.here(),
                branch: self.branch,
                index: if let Index::Repeat(slot) = self.index {
                    Some(slot)
                } else {
                    None
                },
                is_optional: self.is_optional,
            });
        }
        position
    }
}
