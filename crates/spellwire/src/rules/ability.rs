//! The definition of an ability.

use std::collections::BTreeMap;

use crate::formula::{Slot, Slots};
use crate::lang::steps::Step;
use crate::lang::steps::{Verb, walk};
use crate::vm::{Captures, Formula};
use crate::{AttributeId, EffectId, TagId};

#[derive(Debug, Default)]
pub(crate) struct AbilityDef {
    pub name: String,
    pub tags: Vec<TagId>,
    pub grants: Vec<TagId>,
    pub effects: Vec<EffectId>,
    /// All must hold: its own, and that of `[all_abilities]`.
    pub activate_if: Vec<Formula>,
    /// Any one cancels: its own, and that of `[all_abilities]`.
    pub cancel_if: Vec<Formula>,
    /// The snapshots in `cancel_if`.
    pub captures: Captures,
    /// The `let` names of all its lists, and all its snapshots.
    pub slots: Slots,
    /// The slot of each `let` name, by which a save finds it again.
    pub lets: BTreeMap<String, Slot>,
    pub blocks: Vec<TagId>,
    pub cancels: Vec<TagId>,
    /// Sorted by attribute.
    pub cost: Vec<(AttributeId, Formula)>,
    pub cooldown: Option<CooldownDef>,
    pub global_cooldown: Option<Formula>,
    pub queue: Option<Formula>,
    pub trigger: Option<TagId>,
    pub passive: bool,
    pub retrigger: Retrigger,
    pub runs: Runs,
    pub consumable: bool,
    /// An activation goes on when its actor loses the ability.
    pub outlasts_grant: bool,
    pub steps: Vec<Step>,
    pub on_end: Vec<Step>,
    pub on_cancel: Vec<Step>,
    /// `[all_abilities] on_commit`, compiled in this ability's scope.
    pub on_commit: Vec<Step>,
    /// Whether `except` spares it from `[all_abilities]`.
    pub is_excepted: bool,
    /// Sorted by name.
    pub values: Vec<(String, Formula)>,
}

impl AbilityDef {
    pub fn is_barred_to_players(&self) -> bool {
        self.runs == Runs::ServerOnly || self.passive || self.trigger.is_some()
    }

    /// Each condition of starting, with the truth that it must have.
    pub fn entry_conditions(&self) -> impl Iterator<Item = (&Formula, bool)> {
        let wanted = self.activate_if.iter().map(|it| (it, true));
        wanted.chain(self.cancel_if.iter().map(|it| (it, false)))
    }

    /// Its live formulas: `cancel_if`, and each `wait_until`.
    pub fn conditions(&self) -> Vec<&Formula> {
        let mut conditions = Vec::from_iter(&self.cancel_if);
        walk(&self.steps, &mut |step, _| {
            if let Verb::Wait(wait) = &step.verb {
                conditions.extend(wait.until().map(|it| it.0));
            }
        });
        conditions
    }
}

#[derive(Debug)]
pub(crate) struct CooldownDef {
    pub time: Formula,
    /// Absent: 1.
    pub charges: Option<Formula>,
    /// Its position in `cooldown_groups`.
    pub group: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Retrigger {
    #[default]
    Reject,
    Restart,
    Parallel,
}

/// Where an ability runs, and who may ask for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Runs {
    /// On the player's client at once, and on the server.
    #[default]
    Predicted,
    /// A player may ask, and waits for the server.
    Server,
    /// No player may ask.
    ServerOnly,
    /// Plays cues, and changes nothing.
    Local,
}
