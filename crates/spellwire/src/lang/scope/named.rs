//! The names that `[formulas]` and `[routines]` add to a formula.
//!
//! Each function here gives nothing if the name is none of these.

use super::reuse::Setting;
use super::{Allowed, Binding, Lowering, Meaning, Scope, WRONG};
use crate::formula::{ArgumentId, Expr, Facts, Local, Who};
use crate::lang::functions::ROWS;
use crate::lang::loader::footprint::count_nodes;
use crate::lang::names::NamedFormula;
use crate::lang::syntax::{Segment, Term};
use crate::source::limits::MAX_FORMULA_HEIGHT;
use crate::source::report::Problem;
use crate::source::span::{Span, Word};
use crate::source::table::Field;

/// An argument of up to this many nodes is cheaper to evaluate at each use than to keep.
pub(crate) const NODES_COPIED: usize = 16;

impl<'a> Lowering<'_, 'a> {
    pub(super) fn reused_name(&mut self, path: &[Segment], allowed: Allowed) -> Option<Expr> {
        if let [name] = path {
            let bindings = &self.scope.reuse.bindings;
            if let Some(at) = bindings.iter().rposition(|it| it.name == name.text) {
                return Some(self.bound(at, self.word(name), allowed).unwrap_or(WRONG));
            } else if self.scope.lets.contains_key(name.text) {
                return None;
            }
        }
        self.named_formula(path, &[], allowed).or_else(|| {
            let is_possible = self.scope.reuse.possible_names?.contains(path[0].text);
            is_possible.then_some(WRONG)
        })
    }

    pub(super) fn reused_call(
        &mut self,
        path: &[Segment],
        terms: &[Term],
        allowed: Allowed,
    ) -> Option<Expr> {
        let name = path.last()?.text;
        let formulas = &self.loader.names.formulas;
        let takes_arguments = |at| !formulas.facts(at).args.is_empty();
        let is_function = || {
            let registered = &self.loader.extensions.functions;
            ROWS.iter()
                .any(|row| row.signature.is_some() && row.name == name)
                || registered.iter().any(|(known, ..)| known == name)
        };
        if formulas
            .position(name)
            .is_some_and(|at| !takes_arguments(at) && is_function())
        {
            return None;
        }
        self.named_formula(path, terms, allowed)
    }

    fn named_formula(
        &mut self,
        path: &[Segment],
        terms: &[Term],
        allowed: Allowed,
    ) -> Option<Expr> {
        let formulas = &self.loader.names.formulas;
        if formulas.names().len() == 0 {
            return None;
        }
        let has_prefix = path.len() > 1 && self.scope.is_party(path[0].text);
        let (prefix, name) = path.split_at(usize::from(has_prefix));
        let (at, span) = self.joined(name, |name| {
            Some((formulas.position(name.text)?, name.span))
        })?;
        let holder = match prefix.first().map(|it| self.party(self.word(it), allowed)) {
            Some(None) => return Some(WRONG),
            holder => holder.flatten(),
        };
        let values = terms.iter().map(|term| self.term(term, allowed)).collect();
        let expr = self
            .scope
            .use_formula(formulas.entry(at), span, values, holder, allowed);
        if expr.height() > 1 + MAX_FORMULA_HEIGHT {
            self.too_high();
            return Some(WRONG);
        }
        Some(expr)
    }

    fn bound(&mut self, at: usize, name: Word, allowed: Allowed) -> Option<Expr> {
        let (reuse, loader) = (&self.scope.reuse, self.loader);
        loader
            .used
            .borrow_mut()
            .insert(reuse.bindings[at].definition);
        let (id, value, given_in) = match &reuse.bindings[at].meaning {
            Meaning::Steady(value) => {
                let value = value.clone();
                return self
                    .scope
                    .grow(count_nodes(&value), name.span)
                    .then_some(value);
            }
            Meaning::Let(slot) => {
                return loader
                    .require(allowed, Allowed::LETS, name)
                    .map(|()| Expr::Let(*slot));
            }
            Meaning::Argument(id, value, setting) => (*id, value, setting),
        };
        let (nodes, now) = (count_nodes(value), reuse.setting);
        if (given_in.snapshots, given_in.counts) == (now.snapshots, now.counts) {
            if nodes > NODES_COPIED || !is_repeatable(value) {
                return Some(Expr::Argument(id));
            }
        } else if !reads_the_same(value, *given_in, now, allowed) {
            let message = format!("the value that `{}` is given cannot be had here", name.text);
            let hint = "`snapshot(…)` and `actors(…)` are evaluated apart from the call; \
                        put them around the call, or pass a value that needs nothing of its place";
            loader.error(name.span, message, hint);
            return None;
        }
        let value = value.clone();
        self.scope.grow(nodes, name.span).then_some(value)
    }
}

