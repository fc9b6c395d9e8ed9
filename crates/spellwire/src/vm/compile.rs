//! Turning trees into a [`Program`] that rolls in their written order.

use super::op::{Jump, KEPT};
use super::{Address, Bank, Control, Formula, Op, Program, Request};
use crate::AttributeId;
use crate::formula::{Binary, Expr, Local, Reading, Slot, Unary, Who};

#[derive(Default)]
pub(crate) struct Compiler {
    ops: Vec<Op>,
    /// How many partial results are waiting.
    depth: u8,
}

/// Some jumps that have no destination yet.
#[derive(Default)]
#[must_use]
pub(crate) struct Jumps(Vec<(usize, MakeJump)>);

/// Builds a jumping instruction once its destination is known.
type MakeJump = Box<dyn FnOnce(Address) -> Op>;

impl Jumps {
    pub fn and(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }
}

impl Program {
    pub fn of(expr: &Expr) -> Self {
        let mut compiler = Compiler::default();
        compiler.value(expr);
        compiler.finish()
    }
}

impl Compiler {
    pub fn finish(mut self) -> Program {
        self.ops.shrink_to_fit();
        Program(self.ops)
    }

    /// The address of the next instruction.
    pub fn here(&self) -> Address {
        Address(self.ops.len() as u32)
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

    pub fn ask(&mut self, request: Request) {
        self.push(Op::Ask(request));
    }

    /// Leaves an expression's value in the accumulator.
    pub fn value(&mut self, expr: &Expr) {
        match expr {
            Expr::Read(..) if let Some((bank, slot)) = stored(expr) => {
                self.push(Op::Load(bank, slot))
            }
            Expr::Var(slot) => self.push(Op::Load(Bank::Vars, *slot)),
            Expr::Let(slot) => self.push(Op::Load(Bank::Lets, *slot)),
            Expr::Number(number) => self.push(Op::Number(*number)),
            Expr::Local(Local::Amount) => self.push(Op::Amount),
            Expr::Local(local) => self.push(Op::Local(*local)),
            Expr::Read(who, reading) => self.ask(Request::Read(*who, *reading)),
            Expr::ReadFrom { who, reading, by } => {
                self.ask(Request::ReadFrom(Box::new((*who, *reading, *by))))
            }
            Expr::Unary(Unary::Negate, x) => self.then(x, Op::Negate),
            Expr::Unary(operator, x) => self.then(x, Op::Unary(*operator)),
            Expr::Curve(curve, x) => self.then(x, Op::Curve(*curve as u32)),
            Expr::Chance(odds) => self.then(odds, Op::Chance),
            Expr::Modified(quantity, x) => self.then(x, Op::Ask(Request::Modified(*quantity))),
            Expr::If(three) => self.either(
                &three[0],
                |it| it.value(&three[1]),
                |it| it.value(&three[2]),
            ),
            Expr::And(_) | Expr::Or(_) => self.either(
                expr,
                |it| it.push(Op::Number(1.0)),
                |it| it.push(Op::Number(0.0)),
            ),
            Expr::Actors(condition) => self.ask(Request::Actors(Box::new(Program::of(condition)))),
            Expr::Call(function, arguments) => {
                let arguments = arguments.iter().map(Program::of).collect();
                self.ask(Request::Call(Box::new((function.clone(), arguments))));
            }
            Expr::Nth(all) => {
                let entries = all[1..].iter();
                let op = match entries.clone().map(Expr::as_number).collect() {
                    Some(numbers) => Op::NthNumber(numbers),
                    None => Op::Ask(Request::Nth(entries.map(Program::of).collect())),
                };
                self.then(&all[0], op);
            }
            Expr::With(id, pair) => {
                self.value(&pair[0]);
                self.ask(Request::With(*id, Box::new(Program::of(&pair[1]))));
            }
            Expr::Argument(id) => self.ask(Request::Argument(*id)),
            _ if usize::from(self.depth) + expr.children().len() > KEPT + 1 => {
                self.ask(Request::Nested(Box::new(Program::of(expr))));
            }
            _ if let Some((left, threshold)) = threshold(expr) => self.then(
                left,
                match threshold {
                    Threshold::Above(it) => Op::IsAbove(it),
                    Threshold::Below(it) => Op::IsBelow(it),
                },
            ),
            Expr::Binary(operator, pair) => self.binary(*operator, pair),
            Expr::Clamp(three) => self.all_then(&three[..], Op::Clamp(self.depth)),
            Expr::Random(range) => self.all_then(&range[..], Op::Random(self.depth)),
        }
    }

    /// Compiles a `let` step.
    pub fn define(&mut self, slot: Slot, formula: &Formula) {
        let set = |number| move |it: &mut Self| it.push(Op::LetNumber(slot, number));
        match formula.constant() {
            Some(number) if number.is_finite() => set(number + 0.0)(self),
            _ if matches!(formula.expr, Expr::And(_) | Expr::Or(_)) => {
                self.either(&formula.expr, set(1.0), set(0.0))
            }
            _ => self.then(&formula.expr, Op::Let(slot, Box::new(formula.citation()))),
        }
    }

    /// Jumps unless a step's condition holds.
    pub fn jump_unless(&mut self, condition: &Formula) -> Jumps {
        if condition.expr.is_always_finite() {
            return self.jump_if(&condition.expr, false);
        }
        self.value(&condition.expr);
        let citation = Box::new(condition.citation());
        self.push_jump(false, |to| Op::IfHolds(to, citation))
    }

    /// Leaves a formula's value in the accumulator, or jumps if that is not finite.
    pub fn value_or_jump(&mut self, formula: &Formula) -> Jumps {
        self.value(&formula.expr);
        let citation = Box::new(formula.citation());
        self.push_jump(false, |to| Op::IfFinite(to, citation))
    }

    /// Asks the host, and jumps if the answer is `wanted`.
    pub fn control_jump(&mut self, control: Control, wanted: bool) -> Jumps {
        self.push_jump(wanted, move |to| Op::Ask(Request::Control(control, to)))
    }

    pub fn jump_if_hidden(&mut self, attribute: AttributeId) -> Jumps {
        self.push_jump(true, move |to| Op::IfHidden(attribute, to))
    }

    /// Tells the host, and goes on.
    pub fn control(&mut self, control: Control) {
        let onward = self.control_jump(control, false);
        self.land(onward);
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

    fn binary(&mut self, operator: Binary, pair @ [left, right]: &[Expr; 2]) {
        if let Some(op) = whole(operator, left, right) {
            self.push(op);
        } else if let Some(op) = with_right(operator, right) {
            self.then(left, op);
        } else if let Some(op) = with_left(operator, left) {
            self.then(right, op);
        } else {
            let op = if operator == Binary::Add {
                Op::AddKept(self.depth)
            } else if operator == Binary::Multiply {
                Op::MultiplyKept(self.depth)
            } else {
                Op::WithKept(operator, self.depth)
            };
            self.all_then(pair, op);
        }
    }

    /// Keeps the value of each expression but the last, for an instruction that takes them all.
    fn all_then(&mut self, operands: &[Expr], op: Op) {
        let depth = self.depth;
        for (place, operand) in operands.iter().enumerate() {
            if place > 0 {
                self.push(Op::Keep(self.depth));
                self.depth += 1;
            }
            self.value(operand);
        }
        self.depth = depth;
        self.push(op);
    }

    pub fn jump(&mut self) -> Jumps {
        self.push_jump(true, Op::Always)
    }

    /// Jumps if a condition has this truth, and otherwise goes on.
    pub fn jump_if(&mut self, condition: &Expr, wanted: bool) -> Jumps {
        if let Expr::Unary(Unary::Not, inner) = condition {
            self.jump_if(inner, !wanted)
        } else if let Expr::And(pair) | Expr::Or(pair) = condition {
            self.short_circuit(pair, matches!(condition, Expr::Or(_)), wanted)
        } else if let Expr::Chance(odds) = condition {
            self.value(odds);
            self.push_jump(wanted, Op::IfChance)
        } else if let Expr::Local(Local::Flag(bit)) = *condition {
            self.push_jump(wanted, move |to| Op::IfFlag(bit, to))
        } else if let Expr::Read(Who::Holder, Reading::Has(tag)) = *condition {
            self.push_jump(wanted, move |to| Op::Ask(Request::IfHolderHas(tag, to)))
        } else if let Some((bank, slot)) = stored(condition) {
            self.push_jump(wanted, move |to| Op::IfStored(bank, slot, to))
        } else if let Some((left, threshold)) = threshold(condition) {
            self.compare(left, threshold, wanted)
        } else {
            self.value(condition);
            self.push_jump(wanted, Op::IfTrue)
        }
    }

    /// `decisive` is the truth with which the left side settles the whole.
    fn short_circuit(&mut self, [left, right]: &[Expr; 2], decisive: bool, wanted: bool) -> Jumps {
        let settled = self.jump_if(left, decisive);
        let jumps = self.jump_if(right, wanted);
        if decisive == wanted {
            return settled.and(jumps);
        }
        self.land(settled);
        jumps
    }

    fn compare(&mut self, left: &Expr, threshold: Threshold, wanted: bool) -> Jumps {
        let place = stored(left);
        if place.is_none() {
            self.value(left);
        }
        self.push_jump(wanted, move |to| match (threshold, place) {
            (Threshold::Above(it), Some((bank, slot))) => Op::IfStoredAbove(bank, slot, to, it),
            (Threshold::Below(it), Some((bank, slot))) => Op::IfStoredBelow(bank, slot, to, it),
            (Threshold::Above(it), None) => Op::IfAbove(to, it),
            (Threshold::Below(it), None) => Op::IfBelow(to, it),
        })
    }

    fn push_jump(&mut self, wanted: bool, op: impl FnOnce(Jump) -> Op + 'static) -> Jumps {
        // This holds the place until the destination is known.
        self.ask(Request::Stop);
        Jumps(vec![(
            self.ops.len() - 1,
            Box::new(move |to| op(Jump { wanted, to })),
        )])
    }

    /// Makes the next instruction the destination of some jumps.
    pub fn land(&mut self, jumps: Jumps) {
        self.aim(jumps, self.here());
    }

    pub fn aim(&mut self, jumps: Jumps, to: Address) {
        for (at, make) in jumps.0 {
            self.ops[at] = make(to);
        }
    }
}

/// Where an expression's value is, if it is simply a stored number.
fn stored(expr: &Expr) -> Option<(Bank, Slot)> {
    if let Expr::Read(who @ (Who::Holder | Who::Source), Reading::Current(it)) = *expr {
        let bank = if who == Who::Holder {
            Bank::Holder
        } else {
            Bank::Source
        };
        Some((bank, it.current_slot().in_row()))
    } else if let Expr::Var(slot) = *expr {
        Some((Bank::Vars, slot))
    } else if let Expr::Let(slot) = *expr {
        Some((Bank::Lets, slot))
    } else {
        None
    }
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
    let (left, range) = condition.as_range()?;
    match range.into_inner() {
        (low, f64::INFINITY) => Some((left, Threshold::Above(low.next_down()))),
        (f64::NEG_INFINITY, high) => Some((left, Threshold::Below(high.next_up()))),
        _ => None,
    }
}
