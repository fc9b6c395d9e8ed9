//! Compiled formulas: trees whose names have become ids.

mod arithmetic;
mod capture;
mod compile;
mod evaluate;
mod gate;
mod inspect;
mod program;
pub(crate) mod tolerance;

use std::sync::Arc;

pub(crate) use arithmetic::{Binary, Unary, clamp};
pub(crate) use capture::{Capture, Captures, Slot, Slots};
pub(crate) use compile::Compiler;
pub(crate) use evaluate::Inputs;
pub(crate) use gate::Gate;
pub(crate) use program::{Bank, Jump, KEPT, Op, Program, StepIndex};
pub(crate) use tolerance::truth;

use crate::{AbilityId, AttributeId, EffectId, FieldId, PhaseId, TagId};

/// A quantity, a time in seconds or a condition, with where the designer wrote it.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub expr: Expr,
    pub program: Program,
    pub gate: Option<Box<Gate>>,
    pub text: Arc<str>,
    /// The key's path, such as `effects.Burn.duration`.
    pub place: Arc<str>,
}

impl Formula {
    /// Folds the constants in `expr`.
    pub fn new(mut expr: Expr, text: impl Into<Arc<str>>, place: impl Into<Arc<str>>) -> Self {
        expr.fold();
        let mut compiler = Compiler::default();
        compiler.value(&expr);
        Self {
            program: compiler.finish(),
            gate: Gate::of(&expr).map(Box::new),
            expr,
            text: text.into(),
            place: place.into(),
        }
    }

    pub fn constant(&self) -> Option<f64> {
        match self.expr {
            Expr::Number(value) => Some(value),
            _ => None,
        }
    }
}

/// A node of a formula. The loader bounds the depth, so recursing over one is safe.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Number(f64),
    Read(Who, Reading),
    /// `stacks(E, who)` or `remaining(E, who)`: only what `by` applied.
    ReadFrom {
        who: Who,
        reading: Reading,
        by: Who,
    },
    Local(Local),
    /// A value kept by the effect instance, activation or actor: a parameter or a snapshot.
    Var(Slot),
    Let(Slot),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Clamp(Box<[Expr; 3]>),
    /// The curve's position in the definitions, and where to read it.
    Curve(usize, Box<Expr>),
    Chance(Box<Expr>),
    Random(Box<[Expr; 2]>),
    /// How many actors the condition holds for, each as the holder.
    Actors(Box<Expr>),
    /// A registered function, by its position in the extensions.
    Call(usize, Box<[Expr]>),
}

/// Whose state a name reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Who {
    /// Bare and `self.` names; also `source.` in an ability, and `target.` in an effect outside
    /// a `where`.
    Holder,
    Source,
    /// The target that a step is acting on or testing, else the first, else (outside an
    /// ability) the holder.
    Target,
    Other,
    /// An actor that a query was given by name.
    Named(u32),
}

/// One number about one actor: what a formula can ask of a [`View`](crate::View).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reading {
    /// An attribute's current value.
    Current(AttributeId),
    /// `base(Attribute)`.
    Base(AttributeId),
    /// `has(Tag)`: 1 or 0.
    Has(TagId),
    /// `count(Tag)`.
    Count(TagId),
    /// `stacks(Effect)`.
    Stacks(EffectId),
    /// `remaining(Effect)`, in seconds.
    Remaining(EffectId),
    /// `active(Ability)`: 1 or 0.
    Active(AbilityId),
    /// `cooldown(Ability)`, in seconds.
    Cooldown(AbilityId),
    /// `charges(Ability)`.
    Charges(AbilityId),
    /// `team`.
    Team,
}

/// A name whose value comes from what is running, not from an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Local {
    Level,
    Stacks,
    Amount,
    Previous,
    Waited,
    Targets,
    Index,
    Distance,
    /// A flag (by its bit) of the context.
    Flag(u8),
    /// A number of the context; for a vector or a tag, whether it is set.
    Field(FieldId),
    /// One axis of a vector of the context: `context.Push.x`.
    Axis(FieldId, u8),
    /// Whether a tag of the context is this one or below it: `context.Kind.has(Tag)`.
    FieldHas(FieldId, TagId),
    EffectHas(TagId),
    EventHas(TagId),
    Phase(PhaseId),
}
