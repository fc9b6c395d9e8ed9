//! The steps that name values and decide which steps run. Each compiles to instructions.

use super::choice::{If, Pick};
use super::declaration::keywords;
use super::keys::{BODY, STEPS_AND_TASKS, WHEN};
use super::routine::Do;
use super::{Declaration, Keyword, Parts, Step, Verb, VerbFacts, Writes, Written, verbs};
use crate::formula::Slot;
use crate::lang::scope::Allowed;
use crate::lang::script::ScriptCompiler;
use crate::source::shape::{Kind, required};
use crate::vm::{Formula, Request};

verbs! {
    enum Flow {
        Let(Let),
        Stop(Stop),
        Each(Each),
        Repeat(Repeat),
        Fork(Fork),
        If(If),
        Pick(Pick),
        Do(Do),
    }
}

impl Flow {
    pub fn compile(&self, script: &mut ScriptCompiler) {
        match self {
            Self::Let(it) => script.define(it.slot, &it.value),
            Self::Stop(_) => script.code.ask(Request::Stop),
            Self::Each(it) => script.for_each(cost(&it.steps), |script| script.list(&it.steps)),
            Self::Repeat(it) => script.repeat(it.count.as_ref(), &it.steps),
            Self::Fork(it) => script.fork(it.is_race, &it.branches),
            Self::If(it) => it.compile(script),
            Self::Pick(it) => it.compile(script),
            Self::Do(it) => script.list(&it.steps),
        }
    }
}

/// How many steps one run of a list is charged for. Loops and branches are charged as they run.
pub(crate) fn cost(steps: &[Step]) -> u32 {
    let of_step = |step: &Step| match &step.verb {
        Verb::Flow(flow) if matches!(**flow, Flow::If(_) | Flow::Pick(_) | Flow::Do(_)) => {
            1 + step.parts().lists.into_iter().map(cost).max().unwrap_or(0)
        }
        Verb::Flow(_) | Verb::Action(_) | Verb::Wait(_) => 1,
    };
    steps.iter().map(of_step).sum()
}

#[derive(Debug)]
pub(crate) struct Let {
    pub slot: Slot,
    pub value: Formula,
}

impl Declaration for Let {
    keywords! {
        NONE: [
            required("let", Kind::Text, "Names a value for the rest of the list."),
            required("value", Kind::Formula, "The value."),
            WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (value, name, loader) = (step.optional("value"), step.name()?, step.scope.loader);
        loader.check_not_reserved(name, "a `let`");
        if loader.names.attributes.position(name.text).is_some() {
            let message = format!("`{}` is an attribute, so it cannot name a `let`", name.text);
            loader.error(
                name.span,
                message,
                "choose another name, or change it with `modify`",
            );
        }
        Some(Self {
            slot: step.scope.let_slot(name.text)?,
            value: value?,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            stores: vec![&self.value.expr],
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Stop;

impl Declaration for Stop {
    keywords! {
        NONE: [required("stop", Kind::True, "Ends the list, or the ability, normally."), WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        if step.verb.is_true() {
            Some(Self)
        } else {
            step.verb.expected("`true`, with `when` for a condition")
        }
    }
}

#[derive(Debug)]
pub(crate) struct Each {
    steps: Vec<Step>,
}

impl Declaration for Each {
    keywords! {
        NONE: [required("each", Kind::Choice(&["targets"]), "Runs steps with each target in turn as the only one."), BODY, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        step.table.choice("each", &[("targets", ())]);
        step.scope.slips.note_use_of_targets(step.verb.key.span);
        let inside = (step.allowed | Allowed::AIMED | Allowed::INDEX) - Allowed::WAITS;
        Some(Self {
            steps: step.scope.list(step.table.get("steps"), inside),
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            lists: vec![&self.steps],
            writes: Writes::TARGETS,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Repeat {
    /// Absent for `"forever"`.
    count: Option<Formula>,
    steps: Vec<Step>,
}

impl Declaration for Repeat {
    keywords! {
        TASK: [required("repeat", Kind::Formula, "Runs steps this many times, or \"forever\"."), BODY, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        Some(Self {
            count: (step.verb.node.as_str() != Some("forever")).then(|| step.formula()),
            steps: step
                .scope
                .list(step.table.get("steps"), step.allowed | Allowed::INDEX),
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            lists: vec![&self.steps],
            ..Parts::default()
        }
    }
}

/// `race` or `all`.
#[derive(Debug)]
pub(crate) struct Fork {
    is_race: bool,
    /// At least one.
    branches: Vec<Vec<Step>>,
}

impl Declaration for Fork {
    keywords! {
        WAITS: [required("race", Kind::List(&STEPS_AND_TASKS), "Runs these branches until the first one ends."), WHEN];
        WAITS: [required("all", Kind::List(&STEPS_AND_TASKS), "Runs these branches until all have ended."), WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let allowed = step.allowed;
        let branches = step.scope.each(Some(step.verb), |scope, branch| {
            Some(scope.list(Some(branch), allowed))
        });
        if branches.is_empty() {
            return step
                .verb
                .expected("at least one branch, as in `[[{ wait = \"1s\" }]]`");
        }
        Some(Self {
            is_race: step.is("race"),
            branches,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            lists: self.branches.iter().map(Vec::as_slice).collect(),
            ..Parts::default()
        }
    }
}
