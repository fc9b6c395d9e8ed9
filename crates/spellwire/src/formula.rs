//! Formulas as trees whose names have become ids. Analyses read these; the [`vm`](crate::vm) runs
//! what they compile to.

mod arithmetic;
mod channel;
mod curve;
mod function;
mod inspect;
mod slot;
pub(crate) mod tolerance;

use std::sync::Arc;

pub(crate) use arithmetic::{Binary, Unary, clamp, nth};
pub(crate) use channel::Channel;
pub(crate) use curve::{Curve, CurveShape};
pub(crate) use function::{Facts, Function, Situation};
pub(crate) use slot::{LANES, Slot, Slots};
pub(crate) use tolerance::truth;

use crate::{AbilityId, ArchetypeId, AttributeId, EffectId, Rules, TagId};

/// A node of a formula. The loader bounds the depth, so recursing over one is safe.
#[derive(Clone, Debug)]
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
    /// A built-in function that reads the world, or one of the game's.
    Call(Arc<Function>, Box<[Expr]>),
    /// A position from 1, and then the entries. Only the chosen one is evaluated.
    Nth(Box<[Expr]>),
    /// A named formula's argument that must not be evaluated twice, and the formula.
    With(ArgumentId, Box<[Expr; 2]>),
    Argument(ArgumentId),
    /// One of an ability's numbers, as its source's modifiers leave it.
    Modified(Quantity, Box<Expr>),
}

/// A number of one ability that lasting modifiers can change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quantity {
    pub ability: AbilityId,
    pub of: QuantityKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum QuantityKind {
    Cost,
    Cooldown,
    Cast,
    Range,
    /// One of its `values`, by the number of its name.
    Value(u32),
}

/// Tells apart the [`Expr::With`] nodes of one formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ArgumentId(pub u32);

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
    /// The holder's summoner.
    Owner,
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
    /// `param(Effect, Name)`, with the position of the parameter among the effect's.
    Param(EffectId, u32),
    /// `summons(Archetype)`.
    Summons(ArchetypeId),
    /// `walking`: 1 or 0.
    Walking,
    /// One axis, from 0 to 2, of the way that it faces.
    Facing(u8),
    /// Its radius.
    Radius,
    /// 1 if it is hidden from other teams, else 0.
    Hidden,
    /// 1 if it cannot be targeted, else 0.
    Untargetable,
    /// 1 if it is a wall to others, else 0.
    Solid,
}

/// The values of what is running that are read most, and so have instructions of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Local {
    Level,
    Amount,
    Previous,
    /// A flag (by its bit) of the context.
    Flag(u8),
}

impl Reading {
    /// Its function and arguments as a designer writes them: `stacks(Burn)`.
    pub(crate) fn words(self, rules: &Rules) -> String {
        let (function, name) = match self {
            Self::Current(attribute) => return rules.name(attribute).into(),
            Self::Param(effect, slot) => {
                let param = &rules.defs().effects[effect.index()].params[slot as usize];
                return format!("param({}, {})", rules.name(effect), param.name);
            }
            Self::Facing(axis) => return format!("facing.{}", ["x", "y", "z"][usize::from(axis)]),
            Self::Team => return "team".into(),
            Self::Walking => return "walking".into(),
            Self::Radius => return "radius".into(),
            Self::Hidden => return "hidden".into(),
            Self::Untargetable => return "untargetable".into(),
            Self::Solid => return "solid".into(),
            Self::Base(attribute) => ("base", rules.name(attribute)),
            Self::Has(tag) => ("has", rules.name(tag)),
            Self::Count(tag) => ("count", rules.name(tag)),
            Self::Stacks(effect) => ("stacks", rules.name(effect)),
            Self::Remaining(effect) => ("remaining", rules.name(effect)),
            Self::Active(ability) => ("active", rules.name(ability)),
            Self::Cooldown(ability) => ("cooldown", rules.name(ability)),
            Self::Charges(ability) => ("charges", rules.name(ability)),
            Self::Summons(archetype) => ("summons", rules.name(archetype)),
        };
        format!("{function}({name})")
    }
}
