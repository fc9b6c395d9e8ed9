//! The definition of a step.

use std::sync::Arc;

use super::{Operation, script};
use crate::formula::{Captures, Formula, Program, Slot, Slots};
use crate::{AbilityId, AttributeId, EffectId, FieldId, TagId};

/// A list of steps that does not wait.
#[derive(Clone, Debug, Default)]
pub(crate) struct Steps {
    pub steps: Vec<Step>,
    /// Its `let` names, nested lists' too. An ability's lists use the ability's slots instead.
    pub lets: Slots,
    pub program: Program,
}

impl Steps {
    pub fn new(steps: Vec<Step>, lets: Slots) -> Self {
        Self {
            program: script::compile(&steps),
            steps,
            lets,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub when: Option<Formula>,
    pub on: On,
    /// `by = "self"`: the holder is the source of what the step makes.
    pub by_self: bool,
    pub verb: Verb,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum On {
    #[default]
    Holder,
    Source,
    Targets,
    Other,
}

#[derive(Clone, Debug)]
pub(crate) enum Verb {
    Let(Slot, Formula),
    Set(Place, Formula),
    /// `set = "context.X"` for a vector (`value = [x, y, z]`).
    SetVector(FieldId, Box<[Formula; 3]>),
    /// `set = "context.X"` for a tag (`value` is the tag's name).
    SetTag(FieldId, TagId),
    Modify(AttributeId, Operation, Formula),
    Apply(Box<Making>),
    Remove {
        effect: EffectId,
        stacks: Option<Formula>,
        from: Option<On>,
    },
    /// `remove = true`.
    RemoveThis {
        stacks: Option<Formula>,
    },
    Dispel {
        tag: TagId,
        limit: Option<Formula>,
    },
    Send {
        event: TagId,
        value: Option<Formula>,
    },
    Cue {
        cue: TagId,
        value: Option<Formula>,
    },
    Activate(AbilityId),
    Interrupt(TagId),
    /// `groups` are positions in `cooldown_groups`, sorted, each once.
    ModifyCooldown {
        groups: Vec<u32>,
        operation: Operation,
        value: Formula,
    },
    Area(Box<Area>),
    Each(Vec<Step>),
    Emit(Box<Emit>),
    /// A registered step, by its position in the extensions.
    Call(usize),
    Stop,
    /// In any of an ability's lists.
    Commit(Halves),
    /// `count` is absent for `"forever"`. In any of an ability's lists.
    Repeat {
        count: Option<Formula>,
        steps: Vec<Step>,
    },
    /// Only in an ability's `steps`, and not inside an `each`.
    Wait(Box<Wait>),
    /// `race` or `all`, with at least one branch. Only where `Wait` may stand.
    Fork {
        race: bool,
        branches: Vec<Vec<Step>>,
    },
}

impl Verb {
    /// The one value that it works with, which is evaluated before it does anything.
    #[inline]
    pub fn operand(&self) -> Option<&Formula> {
        match self {
            Self::Let(_, value)
            | Self::Set(_, value)
            | Self::Modify(_, _, value)
            | Self::ModifyCooldown { value, .. } => Some(value),
            Self::Send { value, .. } | Self::Cue { value, .. } => value.as_ref(),
            _ => None,
        }
    }
}

/// What a `set` step changes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Amount,
    Param(Slot),
    Flag(u8),
    Number(FieldId),
}

/// The effect that an `apply` or `emit` step makes.
#[derive(Clone, Debug)]
pub(crate) struct Making {
    pub effect: EffectId,
    /// Slots are the made effect's; formulas are in the step's scope.
    pub with: Vec<(Slot, Formula)>,
    pub level: Option<Formula>,
    pub stacks: Option<Formula>,
}

#[derive(Clone, Debug)]
pub(crate) struct Emit {
    pub kind: Arc<str>,
    pub making: Making,
    pub speed: Option<Formula>,
}

#[derive(Clone, Debug)]
pub(crate) struct Area {
    pub radius: Formula,
    pub around: Around,
    pub team: Side,
    pub filter: Option<Formula>,
    pub distinct: bool,
    pub limit: Option<Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Around {
    Holder,
    Point,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Enemy,
    Ally,
    Any,
}

/// Which halves of an ability's price a commit pays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Halves {
    pub cost: bool,
    pub cooldown: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Wait {
    pub awaited: Awaited,
    /// The loader fills in the 10 s of a `target` step.
    pub timeout: Option<Formula>,
    pub on_timeout: OnTimeout,
}

#[derive(Clone, Debug)]
pub(crate) enum Awaited {
    Time(Formula),
    Cast(Formula),
    Target(TargetStep),
    Event(TagId),
    /// The condition, and its snapshots (in the ability's slots).
    Until(Formula, Captures),
    Press {
        buffer: Option<Formula>,
    },
    Release,
}

#[derive(Clone, Debug)]
pub(crate) struct TargetStep {
    /// `"point"` instead of `"actor"`.
    pub point: bool,
    /// How many of the data's actors it takes. Absent: 1.
    pub limit: Option<Formula>,
    /// An earlier step of the other kind has picked the point, or the actors, so those stay.
    pub keeps_other_pick: bool,
    pub range: Option<Formula>,
    pub team: Side,
    pub filter: Option<Formula>,
    /// `check = "name"`: a registered target check, by its position in the extensions.
    pub check: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum OnTimeout {
    #[default]
    Cancel,
    Stop,
    Continue,
}
