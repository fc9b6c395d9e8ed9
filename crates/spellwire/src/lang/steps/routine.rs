//! The step that runs a routine, whose steps are compiled in its place.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::declaration::keywords;
use super::flow::{Flow, Let};
use super::keys::WHEN;
use super::{Declaration, Keyword, On, Parts, Step, Verb, VerbFacts, Written};
use crate::formula::{Expr, Facts, Local, Slot};
use crate::lang::loader::footprint::count_nodes;
use crate::lang::names::Routine;
use crate::lang::scope::{Allowed, Binding, Meaning, NODES_COPIED, Scope};
use crate::source::document::Node;
use crate::source::limits::MAX_VARIABLES;
use crate::source::report::too_many;
use crate::source::shape::{Kind, QUANTITIES_BY_NAME, key, required};
use crate::source::span::Span;
use crate::source::table::Field;
use crate::vm::Formula;

#[derive(Debug)]
pub(crate) struct Do {
    /// The `let` steps that give the routine its arguments, and then its own.
    pub steps: Vec<Step>,
}

impl Declaration for Do {
    keywords! {
        NONE: [
            required("do", Kind::Text, "Runs this routine's steps, as if they were written here."),
            key("with", QUANTITIES_BY_NAME, "Values for the routine's arguments."),
            WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (name, loader) = (step.name()?, step.scope.loader);
        let routines = &loader.names.routines;
        let routine = routines.entry(routines.find(name, loader.report)?);
        let mut given = BTreeMap::new();
        for field in step.table.entries("with") {
            let known = || routine.1.args.iter().map(|it| &*it.key);
            if !known().any(|it| it == field.key.text) {
                let kind = format!("`{}` argument", name.text);
                loader
                    .report
                    .unknown::<()>(field.key.span, &kind, field.key.text, known());
            }
            given.insert(field.key.text, field);
        }
        let steps = step
            .scope
            .use_routine(routine, name.span, &given, step.allowed)?;
        Some(Self { steps })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            lists: vec![&self.steps],
            ..Parts::default()
        }
    }
}

impl<'a> Scope<'a> {
    pub(crate) fn use_routine(
        &mut self,
        (name, routine): (&'a str, &'a Routine),
        used_at: Span,
        given: &BTreeMap<&str, Field>,
        allowed: Allowed,
    ) -> Option<Vec<Step>> {
        let report = self.loader.report;
        let mut lets = let_names(&routine.steps.node);
        if lets.len() + routine.args.len() > MAX_VARIABLES {
            return report.fail(too_many(
                routine.span,
                "arguments and `let` names",
                MAX_VARIABLES,
            ));
        }
        let (mut steps, mut bindings) = (Vec::new(), Vec::new());
        for argument in &routine.args {
            let value = match given.get(&*argument.key) {
                Some(field) => self.inside(".with", |scope| scope.quantity(*field, allowed)),
                None => self.default_of(
                    (name, routine),
                    used_at,
                    Field::of(argument, report),
                    allowed,
                )?,
            };
            let is_set_again = lets.remove(&*argument.key).is_some();
            let meaning = if is_steady(&value) && !is_set_again {
                Meaning::Steady(value.expr)
            } else {
                let slot = self.fresh_let(name, &argument.key);
                steps.push(define(slot, value));
                Meaning::Let(slot)
            };
            bindings.push(Binding {
                name: &argument.key,
                definition: argument.key_span,
                meaning,
            });
        }
        for (own, definition) in lets {
            let slot = self.fresh_let(name, own);
            // Each pass of a loop starts the routine afresh.
            if allowed.contains(Allowed::INDEX) {
                steps.push(define(slot, Formula::new(Expr::Number(0.0), "0", "")));
            }
            bindings.push(Binding {
                name: own,
                definition,
                meaning: Meaning::Let(slot),
            });
        }
        let (own_steps, _) = self.expand((name, routine.span), used_at, bindings, |scope| {
            let list = Field::of(&routine.steps, report);
            scope.inside(format_args!(".{name}"), |scope| {
                scope.list(Some(list), allowed)
            })
        })?;
        steps.extend(own_steps);
        Some(steps)
    }

    fn default_of(
        &mut self,
        (name, routine): (&'a str, &Routine),
        used_at: Span,
        default: Field,
        allowed: Allowed,
    ) -> Option<Formula> {
        let compile = |scope: &mut Self| {
            scope.inside(format_args!(".{name}.args"), |scope| {
                scope.quantity(default, allowed)
            })
        };
        Some(
            self.expand((name, routine.span), used_at, Vec::new(), compile)?
                .0,
        )
    }
}

/// Whether it is small and reads nothing but `level`, which no step changes.
fn is_steady(value: &Formula) -> bool {
    let may_change = |node: &Expr| {
        matches!(
            node,
            Expr::Var(_) | Expr::Let(_) | Expr::Call(..) | Expr::Actors(_)
        ) || matches!(node, Expr::Local(local) if *local != Local::Level)
            || node.as_number().is_some_and(|it| !it.is_finite())
    };
    Facts::SCOPE.contains(value.facts)
        && !value.expr.any(&may_change)
        && count_nodes(&value.expr) <= NODES_COPIED
}

/// The names that the `let` steps under a node set.
pub(crate) fn let_names(list: &Node) -> BTreeMap<&str, Span> {
    let mut names = BTreeMap::new();
    list.visit(&mut |step| {
        if let Some(name) = step.entry("let").and_then(|it| it.node.as_str()) {
            names.entry(name).or_insert(step.span);
        }
    });
    names
}

/// Whether a step gives `amount` a value itself, or lends it to something that may.
pub(crate) fn gives_amount(step: &Node) -> bool {
    step.entry("set")
        .is_some_and(|set| set.node.as_str() == Some("amount"))
        || step.entry("send").is_some() && step.entry("value").is_none()
        || step.entry("call").is_some()
}

/// The routine that a step runs.
pub(crate) fn routine_of(step: &Node) -> Option<&str> {
    step.entry("do")?.node.as_str()
}

fn define(slot: Slot, value: Formula) -> Step {
    Step {
        when: None,
        on: On::Nobody,
        by: None,
        verb: Verb::Flow(Arc::new(Flow::Let(Let { slot, value }))),
    }
}
