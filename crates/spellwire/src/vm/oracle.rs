//! Holds compiled formulas to a plain walk of their trees.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Address, Bank, Halt, Host, Program, Scope, run};
use crate::formula::{
    Binary, Expr, Function, Local, Quantity, Reading, Slot, Unary, Who, clamp, nth, truth,
};
use crate::{AttributeId, TagId};

const VALUES: [f64; 8] = [
    0.0,
    1.0,
    -2.0,
    0.3,
    0.1 + 0.2,
    100.0,
    f64::INFINITY,
    f64::NAN,
];

/// Rolls differ, so a result shows the order in which they were made.
struct Table {
    rolls: u32,
    /// Only the first slots are at hand.
    values: [f64; 40],
    flags: u64,
}

fn stored(slot: Slot) -> f64 {
    VALUES[slot.index() % 15 % VALUES.len()]
}

impl Table {
    fn new() -> Self {
        Self {
            rolls: 0,
            values: std::array::from_fn(|at| stored(Slot(at as u32))),
            flags: 0b10,
        }
    }

    fn walk(&mut self, expr: &Expr) -> f64 {
        match expr {
            Expr::Number(number) => *number,
            Expr::Read(_, Reading::Current(id)) => stored(id.current_slot().in_row()),
            Expr::Read(who, reading) => self.read(*who, *reading, None).unwrap(),
            Expr::Var(slot) | Expr::Let(slot) => stored(*slot),
            Expr::Local(local) => self.scope().local(*local),
            Expr::Unary(operator, x) => operator.apply(self.walk(x)),
            Expr::Binary(operator, it) => operator.apply(self.walk(&it[0]), self.walk(&it[1])),
            Expr::And(pair) => f64::from(pair.iter().all(|side| truth(self.walk(side)))),
            Expr::Or(pair) => f64::from(pair.iter().any(|side| truth(self.walk(side)))),
            Expr::If(it) if truth(self.walk(&it[0])) => self.walk(&it[1]),
            Expr::If(it) => self.walk(&it[2]),
            Expr::Clamp(it) => clamp(self.walk(&it[0]), self.walk(&it[1]), self.walk(&it[2])),
            Expr::Chance(odds) => match self.walk(odds) {
                odds if odds.is_nan() => odds,
                odds => f64::from(self.roll().unwrap() < odds),
            },
            Expr::Random(range) => {
                let (low, high) = (self.walk(&range[0]), self.walk(&range[1]));
                clamp(low + (high - low) * self.roll().unwrap(), low, high)
            }
            Expr::Nth(all) => {
                nth(self.walk(&all[0]), &all[1..]).map_or(f64::NAN, |it| self.walk(it))
            }
            Expr::With(..)
            | Expr::Argument(_)
            | Expr::ReadFrom { .. }
            | Expr::Curve(..)
            | Expr::Actors(_)
            | Expr::Call(..)
            | Expr::Modified(..) => {
                unreachable!("not drawn")
            }
        }
    }
}

impl Host for Table {
    fn scope(&mut self) -> Scope<'_> {
        Scope {
            values: &mut self.values,
            banks: &[0; 4],
            level: &1.0,
            amount: &1.0,
            previous: &1.0,
            flags: &mut self.flags,
            curves: const { &Vec::new() },
            rolls: None,
            hidden: None,
        }
    }
    fn absent(&mut self, _: Bank, slot: Slot) -> Result<f64, Halt> {
        Ok(stored(slot))
    }

    fn read(&mut self, _: Who, reading: Reading, _: Option<Who>) -> Result<f64, Halt> {
        Ok(f64::from(reading == Reading::Has(TagId(1))))
    }

    fn modified(&mut self, _: Quantity, x: f64) -> Result<f64, Halt> {
        Ok(x)
    }
    fn roll(&mut self) -> Result<f64, Halt> {
        self.rolls += 1;
        Ok(f64::from(self.rolls * 7 % 10) / 10.0)
    }
    fn call(&mut self, _: &Function, _: &[f64]) -> Result<f64, Halt> {
        Err(Halt::Unknown)
    }
    fn count_actors(&mut self, _: &Program) -> Result<f64, Halt> {
        Err(Halt::Unknown)
    }
}

fn trees() -> impl Strategy<Value = Expr> {
    use {Binary::*, Unary::*};
    const UNARY: &[Unary] = &[Negate, Not, Abs, Floor, Ceil, Round, Sqrt];
    const BINARY: &[Binary] = &[
        Add,
        Subtract,
        Multiply,
        Divide,
        Power,
        Modulo,
        Min,
        Max,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Equal,
        NotEqual,
    ];
    let leaf = prop_oneof![
        select(&VALUES[..]).prop_map(Expr::Number),
        (0..8u32).prop_map(|it| Expr::Var(Slot(it))),
        (0..8u32).prop_map(|it| Expr::Read(Who::Source, Reading::Current(AttributeId(it)))),
        (0..2u32).prop_map(|it| Expr::Read(Who::Holder, Reading::Has(TagId(it)))),
        (0..2u8).prop_map(|it| Expr::Local(Local::Flag(it))),
    ];
    leaf.prop_recursive(9, 200, 2, |x| {
        let pair = || [x.clone(), x.clone()].prop_map(Box::new);
        let three = || [x.clone(), x.clone(), x.clone()].prop_map(Box::new);
        prop_oneof![
            8 => (select(BINARY), pair()).prop_map(|(operator, it)| Expr::Binary(operator, it)),
            2 => (select(UNARY), x.clone()).prop_map(|(operator, it)| Expr::Unary(operator, it.into())),
            1 => pair().prop_map(Expr::And),
            1 => pair().prop_map(Expr::Or),
            1 => pair().prop_map(Expr::Random),
            1 => three().prop_map(Expr::If),
            1 => three().prop_map(Expr::Clamp),
            1 => three().prop_map(|it| Expr::Nth(it)),
            1 => x.clone().prop_map(|it| Expr::Chance(it.into())),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_program_gives_what_its_tree_does(tree in trees()) {
        let (mut running, mut walking) = (Table::new(), Table::new());
        let ran = run(&Program::of(&tree), Address::START, &mut running).unwrap();
        let walked = walking.walk(&tree);
        prop_assert!(ran == walked || ran.is_nan() && walked.is_nan(), "{ran} and {walked}");
        prop_assert_eq!(running.rolls, walking.rolls);
    }
}
