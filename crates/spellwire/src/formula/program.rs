//! Formulas and lists of steps as straight-line code for one accumulator, which is what a server
//! runs.
//!
//! Most of a formula is arithmetic on constants and stored numbers, and each such operator is
//! one instruction here. Anything rarer stays a tree, and is evaluated as one.

use super::{Binary, Expr, Slot, Unary};
use crate::TagId;

/// How many partial results may wait. A formula that needs more has its deep part left a tree.
pub(crate) const KEPT: usize = 4;

/// A run of stored numbers that a formula can address directly.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Bank {
    Holder,
    Source,
    Vars,
    Lets,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Program(pub Box<[Op]>);

/// Where to go on if a test gives `wanted`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pub wanted: bool,
    pub to: u32,
}

/// A step's position in its list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepIndex(pub u32);

#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Op {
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
    FromStored(Bank, Slot),
    WithStored(Binary, Bank, Slot),
    /// A stored number over a constant: `Armor / 100`.
    Fraction(Bank, Slot, f64),
    /// A constant less a stored number: `100 - Armor`.
    Complement(Bank, Slot, f64),
    MultiplyComplement(Bank, Slot, f64),

    Keep(u8),
    KeepAndLoad(u8, Bank, Slot),
    AddKept(u8),
    MultiplyKept(u8),
    /// The kept value is the left operand.
    WithKept(Binary, u8),

    Negate,
    Unary(Unary),
    Curve(u32),
    Chance,
    Amount,
    Level,
    Previous,
    Tree(Box<Expr>),

    Always(Jump),
    IfTrue(Jump),
    IfAbove(Jump, f64),
    IfBelow(Jump, f64),
    IfStored(Bank, Slot, Jump),
    IfStoredAbove(Bank, Slot, Jump, f64),
    IfStoredBelow(Bank, Slot, Jump, f64),
    IfChance(Jump),
    IfFlag(u8, Jump),
    IfHolderHas(TagId, Jump),

    /// Ends a `let` step.
    Let(StepIndex, Slot),
    /// A whole `let` step, with a finite value.
    LetNumber(Slot, f64),
    /// Ends a step that sets a flag of the context.
    SetFlag(u8, StepIndex),
    /// Ends any other step on the holder. The accumulator is its operand, or 0 if it has none.
    Perform(StepIndex),
    /// A whole step, with its `on` and its `when`.
    Step(StepIndex),
}

impl Op {
    pub(super) fn jump_mut(&mut self) -> Option<&mut Jump> {
        match self {
            Self::Always(jump)
            | Self::IfTrue(jump)
            | Self::IfAbove(jump, _)
            | Self::IfBelow(jump, _)
            | Self::IfStored(_, _, jump)
            | Self::IfStoredAbove(_, _, jump, _)
            | Self::IfStoredBelow(_, _, jump, _)
            | Self::IfChance(jump)
            | Self::IfFlag(_, jump)
            | Self::IfHolderHas(_, jump) => Some(jump),
            _ => None,
        }
    }
}
