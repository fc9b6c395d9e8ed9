//! What a world needs to know about each ability.

use std::sync::Arc;

use super::{Reach, Secrecy};
use crate::formula::Facts;
use crate::lang::script::Script;
use crate::lang::steps::abilities::Halves;
use crate::lang::steps::flow::Flow;
use crate::lang::steps::tasks::{Awaited, TargetStep, Wait};
use crate::lang::steps::{Step, Verb, walk};
use crate::rules::AbilityDef;
use crate::vm::{Captures, Formula};

pub(crate) struct AbilityPlan {
    pub script: Script,
    pub on_cancel: Script,
    pub on_end: Script,
    /// Whether either of those has steps.
    pub has_endings: bool,
    pub on_commit: Script,
    first_target: Option<Arc<Wait>>,
    /// Present if nothing but `let` steps comes before its first `target` step.
    pub opening: Option<Opening>,
    /// How many values an activation keeps.
    pub vars: usize,
    /// The halves that some `commit` step names. The others are paid on activation.
    pub deferred: Halves,
    /// Whether one `wait` or `cast` can follow another.
    pub waits_in_series: bool,
    /// Whether it waits for its key to come up.
    pub awaits_release: bool,
    /// Whether it needs to remember whom it has targeted.
    pub distinct: bool,
    /// Whether it needs to remember what its player was looking at.
    pub rewinds: bool,
    /// Whether it has a `cancel_if` or a `wait_until`.
    pub conditional: bool,
    /// Whether those read what its own steps change, such as a `let` name.
    pub introspective: bool,
    pub reach: Reach,
    pub secrecy: Secrecy,
}

/// What must run before an ability's first `target` step can check its data.
pub(crate) struct Opening {
    pub names: Script,
    /// The `target` step's.
    pub when: Option<Formula>,
}

impl AbilityPlan {
    pub(super) fn new(def: &AbilityDef) -> Self {
        let (mut deferred, mut distinct, mut first_target) = (Halves::default(), false, None);
        let mut rewinds = false;
        for list in def.lists() {
            walk(list, &mut |step, parts| {
                deferred.cost |= parts.pays.cost;
                deferred.cooldown |= parts.pays.cooldown;
                distinct |= parts.remembers_targets;
                rewinds |= parts.rewinds;
                if let Verb::Wait(wait) = &step.verb
                    && wait.target().is_some()
                {
                    first_target.get_or_insert_with(|| wait.clone());
                }
            });
        }
        let conditions = def.conditions();
        let introspective = conditions.iter().any(|it| it.facts.contains(Facts::SCOPE));
        let mut slots = def.slots;
        let script = Script::of_ability(&def.steps, &mut slots, introspective);
        let awaits_release = (script.waits()).any(|it| matches!(it.awaited, Awaited::Release));
        let timed = script
            .landmarks
            .iter()
            .filter(|it| it.wait().and_then(Wait::length).is_some());
        Self {
            waits_in_series: timed
                .map(|it| 1 + u32::from(it.index.is_some()))
                .sum::<u32>()
                > 1,
            awaits_release,
            script,
            on_cancel: Script::of_list(&def.on_cancel, &mut slots),
            on_end: Script::of_list(&def.on_end, &mut slots),
            on_commit: Script::of_list(&def.on_commit, &mut slots),
            has_endings: !def.on_cancel.is_empty() || !def.on_end.is_empty(),
            first_target,
            opening: Opening::of(def),
            vars: slots.count(),
            deferred,
            distinct,
            rewinds,
            conditional: !conditions.is_empty(),
            introspective,
            reach: Reach::of(conditions),
            secrecy: Secrecy::Public,
        }
    }

    /// The snapshots of `cancel_if`, and of each `wait_until`.
    pub fn captures<'a>(&'a self, def: &'a AbilityDef) -> impl Iterator<Item = &'a Captures> {
        let of_waits = self.script.waits().filter_map(|wait| Some(wait.until()?.1));
        [&def.captures].into_iter().chain(of_waits)
    }

    #[inline]
    pub fn first_target_step(&self) -> Option<&TargetStep> {
        self.first_target.as_ref()?.target()
    }
}

impl Opening {
    fn of(def: &AbilityDef) -> Option<Self> {
        // These steps run twice, so they must give the same both times.
        let is_steady = |formula: &Formula| !formula.facts.contains(Facts::ROLLS);
        let only_names = |step: &&Step| matches!(&step.verb, Verb::Flow(flow) if matches!(&**flow, Flow::Let(it) if step.when.iter().chain([&it.value]).all(is_steady)));
        let (names, rest) = def
            .steps
            .split_at(def.steps.iter().take_while(only_names).count());
        let step = rest
            .first()
            .filter(|step| step.when.iter().all(is_steady))?;
        matches!(&step.verb, Verb::Wait(wait) if wait.target().is_some()).then(|| Self {
            names: Script::of_list(names, &mut { def.slots }),
            when: step.when.clone(),
        })
    }
}
