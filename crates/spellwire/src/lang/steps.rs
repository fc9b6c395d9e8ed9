//! Steps. Each verb is [declared](Declaration) once, in the file of its subject: its keys and
//! their help, its facts, how it is read, and the [`Parts`] that analyses look at.
//!
//! A verb of [`flow`] also says how it compiles. An [`Action`] is performed by the engine's file
//! of the same subject, whose `match` does not compile without it.

pub mod abilities;
mod choice;
mod declaration;
pub mod effects;
pub mod flow;
mod keys;
mod list;
pub mod motion;
pub mod place;
pub mod routine;
pub mod summons;
pub mod sweep;
pub mod targeting;
pub mod tasks;
pub mod values;

use std::sync::Arc;

use self::declaration::{Declaration, Keyword, VerbFacts, Written, verbs};
pub(crate) use self::declaration::{Parts, Writes};
pub(crate) use self::keys::{OPERATIONS, STEPS, STEPS_AND_TASKS, TEAMS, WITH};
use super::script::Script;
use crate::formula::{Slots, Who};
use crate::vm::Formula;

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub when: Option<Formula>,
    pub on: On,
    /// Who is the source of what the step makes, if not that of what runs it.
    pub by: Option<Who>,
    pub verb: Verb,
}

/// Whom a step acts on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum On {
    /// The verb takes no `on`.
    Nobody,
    #[default]
    Holder,
    Source,
    Targets,
    Other,
    Owner,
}

verbs! {
    /// What a step does.
    #[derive(Clone)]
    enum Verb {
        Action(Arc<Action>),
        Flow(Arc<flow::Flow>),
        Wait(Arc<tasks::Wait>),
    }
}

verbs! {
    /// A verb that does one thing, at once.
    enum Action {
        Value(values::ValueAction),
        Effect(effects::EffectAction),
        Ability(abilities::AbilityAction),
        Targeting(targeting::TargetingAction),
        Motion(motion::MotionAction),
        Summon(summons::SummonAction),
    }
}

/// A list of steps outside an ability, with `let` names of its own.
#[derive(Debug, Default)]
pub(crate) struct Steps {
    pub steps: Vec<Step>,
    pub script: Script,
    /// How many values it keeps while it runs.
    pub lets: Slots,
}

impl Steps {
    pub fn new(steps: Vec<Step>, mut lets: Slots) -> Self {
        Self {
            script: Script::of_list(&steps, &mut lets),
            steps,
            lets,
        }
    }
}

impl Step {
    pub fn parts(&self) -> Parts<'_> {
        self.verb.parts()
    }
}

impl Action {
    /// The formula whose value the action is given.
    pub fn operand(&self) -> Option<&Formula> {
        self.parts().operand
    }
}

/// Calls `see` with each step and its parts, nested steps too.
pub(crate) fn walk<'a>(steps: &'a [Step], see: &mut impl FnMut(&'a Step, &Parts<'a>)) {
    for step in steps {
        let parts = step.parts();
        see(step, &parts);
        parts.lists.iter().for_each(|list| walk(list, see));
    }
}
