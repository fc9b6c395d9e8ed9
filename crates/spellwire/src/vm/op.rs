//! The instruction set: straight-line code for one accumulator.
//!
//! Most of a formula is arithmetic on constants and stored numbers, so an operator and its simple
//! operand are one instruction.

use std::sync::Arc;

use super::Citation;
use crate::formula::{ArgumentId, Binary, Function, Local, Quantity, Reading, Slot, Unary, Who};
use crate::{AttributeId, TagId};

/// How many partial results may wait. A deeper part of a formula is a program of its own.
pub(super) const KEPT: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Program(pub(super) Vec<Op>);

impl Program {
    pub const EMPTY: Self = Self(Vec::new());
}

/// A run of stored numbers that a program can address directly.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Bank {
    /// The holder's attributes.
    Holder,
    /// The source's attributes.
    Source,
    /// Parameters and snapshots.
    Vars,
    Lets,
}

impl Bank {
    /// Whose attribute, and which, a slot of this bank is.
    #[inline]
    pub fn attribute(self, slot: Slot) -> Option<(Who, AttributeId)> {
        let attribute = AttributeId::with_current_slot(slot.out_of_row());
        match self {
            Self::Holder => Some((Who::Holder, attribute)),
            Self::Source => Some((Who::Source, attribute)),
            Self::Vars | Self::Lets => None,
        }
    }
}

/// An instruction's place in its program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Address(pub(super) u32);

impl Address {
    pub const START: Self = Self(0);

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// Where to go on if a test gives `wanted`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pub wanted: bool,
    pub to: Address,
}

/// An action's place in its script's table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ActionIndex(pub u32);

/// A landmark's place in its script's table. A waiting branch is saved and sent as one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position(pub u32);

/// The two slots of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    pub index: Slot,
}

impl Counter {
    pub fn count(self) -> Slot {
        Slot(self.index.0 + 1)
    }
}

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
    IsAbove(f64),
    IsBelow(f64),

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
    /// The value and the lower bound are kept, from this place on.
    Clamp(u8),
    /// The lower end is kept.
    Random(u8),

    Negate,
    Unary(Unary),
    Curve(u32),
    Chance,
    Amount,
    Local(Local),
    /// The accumulator is the position.
    NthNumber(Box<[f64]>),

    Always(Jump),
    IfTrue(Jump),
    /// As [`Op::IfTrue`], but a value that is not finite is an error, and false.
    IfHolds(Jump, Box<Citation>),
    IfAbove(Jump, f64),
    IfBelow(Jump, f64),
    IfStored(Bank, Slot, Jump),
    IfStoredAbove(Bank, Slot, Jump, f64),
    IfStoredBelow(Bank, Slot, Jump, f64),
    IfChance(Jump),
    IfFlag(u8, Jump),
    /// Whether this host leaves an attribute to the server.
    IfHidden(AttributeId, Jump),
    /// Whether the accumulator is finite. If not, that is an error.
    IfFinite(Jump, Box<Citation>),

    /// Stores the accumulator in a `let` name, if it is finite.
    Let(Slot, Box<Citation>),
    LetNumber(Slot, f64),
    SetFlag(u8, Box<Citation>),
    Ask(Request),
}

/// An instruction that calls the host.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Request {
    Read(Who, Reading),
    ReadFrom(Box<(Who, Reading, Who)>),
    Modified(Quantity),
    Call(Box<(Arc<Function>, Vec<Program>)>),
    Actors(Box<Program>),
    Nested(Box<Program>),
    /// The accumulator is the position.
    Nth(Box<[Program]>),
    /// Runs a program in which the accumulator is an argument.
    With(ArgumentId, Box<Program>),
    Argument(ArgumentId),
    IfHolderHas(TagId, Jump),
    /// The accumulator is the action's operand, if it has one.
    Perform(ActionIndex),
    /// Runs a program of so many steps once for each target, as the only one.
    ForEach(u32, Box<Program>),
    Control(Control, Jump),
    Stop,
}

/// What steps ask of their host, beside actions. Each is a test; those that say no more give true.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Control {
    /// Whether an actor is there to be acted on.
    IsPresent(Who, ActionIndex),
    /// Makes the first target that is there the one to be acted on. Whether there is one.
    FirstTarget(ActionIndex),
    /// The same for the targets after it.
    NextTarget(ActionIndex),

    /// Starts a loop whose count is the accumulator. Whether it has a pass.
    Loop(Counter),
    /// Ends a pass of so many steps. Whether another follows.
    Again(Counter, u32),
    /// Keeps `index` in a slot.
    KeepIndex(Slot),
    /// Makes `index` read a slot's value.
    Index(Slot),
    Wait(Position),
    Fork(Position),
    /// The end of a branch.
    End(Position),
    /// Follows a step of a running ability, and lets the branches that it woke go first.
    Yield {
        keeps_scope: bool,
        then: Address,
    },
    /// Stops the steps of an ability that has ended.
    StopIfOver,
}
