//! An ability's steps, flattened so that a running one is a position and a few numbers.

use std::ops::Range;

use super::{Reach, Secrecy};
use crate::formula::{Captures, Expr, Formula, Slot, Slots};
use crate::rules::{AbilityDef, Awaited, Definitions, Halves, Step, TargetStep, Verb, Wait, walk};

pub(crate) struct AbilityPlan {
    pub program: Vec<Instruction>,
    /// The main line, then every branch. A branch's own branches follow it.
    pub strands: Vec<StrandPlan>,
    /// The position of its first `target` step.
    first_target: Option<u32>,
    /// How many values an activation keeps.
    pub vars: usize,
    /// The halves that some `commit` step names. The others are paid on activation.
    pub deferred: Halves,
    /// Whether one `wait` or `cast` can follow another.
    pub waits_in_series: bool,
    /// Whether it needs to remember whom it has targeted.
    pub distinct: bool,
    /// Whether it has a `cancel_if` or a `wait_until`.
    pub conditional: bool,
    /// Whether those read what its own steps change, such as a `let` name.
    pub introspective: bool,
    pub reach: Reach,
    pub secrecy: Secrecy,
}

pub(crate) struct StrandPlan {
    /// The positions of its instructions, its branches' included.
    pub span: Range<u32>,
    /// The strand that waits for it, and the position of the fork.
    pub parent: Option<(u32, u32)>,
}

pub(crate) struct Instruction {
    pub when: Option<Formula>,
    pub op: Op,
    /// Where to go on when it is done, or when `when` is false.
    pub next: u32,
    /// The strand that it belongs to.
    pub strand: u32,
    /// Where the innermost loop around it keeps its `index`.
    pub index: Option<Slot>,
    /// Whether what it leaves in the frame must be kept in the activation.
    pub keeps_scope: bool,
}

pub(crate) enum Op {
    /// A step that does not wait. It tests its own `when`.
    Do(Step),
    Wait(Wait),
    /// Followed by the loop's body, and then by [`Op::Again`].
    Repeat {
        count: Option<Formula>,
        counter: Counter,
    },
    Again {
        body: u32,
        counter: Counter,
    },
    /// `within` is every strand below the fork, and `branches` the direct ones.
    Fork {
        race: bool,
        branches: Vec<u32>,
        within: Range<u32>,
    },
    /// The end of a strand.
    End,
}

