//! Compiling a list of steps, with its formulas, to one program.

use super::{On, Place, Step, Verb};
use crate::formula::{Compiler, Expr, Op, Program, StepIndex};

pub(super) fn compile(steps: &[Step]) -> Program {
    let (mut compiler, mut to_end) = (Compiler::default(), Vec::new());
    for (index, step) in (0..).map(StepIndex).zip(steps) {
        let when = step.when.as_ref().map(|when| &when.expr);
        // A jump cannot report a condition that is not finite.
        if step.on != On::Holder || when.is_some_and(|when| !when.is_always_finite()) {
            compiler.push(Op::Step(index));
        } else if let Verb::Stop = step.verb {
            to_end.extend(match when {
                Some(when) => compiler.jump_if(when, true),
                None => compiler.jump(),
            });
        } else {
            let past = when.map(|when| compiler.jump_if(when, false));
            action(&mut compiler, &step.verb, index);
            compiler.land(past.unwrap_or_default());
        }
    }
    compiler.land(to_end);
    compiler.finish()
}

fn action(compiler: &mut Compiler, verb: &Verb, index: StepIndex) {
    let operand = verb.operand().map_or(&Expr::Number(0.0), |it| &it.expr);
    let end = match *verb {
        Verb::Let(slot, _) => return compiler.define(slot, operand, index),
        Verb::Set(Place::Flag(bit), _) => Op::SetFlag(bit, index),
        _ => Op::Perform(index),
    };
    compiler.value(operand);
    compiler.push(end);
}
