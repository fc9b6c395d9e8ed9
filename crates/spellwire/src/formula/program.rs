//! A formula as straight-line code for one accumulator, which is what a server runs.
//!
//! Most of a formula is arithmetic on constants and stored numbers, and each such operator is
//! one instruction here. Anything rarer stays a tree, and is evaluated as one.

use super::{Binary, Expr, Inputs, Local, Reading, Slot, Unary, Who, truth};

/// How many partial results may wait. A formula that needs more has its deep part left a tree.
const STACK: usize = 4;

/// A run of stored numbers that a formula can address directly.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Bank {
    Holder,
    Source,
    Vars,
    Lets,
}

/// [`Inputs`] whose stored numbers can be read with no further checks.
pub(crate) trait Memory: Inputs {
    fn load(&self, bank: Bank, slot: Slot) -> f64;
}

#[derive(Clone, Debug)]
pub(crate) struct Program(Box<[Op]>);

#[derive(Clone, Debug)]
enum Op {
    Number(f64),
    AddNumber(f64),
    MultiplyNumber(f64),
    DivideNumber(f64),
    /// The number less the accumulator.
    FromNumber(f64),
    WithNumber(Binary, f64),
    Load(Bank, Slot),
    AddStored(Bank, Slot),
    MultiplyStored(Bank, Slot),
    WithStored(Binary, Bank, Slot),
    /// The number less a stored one: `100 - Armor`.
    Complement(f64, Bank, Slot),
    Keep(u8),
    AddKept(u8),
    MultiplyKept(u8),
    /// The kept value is the left operand.
    WithKept(Binary, u8),
    Unary(Unary),
    Truth,
    Curve(usize),
    Chance,
    Local(Local),
    /// Skips that many instructions: always, or if the accumulator has this truth.
    Skip(usize),
    SkipIf(bool, usize),
    Tree(Box<Expr>),
}

fn stored(expr: &Expr) -> Option<(Bank, Slot)> {
    Some(match *expr {
        Expr::Read(Who::Holder, Reading::Current(attribute)) => {
            (Bank::Holder, attribute.current_slot())
        }
        Expr::Read(Who::Source, Reading::Current(attribute)) => {
            (Bank::Source, attribute.current_slot())
        }
        Expr::Var(slot) => (Bank::Vars, slot),
        Expr::Let(slot) => (Bank::Lets, slot),
        _ => return None,
    })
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
        (_, _, place) => Op::WithStored(operator, place?.0, place?.1),
    })
}

impl Program {
    pub fn new(expr: &Expr) -> Self {
        Self(compile(expr, 0).into())
    }

    /// Gives exactly what evaluating the tree gives, and rolls in the same order.
    #[inline]
    pub fn run(&self, memory: &mut impl Memory) -> f64 {
        let (mut x, mut kept, mut ops) = (0.0, [0.0; STACK], self.0.iter());
        while let Some(op) = ops.next() {
            x = match *op {
                Op::Number(number) => number,
                Op::AddNumber(number) => x + number,
                Op::MultiplyNumber(number) => x * number,
                Op::DivideNumber(number) => x / number,
                Op::FromNumber(number) => number - x,
                Op::WithNumber(operator, number) => operator.apply(x, number),
                Op::Load(bank, slot) => memory.load(bank, slot),
                Op::AddStored(bank, slot) => x + memory.load(bank, slot),
                Op::MultiplyStored(bank, slot) => x * memory.load(bank, slot),
                Op::WithStored(operator, bank, slot) => operator.apply(x, memory.load(bank, slot)),
                Op::Complement(number, bank, slot) => number - memory.load(bank, slot),
                Op::Keep(at) => std::mem::replace(&mut kept[usize::from(at) % STACK], x),
                Op::AddKept(at) => kept[usize::from(at) % STACK] + x,
                Op::MultiplyKept(at) => kept[usize::from(at) % STACK] * x,
                Op::WithKept(operator, at) => operator.apply(kept[usize::from(at) % STACK], x),
                Op::Unary(operator) => operator.apply(x),
                Op::Truth => f64::from(truth(x)),
                Op::Curve(curve) => memory.curve(curve, x),
                Op::Chance => super::evaluate::chance(x, memory),
                Op::Local(local) => memory.local(local),
                Op::SkipIf(wanted, _) if truth(x) != wanted => x,
                Op::Skip(count) | Op::SkipIf(_, count) => {
                    ops = ops.as_slice()[count..].iter();
                    x
                }
                Op::Tree(ref expr) => expr.evaluate(memory),
            };
        }
        x
    }
}

