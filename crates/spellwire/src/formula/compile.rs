//! Turning trees into a [`Program`] that gives exactly what they give, and rolls in their order.

use super::program::{Jump, KEPT, StepIndex};
use super::tolerance::{highest, lowest};
use super::{Bank, Binary, Expr, Local, Op, Program, Reading, Slot, Unary, Who};

#[derive(Default)]
pub(crate) struct Compiler {
    ops: Vec<Op>,
    /// How many partial results are waiting.
    depth: u8,
}

/// The positions of some jumps that have no destination yet.
pub(crate) type Jumps = Vec<usize>;

impl Compiler {
    pub fn finish(self) -> Program {
        Program(self.ops.into())
    }

    pub fn push(&mut self, op: Op) {
        // No jump lands between a `Keep` and what follows it, so the two may become one.
        match (self.ops.last_mut(), op) {
            (Some(last), Op::Load(bank, slot)) if let Op::Keep(at) = *last => {
                *last = Op::KeepAndLoad(at, bank, slot);
            }
            (_, op) => self.ops.push(op),
        }
    }

    /// Leaves an expression's value in the accumulator.
    pub fn value(&mut self, expr: &Expr) {
        match expr {
            _ if let Some((bank, slot)) = stored(expr) => self.push(Op::Load(bank, slot)),
            Expr::Number(number) => self.push(Op::Number(*number)),
            Expr::Local(Local::Amount) => self.push(Op::Amount),
            Expr::Local(Local::Level) => self.push(Op::Level),
            Expr::Local(Local::Previous) => self.push(Op::Previous),
            Expr::Unary(Unary::Negate, x) => self.then(x, Op::Negate),
            Expr::Curve(curve, x) => self.then(x, Op::Curve(*curve as u32)),
            Expr::Chance(odds) => self.then(odds, Op::Chance),
            Expr::If(three) => self.either(
                &three[0],
                |it| it.value(&three[1]),
                |it| it.value(&three[2]),
            ),
            _ if is_test(expr) => self.either(
                expr,
                |it| it.push(Op::Number(1.0)),
                |it| it.push(Op::Number(0.0)),
            ),
            Expr::Unary(operator, x) => self.then(x, Op::Unary(*operator)),
            Expr::Binary(operator, pair) if usize::from(self.depth) < KEPT => {
                self.binary(*operator, &pair[0], &pair[1]);
            }
            _ => self.push(Op::Tree(Box::new(expr.clone()))),
        }
    }

    /// Compiles a `let` step.
    pub fn define(&mut self, slot: Slot, expr: &Expr, step: StepIndex) {
        let set = |number| move |it: &mut Self| it.push(Op::LetNumber(slot, number));
        match *expr {
            Expr::Number(number) if number.is_finite() => set(number + 0.0)(self),
            _ if is_test(expr) => self.either(expr, set(1.0), set(0.0)),
            _ => self.then(expr, Op::Let(step, slot)),
        }
    }

    fn then(&mut self, first: &Expr, op: Op) {
        self.value(first);
        self.push(op);
    }

    fn either(
        &mut self,
        condition: &Expr,
        chosen: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let to_otherwise = self.jump_if(condition, false);
        chosen(self);
        let to_end = self.jump();
        self.land(to_otherwise);
        otherwise(self);
        self.land(to_end);
    }

    fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr) {
        if let Some(op) = whole(operator, left, right) {
            self.push(op);
        } else if let Some(op) = with_right(operator, right) {
            self.then(left, op);
        } else if let Some(op) = with_left(operator, left) {
            self.then(right, op);
        } else {
            self.value(left);
            self.keep_and(right);
            self.push(match operator {
                Binary::Add => Op::AddKept(self.depth),
                Binary::Multiply => Op::MultiplyKept(self.depth),
                _ => Op::WithKept(operator, self.depth),
            });
        }
    }

    /// Keeps the accumulator, and then evaluates an expression.
    fn keep_and(&mut self, expr: &Expr) {
        self.push(Op::Keep(self.depth));
        self.depth += 1;
        self.value(expr);
        self.depth -= 1;
    }

    pub fn jump(&mut self) -> Jumps {
        self.push_jump(true, Op::Always)
    }

    /// Jumps if a condition has this truth, and otherwise goes on.
    pub fn jump_if(&mut self, condition: &Expr, wanted: bool) -> Jumps {
        match *condition {
            Expr::Unary(Unary::Not, ref inner) => self.jump_if(inner, !wanted),
            Expr::And(ref pair) => self.short_circuit(pair, false, wanted),
            Expr::Or(ref pair) => self.short_circuit(pair, true, wanted),
            Expr::Chance(ref odds) => {
                self.value(odds);
                self.push_jump(wanted, Op::IfChance)
            }
            Expr::Local(Local::Flag(bit)) => self.push_jump(wanted, |to| Op::IfFlag(bit, to)),
            Expr::Read(Who::Holder, Reading::Has(tag)) => {
                self.push_jump(wanted, |to| Op::IfHolderHas(tag, to))
            }
            _ if let Some((bank, slot)) = stored(condition) => {
                self.push_jump(wanted, |to| Op::IfStored(bank, slot, to))
            }
            _ if let Some((left, threshold)) = threshold(condition) => {
                self.compare(left, threshold, wanted)
            }
            _ => {
                self.value(condition);
                self.push_jump(wanted, Op::IfTrue)
            }
        }
    }

    /// `decisive` is the truth with which the left side settles the whole.
    fn short_circuit(&mut self, [left, right]: &[Expr; 2], decisive: bool, wanted: bool) -> Jumps {
        let mut settled = self.jump_if(left, decisive);
        let jumps = self.jump_if(right, wanted);
        if decisive == wanted {
            settled.extend(jumps);
            return settled;
        }
        self.land(settled);
        jumps
    }

    fn compare(&mut self, left: &Expr, threshold: Threshold, wanted: bool) -> Jumps {
        let place = stored(left);
        if place.is_none() {
            self.value(left);
        }
        self.push_jump(wanted, |to| match (threshold, place) {
            (Threshold::Above(it), Some((bank, slot))) => Op::IfStoredAbove(bank, slot, to, it),
            (Threshold::Below(it), Some((bank, slot))) => Op::IfStoredBelow(bank, slot, to, it),
            (Threshold::Above(it), None) => Op::IfAbove(to, it),
            (Threshold::Below(it), None) => Op::IfBelow(to, it),
        })
    }

    fn push_jump(&mut self, wanted: bool, op: impl FnOnce(Jump) -> Op) -> Jumps {
        self.push(op(Jump { wanted, to: 0 }));
        vec![self.ops.len() - 1]
    }

    /// Makes the next instruction the destination of some jumps.
    pub fn land(&mut self, jumps: Jumps) {
        let here = self.ops.len() as u32;
        for at in jumps {
            if let Some(jump) = self.ops[at].jump_mut() {
                jump.to = here;
            }
        }
    }
}

