//! The steps that run one of several lists.

use super::declaration::keywords;
use super::keys::{STEPS_AND_TASKS, WHEN};
use super::{Declaration, Keyword, Parts, Step, VerbFacts, Written};
use crate::formula::{Binary, Expr, Slot};
use crate::lang::scope::Scope;
use crate::lang::script::ScriptCompiler;
use crate::source::shape::{Kind, QUANTITY, Shape, key, required, shape};
use crate::vm::Formula;

/// Comparisons take a number that is nearer to 1 for 1 itself, which no roll may be.
const HIGHEST_ROLL: f64 = 1.0 - 1e-8;

#[derive(Debug)]
pub(crate) struct If {
    pub condition: Formula,
    pub then: Vec<Step>,
    pub otherwise: Vec<Step>,
}

impl Declaration for If {
    keywords! {
        NONE: [
            required("if", Kind::Formula, "Runs `then` if this holds, and otherwise `else`. It is evaluated once."),
            required("then", STEPS_AND_TASKS, "The steps to run if it holds."),
            key("else", STEPS_AND_TASKS, "The steps to run if it does not."),
            WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        Some(Self {
            condition: step.formula(),
            then: step.scope.list(step.table.get("then"), step.allowed),
            otherwise: step.scope.list(step.table.get("else"), step.allowed),
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            lists: vec![&self.then, &self.otherwise],
            ..Parts::default()
        }
    }
}

impl If {
    pub fn compile(&self, script: &mut ScriptCompiler) {
        let then = (Some(&self.condition), &self.then[..]);
        let otherwise = Some((None, &self.otherwise[..])).filter(|(_, steps)| !steps.is_empty());
        script.first_of([then].into_iter().chain(otherwise));
    }
}

#[rustfmt::skip]
static OUTCOME: Shape = shape("outcome", &[&[
    key("weight", QUANTITY, "Its share of the rolls. With 0 or less it never comes up. Default: 1."),
    key("steps", STEPS_AND_TASKS, "What happens. Default: nothing."),
]]);

#[derive(Debug)]
pub(crate) struct Pick {
    /// The weights that are not constant, their sums, and the roll.
    kept: Vec<(Slot, Formula)>,
    /// The first whose condition holds comes up.
    outcomes: Vec<(Formula, Vec<Step>)>,
}

impl Declaration for Pick {
    keywords! {
        NONE: [required("pick", Kind::List(&Kind::Table(&OUTCOME)), "Rolls once, and runs the steps of one outcome."), WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        if step.verb.items().len() == 0 {
            return step
                .verb
                .expected("at least one outcome, as in `[{ weight = 3, steps = […] }]`");
        }
        let allowed = step.allowed;
        let outcomes = step.scope.each(Some(step.verb), |scope, outcome| {
            let table = outcome.table(&OUTCOME)?;
            let weight = match table.get("weight") {
                Some(weight) => scope.quantity(weight, allowed),
                None => derived(Expr::Number(1.0)),
            };
            Some((weight, scope.list(table.get("steps"), allowed)))
        });
        Some(Self::new(outcomes, step.scope))
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            lists: self.outcomes.iter().map(|(_, steps)| &steps[..]).collect(),
            stores: self.kept.iter().map(|(_, value)| &value.expr).collect(),
            ..Parts::default()
        }
    }
}

impl Pick {
    /// The outcome is the first whose weight, with those before it, is a greater share than the
    /// roll. One without weight has no greater share than the last had.
    fn new(weighted: Vec<(Formula, Vec<Step>)>, scope: &mut Scope) -> Self {
        let mut kept = Vec::new();
        let mut keep = |value: Formula| match value.constant() {
            Some(number) if number.is_finite() => Expr::Number(number),
            _ => {
                let slot = scope.fresh_let("pick", "");
                kept.push((slot, value));
                Expr::Let(slot)
            }
        };
        let join = |operator, a, b| Expr::Binary(operator, Box::new([a, b]));
        let (mut total, mut summed) = (Expr::Number(0.0), Vec::new());
        for (weight, steps) in weighted {
            let weight = join(Binary::Max, keep(weight), Expr::Number(0.0));
            total = keep(derived(join(Binary::Add, total, weight)));
            summed.push((total.clone(), steps));
        }
        let total = join(Binary::Max, total, Expr::Number(f64::MIN_POSITIVE));
        let roll = keep(derived(Expr::Random(Box::new(
            [0.0, HIGHEST_ROLL].map(Expr::Number),
        ))));
        let outcomes = summed.into_iter().map(|(sum, steps)| {
            let share = join(Binary::Divide, sum, total.clone());
            (derived(join(Binary::Less, roll.clone(), share)), steps)
        });
        Self {
            kept,
            outcomes: outcomes.collect(),
        }
    }

    pub fn compile(&self, script: &mut ScriptCompiler) {
        self.kept
            .iter()
            .for_each(|(slot, value)| script.keep(*slot, value));
        script.first_of(
            self.outcomes
                .iter()
                .map(|(condition, steps)| (Some(condition), &steps[..])),
        );
    }
}

fn derived(expr: Expr) -> Formula {
    Formula::new(expr, "the sum of the weights", "pick")
}
