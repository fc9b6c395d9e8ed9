//! What the two orders of attributes share: finding what a formula reads, and showing a cycle.

use crate::formula::Expr;
use crate::lang::loader::Loader;
use crate::rules::Definitions;
use crate::source::report::Problem;
use crate::vm::Formula;
use crate::{AttributeId, Reading};

/// How many links of a cycle are shown with their lines, and how many are named.
const LINKS_SHOWN: usize = 6;
const LINKS_NAMED: usize = 24;

/// Why one thing needs another: a formula reads it, or the rules' structure says so.
pub(super) type Reason<'a> = Option<&'a Formula>;

pub(super) fn for_each_reading(expr: &Expr, mut see: impl FnMut(Reading)) {
    expr.visit(&mut |expr| {
        if let Expr::Read(_, reading) = expr {
            see(*reading);
        }
    });
}

pub(super) fn sorted_by<Key: Ord>(
    defs: &Definitions,
    key: impl Fn(usize) -> Key,
) -> Vec<AttributeId> {
    let mut order: Vec<_> = (0..defs.attributes.len())
        .map(AttributeId::from_index)
        .collect();
    order.sort_by_key(|attribute| key(attribute.index()));
    order
}

pub(super) fn report_cycle(
    loader: &Loader,
    cycle: &[(usize, Reason)],
    name: impl Fn(usize) -> Option<String>,
    what: &str,
    hint: &str,
) {
    let mut names: Vec<_> = cycle.iter().filter_map(|&(node, _)| name(node)).collect();
    names.dedup();
    names.pop_if(|last| Some(&*last) == name(cycle[0].0).as_ref());
    let first = name(cycle[0].0).unwrap_or_default();
    if names.len() > LINKS_NAMED {
        let rest = format!("{} more", names.split_off(LINKS_NAMED).len());
        names.push(rest);
    }
    names.push(first.clone());
    if names.len() == 1 {
        names.push(first.clone());
    }
    let mut spans = cycle
        .iter()
        .filter_map(|&(_, reason)| Some(loader.span_of(reason?)));
    let span = spans.next().expect("only a formula can close a cycle");
    let problem = Problem::new(
        span,
        format!("`{first}` {what}, in the cycle {}", names.join(" → ")),
    );
    let problem = spans.take(LINKS_SHOWN).fold(problem, |problem, span| {
        problem.related(span, "part of the cycle")
    });
    loader.report.error(problem.hint(hint));
}
