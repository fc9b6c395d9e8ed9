//! `[formulas]` and `[routines]`, which are compiled where they are used.

use std::collections::{BTreeMap, BTreeSet};

use crate::lang::functions::ROWS;
use crate::lang::names::{NamedFormula, Namespace, Routine};
use crate::lang::steps::STEPS_AND_TASKS;
use crate::lang::steps::routine::{gives_amount, routine_of};
use crate::lang::syntax::{self, Term, TermKind};
use crate::load::shape::reuse::{FORMULA, ROUTINE};
use crate::source::document::{KeyValue, Node, Value};
use crate::source::limits::{MAX_INHERITED, MAX_VARIABLES};
use crate::source::report::{Problem, too_many};
use crate::source::shape::{Kind, QUANTITY};
use crate::source::span::Span;
use crate::source::table::{Field, Section};

pub(super) fn formulas(written: &Section) -> Namespace<NamedFormula> {
    let define = |field: Field| {
        let table = field
            .node
            .is_table()
            .then(|| field.table(&FORMULA))
            .flatten();
        let mut args: Vec<(String, Span)> = Vec::new();
        for name in table.into_iter().flat_map(|it| it.words("args")) {
            if args.len() == MAX_VARIABLES {
                field
                    .report
                    .error(too_many(name.span, "arguments", MAX_VARIABLES));
                break;
            } else if args.iter().any(|(known, _)| known == name.text) {
                let message = format!("`{}` names two arguments", name.text);
                field
                    .report
                    .error(Problem::new(name.span, message).hint("rename one"));
            }
            args.push((name.text.into(), name.span));
        }
        let value = table.map_or(Some(field), |it| it.get("value"));
        NamedFormula {
            span: field.key.span,
            args,
            value: value.map_or_else(|| broken(field), Field::to_entry),
        }
    };
    Namespace::new(
        "formula",
        written.iter().map(|(name, field)| (*name, define(*field))),
    )
}

pub(super) fn routines(written: &Section) -> Namespace<Routine> {
    let givers = givers_of_amount(written);
    let define = |field: Field| {
        let table = field.table(&ROUTINE);
        let args = table.into_iter().flat_map(|it| it.sorted_entries("args"));
        let steps = table.and_then(|it| it.get("steps"));
        Routine {
            span: field.key.span,
            args: args.map(Field::to_entry).collect(),
            steps: steps.map_or_else(|| broken(field), Field::to_entry),
            gives_amount: givers.contains(field.key.text),
        }
    };
    Namespace::new(
        "routine",
        written.iter().map(|(name, field)| (*name, define(*field))),
    )
}

/// Stands for a key that has been reported as missing.
fn broken(field: Field) -> KeyValue {
    let node = Node {
        span: field.span(),
        value: Value::Broken,
    };
    Field {
        node: &node,
        ..field
    }
    .to_entry()
}

fn givers_of_amount<'a>(routines: &Section<'a>) -> BTreeSet<&'a str> {
    let (mut callers, mut found) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (&name, field) in routines {
        field.node.visit(&mut |step| {
            found.extend(gives_amount(step).then_some(name));
            if let Some(called) = routine_of(step) {
                callers.entry(called).or_default().push(name);
            }
        });
    }
    let mut givers = BTreeSet::new();
    while let Some(name) = found.pop() {
        givers.insert(name);
        found.extend(callers.remove(name).into_iter().flatten());
    }
    givers
}

/// Finds the parameters that effects use by way of named formulas and routines.
pub(super) struct ParamSearch<'a> {
    formulas: &'a Namespace<NamedFormula>,
    routines: &'a Namespace<Routine>,
    /// How much more it may look at. Rules that need more are too large to load anyway.
    work_left: usize,
}

impl<'a> ParamSearch<'a> {
    pub fn new(
        formulas: &'a Namespace<NamedFormula>,
        routines: &'a Namespace<Routine>,
        written: [&Section; 2],
    ) -> Self {
        let mut has_any = false;
        for field in written.into_iter().flat_map(Section::values) {
            field
                .node
                .visit(&mut |node| has_any |= node.as_str().is_some_and(|it| it.contains("param")));
        }
        Self {
            formulas,
            routines,
            work_left: if has_any { MAX_INHERITED } else { 0 },
        }
    }

    /// The texts of all the named formulas and routines that a value of this kind leads to.
    pub fn reached_from(&mut self, node: &'a Node, kind: Kind) -> Vec<&'a Node> {
        let (mut reached, mut seen, mut next) = (Vec::new(), BTreeSet::new(), vec![(node, kind)]);
        while let Some((node, kind)) = next.pop().filter(|_| self.work_left > 0) {
            let mut reach = |node: &'a Node, kind| {
                if seen.insert(node.span) {
                    reached.push(node);
                    next.push((node, kind));
                }
            };
            kind.visit(node, &mut |_, node| {
                self.work_left = self.work_left.saturating_sub(1);
                if let Some(at) = routine_of(node).and_then(|it| self.routines.position(it)) {
                    let routine = self.routines.facts(at);
                    reach(&routine.steps.node, STEPS_AND_TASKS);
                    routine.args.iter().for_each(|it| reach(&it.node, QUANTITY));
                } else if let Some(term) = node.as_str().and_then(|it| syntax::parse(it).ok()) {
                    for_each_value_name(&term, &mut |name| {
                        if let Some(at) = self.formulas.position(name) {
                            reach(&self.formulas.facts(at).value.node, QUANTITY);
                        }
                    });
                }
            });
        }
        reached
    }
}

/// Each name that stands for a value, with and without its prefix. `Burn` in `stacks(Burn)` does not.
fn for_each_value_name(term: &Term, see: &mut impl FnMut(&str)) {
    let mut see_path = |path: &[syntax::Segment]| {
        let parts = Vec::from_iter(path.iter().map(|it| it.text));
        see(&parts.join("."));
        if matches!(parts[0], "self" | "source" | "target" | "other" | "owner") {
            see(&parts[1..].join("."));
        }
    };
    match &term.kind {
        TermKind::Number(_) => {}
        TermKind::Name(path) => see_path(path),
        TermKind::Negate(inner) | TermKind::Not(inner) => for_each_value_name(inner, see),
        TermKind::Chain(first, links) => {
            let terms = [&**first]
                .into_iter()
                .chain(links.iter().map(|(_, term)| term));
            terms.for_each(|term| for_each_value_name(term, see));
        }
        TermKind::Call(path, arguments) => {
            see_path(path);
            let mut rows = ROWS
                .iter()
                .filter(|row| row.name == path[path.len() - 1].text);
            let usage = rows
                .find_map(|row| row.signature.as_ref())
                .map_or("", |it| it.0);
            // A row's usage spells with a capital what must be a name.
            let names = usage
                .split(", ")
                .take_while(|it| it.starts_with(char::is_uppercase));
            let values = arguments.iter().skip(names.count());
            values.for_each(|term| for_each_value_name(term, see));
        }
    }
}