/// Whether it is 1 or 0, and only has an instruction that jumps.
fn is_test(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::And(_)
            | Expr::Or(_)
            | Expr::Unary(Unary::Not, _)
            | Expr::Local(Local::Flag(_))
            | Expr::Read(Who::Holder, Reading::Has(_))
    )
}

fn stored(expr: &Expr) -> Option<(Bank, Slot)> {
    Some(match *expr {
        Expr::Read(Who::Holder, Reading::Current(it)) => (Bank::Holder, it.current_slot().in_row()),
        Expr::Read(Who::Source, Reading::Current(it)) => (Bank::Source, it.current_slot().in_row()),
        Expr::Var(slot) => (Bank::Vars, slot),
        Expr::Let(slot) => (Bank::Lets, slot),
        _ => return None,
    })
}

/// The one instruction for an operator and both its operands, if there is one.
fn whole(operator: Binary, left: &Expr, right: &Expr) -> Option<Op> {
    match (operator, left, right) {
        (Binary::Subtract, &Expr::Number(number), _) => {
            stored(right).map(|(bank, slot)| Op::Complement(bank, slot, number))
        }
        (Binary::Divide, _, &Expr::Number(number)) => {
            stored(left).map(|(bank, slot)| Op::Fraction(bank, slot, number))
        }
        _ => None,
    }
}

/// The one instruction that applies an operator with a simple right operand, if there is one.
fn with_right(operator: Binary, right: &Expr) -> Option<Op> {
    Some(match (operator, right, stored(right)) {
        (Binary::Add, &Expr::Number(number), _) => Op::AddNumber(number),
        (Binary::Subtract, &Expr::Number(number), _) => Op::AddNumber(-number),
        (Binary::Multiply, &Expr::Number(number), _) => Op::MultiplyNumber(number),
        (Binary::Divide, &Expr::Number(number), _) => Op::DivideNumber(number),
        (_, &Expr::Number(number), _) => Op::WithNumber(operator, number),
        (Binary::Add, _, Some((bank, slot))) => Op::AddStored(bank, slot),
        (Binary::Multiply, _, Some((bank, slot))) => Op::MultiplyStored(bank, slot),
        (_, _, Some((bank, slot))) => Op::WithStored(operator, bank, slot),
        (Binary::Multiply, Expr::Binary(inner, pair), _)
            if let Some(Op::Complement(bank, slot, number)) = whole(*inner, &pair[0], &pair[1]) =>
        {
            Op::MultiplyComplement(bank, slot, number)
        }
        _ => return None,
    })
}

/// As [`with_right`], for a left operand. Reading it late is safe, since no formula stores.
fn with_left(operator: Binary, left: &Expr) -> Option<Op> {
    match (operator, left) {
        (Binary::Add | Binary::Multiply, _) => with_right(operator, left),
        (Binary::Subtract, &Expr::Number(number)) => Some(Op::FromNumber(number)),
        (Binary::Subtract, _) => stored(left).map(|(bank, slot)| Op::FromStored(bank, slot)),
        _ => None,
    }
}

/// A comparison with a constant, made strict.
#[derive(Clone, Copy)]
enum Threshold {
    Above(f64),
    Below(f64),
}

fn threshold(condition: &Expr) -> Option<(&Expr, Threshold)> {
    let Expr::Binary(operator, pair) = condition else {
        return None;
    };
    let threshold = match (operator, &pair[1]) {
        (_, Expr::Number(number)) if !number.is_finite() => return None,
        (Binary::Greater, &Expr::Number(number)) => Threshold::Above(highest(number)),
        (Binary::GreaterOrEqual, &Expr::Number(number)) => {
            Threshold::Above(lowest(number).next_down())
        }
        (Binary::Less, &Expr::Number(number)) => Threshold::Below(lowest(number)),
        (Binary::LessOrEqual, &Expr::Number(number)) => Threshold::Below(highest(number).next_up()),
        _ => return None,
    };
    Some((&pair[0], threshold))
}