impl<'a> Scope<'a> {
    /// What a named formula means here. With `holder`, its bare names read that actor.
    pub(crate) fn use_formula(
        &mut self,
        (name, formula): (&'a str, &'a NamedFormula),
        used_at: Span,
        values: Vec<Expr>,
        holder: Option<Who>,
        mut allowed: Allowed,
    ) -> Expr {
        let (report, setting) = (self.loader.report, self.reuse.setting);
        if values.len() != formula.args.len() {
            self.loader.used.borrow_mut().insert(formula.span);
            report.error(wrong_count(name, formula, used_at, values.len()));
            return WRONG;
        }
        let bind = |((name, definition), mut value): (&'a (String, Span), Expr)| {
            value.fold();
            let meaning = Meaning::Argument(self.reuse.fresh_argument(), value, setting);
            Binding {
                name,
                definition: *definition,
                meaning,
            }
        };
        let bindings = formula.args.iter().zip(values).map(bind).collect();
        if holder.is_some() {
            self.reuse.setting.holder = holder;
            allowed |= Allowed::HOLDER;
        }
        let expanded = self.expand((name, formula.span), used_at, bindings, |scope| {
            scope.by_level(Field::of(&formula.value, report), allowed)
        });
        self.reuse.setting = setting;
        expanded.map_or(WRONG, |(body, bindings)| {
            bindings
                .into_iter()
                .rev()
                .fold(body, |body, binding| match binding.meaning {
                    Meaning::Argument(id, value, _) => with_argument(body, id, value),
                    Meaning::Steady(_) | Meaning::Let(_) => body,
                })
        })
    }
}

fn wrong_count(name: &str, formula: &NamedFormula, used_at: Span, given: usize) -> Problem {
    let amiss = if given < formula.args.len() {
        "too few"
    } else {
        "too many"
    };
    let args = Vec::from_iter(formula.args.iter().map(|(name, _)| name.as_str()));
    Problem::new(used_at, format!("`{name}` is given {amiss} arguments"))
        .related(formula.span, "defined here")
        .hint(if args.is_empty() {
            format!("write `{name}`")
        } else {
            format!("write `{name}({})`", args.join(", "))
        })
}

/// Whether nobody could tell two evaluations from one.
fn is_repeatable(value: &Expr) -> bool {
    !value.facts().intersects(Facts::ROLLS | Facts::GAME)
}

/// Whether an argument may be moved into a `snapshot(…)` or an `actors(…)` of its formula.
fn reads_the_same(value: &Expr, given_in: Setting, now: Setting, allowed: Allowed) -> bool {
    let is_counted = now.counts != given_in.counts;
    let is_lost = |node: &Expr| match (node, node.as_reading()) {
        (Expr::Argument(_), _) => true,
        (Expr::Call(..), _) | (_, Some((Who::Holder | Who::Source, _))) => is_counted,
        (Expr::Let(_), _) => !allowed.contains(Allowed::LETS),
        (Expr::Local(Local::Amount), _) => !allowed.contains(Allowed::AMOUNT),
        (_, Some((Who::Other, _))) => !allowed.contains(Allowed::OTHER),
        (_, Some((Who::Target, _))) => !allowed.contains(Allowed::AIMED),
        _ => false,
    };
    is_repeatable(value) && !value.any(&is_lost)
}

/// Gives an argument its value: in the place of its one use, or else ahead of them all.
fn with_argument(mut body: Expr, id: ArgumentId, value: Expr) -> Expr {
    fn gather<'e>(expr: &'e mut Expr, id: ArgumentId, uses: &mut Vec<&'e mut Expr>) {
        if matches!(*expr, Expr::Argument(it) if it == id) {
            uses.push(expr);
        } else {
            expr.children_mut()
                .iter_mut()
                .for_each(|it| gather(it, id, uses));
        }
    }
    let mut uses = Vec::new();
    gather(&mut body, id, &mut uses);
    match &mut uses[..] {
        [] => {}
        [only] => **only = value,
        _ => return Expr::With(id, Box::new([value, body])),
    }
    body
}