/// `depth` is how many partial results are waiting already.
fn compile(expr: &Expr, depth: u8) -> Vec<Op> {
    let then = |first: &Expr, op| compile(first, depth).into_iter().chain([op]).collect();
    match expr {
        Expr::Number(number) => vec![Op::Number(*number)],
        Expr::Local(local) => vec![Op::Local(*local)],
        _ if let Some((bank, slot)) = stored(expr) => vec![Op::Load(bank, slot)],
        Expr::Unary(operator, x) => then(x, Op::Unary(*operator)),
        Expr::Curve(curve, x) => then(x, Op::Curve(*curve)),
        Expr::Chance(odds) => then(odds, Op::Chance),
        Expr::Binary(operator, pair) => match (*operator, &**pair) {
            (Binary::Subtract, [Expr::Number(number), right])
                if let Some((bank, slot)) = stored(right) =>
            {
                vec![Op::Complement(*number, bank, slot)]
            }
            (Binary::Subtract, [Expr::Number(number), right]) => {
                then(right, Op::FromNumber(*number))
            }
            (_, [left, right]) if let Some(op) = with_right(*operator, right) => then(left, op),
            (Binary::Add | Binary::Multiply, [left, right])
                if let Some(op) = with_right(*operator, left) =>
            {
                then(right, op)
            }
            (_, [left, right]) if usize::from(depth) < STACK => {
                let combine = match operator {
                    Binary::Add => Op::AddKept(depth),
                    Binary::Multiply => Op::MultiplyKept(depth),
                    _ => Op::WithKept(*operator, depth),
                };
                [
                    then(left, Op::Keep(depth)),
                    compile(right, depth + 1),
                    vec![combine],
                ]
                .concat()
            }
            _ => vec![Op::Tree(Box::new(expr.clone()))],
        },
        Expr::And(pair) | Expr::Or(pair) => {
            let right: Vec<Op> = compile(&pair[1], depth);
            [
                then(
                    &pair[0],
                    Op::SkipIf(matches!(expr, Expr::Or(_)), right.len()),
                ),
                right,
                vec![Op::Truth],
            ]
            .concat()
        }
        Expr::If(three) => {
            let otherwise = compile(&three[2], depth);
            let chosen: Vec<Op> = then(&three[1], Op::Skip(otherwise.len()));
            [
                then(&three[0], Op::SkipIf(false, chosen.len())),
                chosen,
                otherwise,
            ]
            .concat()
        }
        _ => vec![Op::Tree(Box::new(expr.clone()))],
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Gives each slot its own number, and rolls a rising sequence.
    struct Fixed(f64);

    impl Memory for Fixed {
        fn load(&self, _: Bank, slot: Slot) -> f64 {
            f64::from(slot.0) * 0.7
        }
    }

    impl Inputs for Fixed {
        fn read(&mut self, _: Who, _: Reading) -> f64 {
            2.5
        }
        fn read_from(&mut self, _: Who, _: Reading, _: Who) -> f64 {
            3.5
        }
        fn local(&mut self, _: Local) -> f64 {
            -1.5
        }
        fn var(&mut self, slot: Slot) -> f64 {
            self.load(Bank::Vars, slot)
        }
        fn let_value(&mut self, slot: Slot) -> f64 {
            self.load(Bank::Lets, slot)
        }
        fn curve(&mut self, _: usize, x: f64) -> f64 {
            x + 9.0
        }
        fn roll(&mut self) -> f64 {
            self.0 += 0.13;
            self.0
        }
        fn count_actors(&mut self, _: &Expr) -> f64 {
            4.0
        }
        fn call(&mut self, _: usize, arguments: &[f64]) -> f64 {
            arguments.iter().sum()
        }
    }

    fn exprs() -> impl Strategy<Value = Expr> {
        use Binary::*;
        let leaf = prop_oneof![
            (-2..3).prop_map(|number| Expr::Number(f64::from(number) * 0.3)),
            (0..3u32).prop_map(|slot| Expr::Let(Slot(slot))),
            Just(Expr::Local(Local::Amount)),
            Just(Expr::Read(Who::Holder, Reading::Team)),
        ];
        leaf.prop_recursive(8, 128, 2, |inner| {
            let pair = || [inner.clone(), inner.clone()].prop_map(Box::new);
            let operator = prop::sample::select(&[Add, Subtract, Multiply, Divide, Min, Less][..]);
            prop_oneof![
                8 => (operator, pair()).prop_map(|(operator, pair)| Expr::Binary(operator, pair)),
                1 => pair().prop_map(Expr::And),
                1 => pair().prop_map(Expr::Or),
                1 => [inner.clone(), inner.clone(), inner.clone()].prop_map(|three| Expr::If(Box::new(three))),
                1 => inner.clone().prop_map(|odds| Expr::Chance(Box::new(odds))),
                1 => inner.clone().prop_map(|x| Expr::Curve(0, Box::new(x))),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_program_gives_what_its_tree_gives_and_rolls_as_often(expr in exprs()) {
            let (mut for_tree, mut for_program) = (Fixed(0.0), Fixed(0.0));
            let (tree, program) = (expr.evaluate(&mut for_tree), Program::new(&expr).run(&mut for_program));
            prop_assert!(tree.to_bits() == program.to_bits() || tree.is_nan() && program.is_nan());
            prop_assert_eq!(for_tree.0, for_program.0);
        }
    }
}
