//! Running a [`Program`]. It does not notice what a client lacks, and reads only living actors,
//! so in those cases its formulas and steps are run as trees.

use super::steps::Flow;
use super::{Engine, Frame};
use crate::formula::{Bank, Jump, KEPT, Op, Program, Slot, StepIndex, truth};
use crate::query;
use crate::rules::Step;
use crate::store::Block;

/// Where each [`Bank`] starts.
pub(super) struct Banks([Block; 4]);

impl Banks {
    #[inline(always)]
    fn at(&self, bank: Bank, slot: Slot) -> usize {
        self.0[bank as usize].index_of(slot)
    }
}

impl Engine<'_> {
    /// A frame's banks, if programs can run in it.
    #[inline]
    pub(super) fn banks(&self, frame: &Frame) -> Option<Banks> {
        let actors = &self.store.actors;
        let (holder, source) = (actors.row(frame.holder)?, actors.row(frame.source)?);
        (!self.store.predicting).then_some(Banks([holder.0, source.0, frame.vars, frame.lets]))
    }

    /// Gives the accumulator. `steps` are those that the program was compiled from.
    pub(super) fn run_program(
        &mut self,
        program: &Program,
        steps: &[Step],
        banks: &Banks,
        frame: &mut Frame,
    ) -> f64 {
        let (mut x, mut kept) = (0.0, [0.0; KEPT]);
        let (mut ops, curves) = (program.0.iter(), &self.defs.curves);
        loop {
            // The inner loop leaves the world alone, and so can keep hold of its values.
            let values = self.store.values.all_mut();
            let outward = loop {
                let Some(op) = ops.next() else {
                    return x;
                };
                let stored = |bank, slot| values[banks.at(bank, slot)];
                let mut jump_on = |holds: bool, jump: Jump| {
                    if holds == jump.wanted {
                        ops = program.0[jump.to as usize..].iter();
                    }
                };
                match *op {
                    Op::Number(number) => x = number,
                    Op::AddNumber(number) => x += number,
                    Op::MultiplyNumber(number) => x *= number,
                    Op::DivideNumber(number) => x /= number,
                    Op::FromNumber(number) => x = number - x,
                    Op::WithNumber(operator, number) => x = operator.apply(x, number),

                    Op::Load(bank, slot) => x = stored(bank, slot),
                    Op::AddStored(bank, slot) => x += stored(bank, slot),
                    Op::MultiplyStored(bank, slot) => x *= stored(bank, slot),
                    Op::FromStored(bank, slot) => x = stored(bank, slot) - x,
                    Op::WithStored(operator, bank, slot) => {
                        x = operator.apply(x, stored(bank, slot))
                    }
                    Op::Fraction(bank, slot, number) => x = stored(bank, slot) / number,
                    Op::Complement(bank, slot, number) => x = number - stored(bank, slot),
                    Op::MultiplyComplement(bank, slot, number) => x *= number - stored(bank, slot),

                    Op::Keep(at) => kept[usize::from(at) % KEPT] = x,
                    Op::KeepAndLoad(at, bank, slot) => {
                        kept[usize::from(at) % KEPT] = x;
                        x = stored(bank, slot);
                    }
                    Op::AddKept(at) => x += kept[usize::from(at) % KEPT],
                    Op::MultiplyKept(at) => x *= kept[usize::from(at) % KEPT],
                    Op::WithKept(operator, at) => {
                        x = operator.apply(kept[usize::from(at) % KEPT], x)
                    }

                    Op::Negate => x = -x,
                    Op::Unary(operator) => x = operator.apply(x),
                    Op::Curve(curve) => x = curves[curve as usize].at(x),
                    Op::Chance if x.is_nan() => {}
                    Op::Chance => x = f64::from(query::roll(&mut self.store.rolls) < x),
                    Op::Amount => x = frame.amount,
                    Op::Level => x = frame.level,
                    Op::Previous => x = frame.previous,

                    Op::Always(jump) => jump_on(jump.wanted, jump),
                    Op::IfTrue(jump) => jump_on(truth(x), jump),
                    Op::IfAbove(jump, it) => jump_on(x > it, jump),
                    Op::IfBelow(jump, it) => jump_on(x < it, jump),
                    Op::IfStored(bank, slot, jump) => jump_on(truth(stored(bank, slot)), jump),
                    Op::IfStoredAbove(bank, slot, jump, it) => {
                        jump_on(stored(bank, slot) > it, jump)
                    }
                    Op::IfStoredBelow(bank, slot, jump, it) => {
                        jump_on(stored(bank, slot) < it, jump)
                    }
                    Op::IfChance(jump) => {
                        jump_on(!x.is_nan() && query::roll(&mut self.store.rolls) < x, jump)
                    }
                    Op::IfFlag(bit, jump) => jump_on(frame.context.has_bit(bit), jump),
                    Op::IfHolderHas(tag, jump) => {
                        jump_on(self.store.actors[frame.holder].tag_count(tag) > 0, jump);
                    }

                    Op::LetNumber(slot, number) => values[banks.at(Bank::Lets, slot)] = number,
                    Op::Let(_, slot) if is_finite(x) => {
                        values[banks.at(Bank::Lets, slot)] = x + 0.0
                    }
                    Op::SetFlag(bit, _) if is_finite(x) => frame.context.set_bit(bit, x != 0.0),
                    Op::Tree(_) | Op::Let(..) | Op::SetFlag(..) | Op::Perform(_) | Op::Step(_) => {
                        break op;
                    }
                }
            };
            let step = |StepIndex(index)| &steps[index as usize];
            let flow = match *outward {
                Op::Tree(ref expr) => {
                    x = self.raw_value(expr, frame).unwrap_or(f64::NAN);
                    continue;
                }
                Op::Step(index) => self.run_step(step(index), frame),
                Op::Let(index, _) | Op::SetFlag(_, index) | Op::Perform(index) => {
                    self.perform_with(step(index), x, frame)
                }
                _ => Flow::Next,
            };
            if flow != Flow::Next || self.work.budget.cut {
                return 0.0;
            }
            x = 0.0;
        }
    }

    /// Performs a step on the holder, given its operand's value.
    #[inline]
    fn perform_with(&mut self, step: &Step, value: f64, frame: &mut Frame) -> Flow {
        if value.is_finite() {
            return self.perform(step, frame.holder, value + 0.0, frame);
        }
        if let Some(operand) = step.verb.operand() {
            self.bad_value(operand, frame.holder, value);
        }
        Flow::Next
    }
}

/// As [`f64::is_finite`], which on x86 leaves the float registers and takes twice the instructions.
#[inline(always)]
fn is_finite(x: f64) -> bool {
    !(x * 0.0).is_nan()
}
