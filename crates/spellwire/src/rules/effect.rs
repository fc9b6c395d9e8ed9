//! The definition of an effect.

use serde::{Deserialize, Serialize};

use crate::formula::{QuantityKind, Slots};
use crate::lang::loader::Abilities;
use crate::lang::steps::Steps;
use crate::lang::steps::targeting::Side;
use crate::space::BodyChange;
use crate::vm::{Captures, Formula};
use crate::{AbilityId, AttributeId, EffectId, TagId};

#[derive(Debug, Default)]
pub(crate) struct EffectDef {
    pub name: String,
    pub lifetime: Lifetime,
    pub period: Option<Formula>,
    pub execute_on_apply: bool,
    pub modifiers: Vec<Modifier>,
    pub ability_modifiers: Vec<AbilityModifier>,
    /// Those that `params` gives and those that a formula reads. Parameter `i` has slot `i`.
    pub params: Vec<Param>,
    /// The parameters, then the snapshots.
    pub slots: Slots,
    pub captures: Captures,
    pub tags: Vec<TagId>,
    pub grants: Vec<TagId>,
    pub abilities: Vec<AbilityId>,
    /// Whether `abilities` has `"context.ability"`.
    pub grants_context_ability: bool,
    pub apply_if: Option<Formula>,
    pub active_if: Option<Formula>,
    pub on_resume: PeriodPolicy,
    pub strongest: Option<Strongest>,
    pub remove_if: Option<Formula>,
    pub immune_to: Vec<TagId>,
    pub removes: Vec<TagId>,
    pub cue: Option<TagId>,
    pub on_apply: Steps,
    pub on_execute: Steps,
    pub on_expire: Steps,
    pub on_remove: Steps,
    pub on_end: Steps,
    pub on_limit: Steps,
    pub on_overflow: Steps,
    pub handlers: Vec<Handler>,
    pub aura: Option<Aura>,
    /// What it replaces of its target's body.
    pub body: Option<BodyChange>,
    pub stacking: Option<Stacking>,
}

impl EffectDef {
    pub fn grants_abilities(&self) -> bool {
        !self.abilities.is_empty() || self.grants_context_ability
    }
}

#[derive(Debug, Default)]
pub(crate) enum Lifetime {
    #[default]
    Instant,
    Timed(Formula),
    Infinite,
}

#[derive(Debug)]
pub(crate) struct Param {
    pub name: String,
    /// Evaluated as the effect arrives, before its snapshots.
    pub default: Option<Formula>,
}

#[derive(Debug)]
pub(crate) struct Modifier {
    pub attribute: AttributeId,
    pub operation: Operation,
    pub value: Formula,
    pub when: Option<Formula>,
    pub channel: i32,
    pub priority: i32,
}

/// A lasting modifier of a number of its holder's abilities.
#[derive(Debug)]
pub(crate) struct AbilityModifier {
    pub abilities: Abilities,
    pub of: QuantityKind,
    pub operation: Operation,
    pub value: Formula,
    pub when: Option<Formula>,
    pub channel: i32,
    pub priority: i32,
}

/// How a modifier changes a value.
///
/// Within a channel the result is
/// `(input + Σ add) × (1 + Σ increase) ÷ (1 + Σ (divide − 1)) × Π multiply + Σ add_final`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Operation {
    /// Adds before any scaling.
    Add,
    /// Scales by a fraction that sums with others: two of 0.1 give 1.2 times.
    Increase,
    /// Divides. Divisors sum as increases do.
    Divide,
    /// Scales by a factor that compounds with others.
    Multiply,
    /// Adds after all scaling.
    AddFinal,
    /// Replaces the result.
    Override,
}

impl Operation {
    pub(crate) const ALL: [Self; 6] = [
        Self::Add,
        Self::Increase,
        Self::Divide,
        Self::Multiply,
        Self::AddFinal,
        Self::Override,
    ];

    /// Its key in a ruleset.
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Increase => "increase",
            Self::Divide => "divide",
            Self::Multiply => "multiply",
            Self::AddFinal => "add_final",
            Self::Override => "override",
        }
    }
}

/// What becomes of a running period on a new stack, or on resuming.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PeriodPolicy {
    #[default]
    Keep,
    Reset,
    Execute,
}

#[derive(Debug)]
pub(crate) struct Strongest {
    /// Equal for effects whose `group` is the same.
    pub group: u32,
    pub value: Formula,
}

/// An entry of `on_event`. `when` runs in the scope of `steps`.
#[derive(Debug)]
pub(crate) struct Handler {
    pub event: TagId,
    pub when: Option<Formula>,
    pub priority: i32,
    pub cooldown: Option<Formula>,
    pub steps: Steps,
}

#[derive(Debug)]
pub(crate) struct Aura {
    pub effect: EffectId,
    pub radius: Formula,
    pub team: Side,
    pub filter: Option<Formula>,
}

#[derive(Debug)]
pub(crate) struct Stacking {
    pub by_source: bool,
    /// At least 1.
    pub limit: Option<Formula>,
    pub duration: DurationPolicy,
    pub carry: Option<Formula>,
    pub period: PeriodPolicy,
    pub expiry: Expiry,
    pub overflow: Overflow,
    pub scale: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DurationPolicy {
    #[default]
    Refresh,
    Keep,
    Extend,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Expiry {
    #[default]
    Clear,
    RemoveOne,
    Refresh,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Overflow {
    #[default]
    Refresh,
    Deny,
    Clear,
}