impl Op {
    /// Whether it may change the targets, the point, the context or `amount`.
    fn may_change_scope(&self) -> bool {
        match self {
            Self::Do(step) => !matches!(
                step.verb,
                Verb::Let(..) | Verb::Apply(_) | Verb::Modify(..) | Verb::Cue { .. }
            ),
            Self::Wait(wait) => matches!(wait.awaited, Awaited::Target(_)),
            Self::Repeat { .. } | Self::Again { .. } | Self::Fork { .. } | Self::End => false,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Counter {
    pub index: Slot,
    pub count: Slot,
}

impl AbilityPlan {
    pub(super) fn new(def: &AbilityDef, defs: &Definitions) -> Self {
        let mut flat = Flattener {
            program: Vec::new(),
            strands: Vec::new(),
            slots: def.slots,
        };
        flat.strand(&def.steps, None, None);
        let waits_in_series = flat.relate_waits();
        let (mut deferred, mut distinct) = (Halves::default(), false);
        for list in def.lists() {
            walk(list, &mut |step| match &step.verb {
                Verb::Commit(halves) => {
                    deferred.cost |= halves.cost;
                    deferred.cooldown |= halves.cooldown;
                }
                Verb::Area(area) => distinct |= area.distinct,
                _ => {}
            });
        }
        let introspective = def.conditions(&flat.program).any(|it| {
            it.expr
                .any(&|it| matches!(it, Expr::Let(_) | Expr::Local(_)))
        });
        // A `resolve` shares the context of what it resolves.
        let costs_resolve = def
            .cost
            .iter()
            .any(|(it, _)| defs.attributes[it.index()].meta);
        for instruction in &mut flat.program {
            instruction.keeps_scope = match instruction.op {
                Op::End => false,
                Op::Do(Step {
                    verb: Verb::Commit(_),
                    ..
                }) => introspective || costs_resolve,
                ref op => introspective || op.may_change_scope(),
            };
        }
        let conditional = def.conditions(&flat.program).next().is_some();
        let is_target = |it: &Instruction| matches!(&it.op, Op::Wait(wait) if matches!(wait.awaited, Awaited::Target(_)));
        Self {
            first_target: flat.program.iter().position(is_target).map(|at| at as u32),
            reach: Reach::of(def.conditions(&flat.program)),
            conditional,
            introspective,
            waits_in_series,
            program: flat.program,
            strands: flat.strands,
            vars: flat.slots.count(),
            deferred,
            distinct,
            secrecy: Secrecy::Public,
        }
    }

    /// Its first `target` step and the steps before that, if those only name values.
    pub fn opening(&self) -> Option<&[Instruction]> {
        let opening = &self.program[..=self.first_target? as usize];
        let is_pure = |it: &Formula| {
            !it.expr
                .any(&|it| matches!(it, Expr::Chance(_) | Expr::Random(_)))
        };
        let only_names = |it: &Instruction| match &it.op {
            Op::Do(Step {
                verb: Verb::Let(_, value),
                when,
                ..
            }) => when.iter().chain([value]).all(is_pure),
            op => {
                matches!(op, Op::Wait(wait) if matches!(wait.awaited, Awaited::Target(_)))
                    && it.when.iter().all(is_pure)
            }
        };
        opening.iter().all(only_names).then_some(opening)
    }

    pub fn waits(&self) -> impl Iterator<Item = &Awaited> {
        (0..self.program.len() as u32).filter_map(|position| Some(&self.wait_at(position)?.awaited))
    }

    /// The snapshots of `cancel_if`, and of each `wait_until`.
    pub fn captures<'a>(&'a self, def: &'a AbilityDef) -> impl Iterator<Item = &'a Captures> {
        let of_waits = self.waits().filter_map(|awaited| match awaited {
            Awaited::Until(_, captures) => Some(captures),
            _ => None,
        });
        [&def.captures].into_iter().chain(of_waits)
    }

    #[inline]
    pub fn wait_at(&self, position: u32) -> Option<&Wait> {
        match &self.program.get(position as usize)?.op {
            Op::Wait(wait) => Some(wait),
            _ => None,
        }
    }

    #[inline]
    pub fn first_target_step(&self) -> Option<&TargetStep> {
        match &self.wait_at(self.first_target?)?.awaited {
            Awaited::Target(step) => Some(step),
            _ => None,
        }
    }
}

struct Flattener {
    program: Vec<Instruction>,
    strands: Vec<StrandPlan>,
    slots: Slots,
}

impl Flattener {
    /// Tells each `target` step what earlier ones have picked. Says whether timed waits follow
    /// each other.
    fn relate_waits(&mut self) -> bool {
        let (mut picked, mut timed) = ([false; 2], 0);
        for instruction in &mut self.program {
            let is_in_loop = instruction.index.is_some();
            if let Op::Wait(wait) = &mut instruction.op {
                if let Awaited::Target(step) = &mut wait.awaited {
                    step.keeps_other_pick = picked[usize::from(!step.point)];
                    picked[usize::from(step.point)] = true;
                } else if let Awaited::Time(_) | Awaited::Cast(_) = wait.awaited {
                    timed += 1 + u32::from(is_in_loop);
                }
            }
        }
        timed > 1
    }

    fn here(&self) -> u32 {
        self.program.len() as u32
    }

    fn push(&mut self, when: Option<Formula>, op: Op, strand: u32, index: Option<Slot>) {
        self.program.push(Instruction {
            keeps_scope: false,
            when,
            op,
            next: self.here() + 1,
            strand,
            index,
        });
    }

    fn strand(&mut self, steps: &[Step], parent: Option<(u32, u32)>, index: Option<Slot>) -> u32 {
        let (strand, start) = (self.strands.len() as u32, self.here());
        self.strands.push(StrandPlan {
            span: start..start,
            parent,
        });
        steps.iter().for_each(|step| self.step(step, strand, index));
        self.push(None, Op::End, strand, index);
        self.strands[strand as usize].span.end = self.here();
        strand
    }

    fn step(&mut self, step: &Step, strand: u32, index: Option<Slot>) {
        let (at, when) = (self.here(), step.when.clone());
        match &step.verb {
            Verb::Wait(wait) => self.push(when, Op::Wait((**wait).clone()), strand, index),
            Verb::Repeat { count, steps } => {
                let counter = Counter {
                    index: self.slots.fresh(),
                    count: self.slots.fresh(),
                };
                self.push(
                    when,
                    Op::Repeat {
                        count: count.clone(),
                        counter,
                    },
                    strand,
                    index,
                );
                steps
                    .iter()
                    .for_each(|step| self.step(step, strand, Some(counter.index)));
                self.push(
                    None,
                    Op::Again {
                        body: at + 1,
                        counter,
                    },
                    strand,
                    index,
                );
            }
            Verb::Fork { race, branches } => {
                self.push(when, Op::End, strand, index);
                let first = self.strands.len() as u32;
                let branches = branches
                    .iter()
                    .map(|steps| self.strand(steps, Some((strand, at)), index))
                    .collect();
                let within = first..self.strands.len() as u32;
                self.program[at as usize].op = Op::Fork {
                    race: *race,
                    branches,
                    within,
                };
            }
            _ => self.push(None, Op::Do(step.clone()), strand, index),
        }
        self.program[at as usize].next = self.here();
    }
}
