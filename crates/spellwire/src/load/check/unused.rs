//! The named formulas and routines that nothing uses, and the names of all of them.

use std::collections::{BTreeMap, BTreeSet};

use crate::formula::Expr;
use crate::lang::functions::ROWS;
use crate::lang::loader::Loader;
use crate::lang::names::NamedFormula;
use crate::lang::scope::{Allowed, Scope};
use crate::lang::steps::routine::let_names;
use crate::load::read::Document;
use crate::source::span::{Span, Word};
use crate::source::table::Field;

/// What is never used is still compiled once, with everything allowed, to find its mistakes.
const ANYWHERE: Allowed = Allowed::all().difference(
    Allowed::CUES_ONLY
        .union(Allowed::COUNTING)
        .union(Allowed::SNAPSHOTS),
);

pub(in crate::load) fn check(loader: &Loader, documents: &[Document]) {
    let (formulas, routines) = (&loader.names.formulas, &loader.names.routines);
    let is_used = |span: Span| loader.used.borrow().contains(&span);
    // A use may stand in something that a mistake has kept from being compiled.
    let is_certain = !loader.report.has_errors();
    let warn = |kind: &str, name: &str, span: Span| {
        if is_certain && !is_used(span) {
            loader.warn(
                span,
                format!("the {kind} `{name}` is never used"),
                "use it, or remove it",
            );
        }
    };
    let possible = (formulas.names().len() + routines.names().len() > 0)
        .then(|| possible_names(loader, documents));
    let trial = |place| {
        let mut scope = Scope::new(loader, place);
        scope.reuse.possible_names = possible.as_ref();
        scope
    };
    // Every caller may give a value of its own.
    for default in routines.iter().flat_map(|(_, it)| &it.args) {
        trial("routines").quantity(Field::of(default, loader.report), ANYWHERE);
    }
    let check_argument = |owner: Span, text: &str, span: Span| {
        loader.check_argument(Word { text, span });
        if is_used(owner) {
            warn("argument", text, span);
        }
    };
    for (name, formula) in formulas.iter() {
        check_name(loader, name, formula);
        warn("formula", name, formula.span);
        formula
            .args
            .iter()
            .for_each(|(text, span)| check_argument(formula.span, text, *span));
    }
    for (name, routine) in routines.iter() {
        warn("routine", name, routine.span);
        routine
            .args
            .iter()
            .for_each(|it| check_argument(routine.span, &it.key, it.key_span));
    }
    for routine in routines.iter().filter(|it| !is_used(it.1.span)) {
        trial("routines").use_routine(routine, routine.1.span, &BTreeMap::new(), ANYWHERE);
    }
    for formula in formulas.iter().filter(|it| !is_used(it.1.span)) {
        let values = vec![Expr::Number(f64::NAN); formula.1.args.len()];
        trial("formulas").use_formula(formula, formula.1.span, values, None, ANYWHERE);
    }
}

fn check_name(loader: &Loader, text: &str, formula: &NamedFormula) {
    let registered = &loader.extensions.functions;
    let takes_arguments = !formula.args.is_empty();
    let taken_by = if loader.names.attributes.position(text).is_some() {
        "an attribute"
    } else if takes_arguments && ROWS.iter().any(|row| row.is_reserved && row.name == text) {
        "a built-in function"
    } else if takes_arguments && registered.iter().any(|(known, ..)| known == text) {
        "one of the game's functions"
    } else {
        return loader.check_not_reserved(
            Word {
                text,
                span: formula.span,
            },
            "a formula",
        );
    };
    let message = format!("`{text}` is {taken_by}, so it cannot name a formula");
    loader.error(formula.span, message, "choose another name");
}

/// The names that have a meaning only in some places.
fn possible_names<'a>(loader: &Loader<'a>, documents: &'a [Document]) -> BTreeSet<&'a str> {
    let (formulas, routines) = (loader.names.formulas.iter(), loader.names.routines.iter());
    let lets = documents
        .iter()
        .flat_map(|it| let_names(&it.root).into_keys());
    lets.chain(formulas.flat_map(|(_, it)| it.args.iter().map(|(name, _)| name.as_str())))
        .chain(routines.flat_map(|(_, it)| it.args.iter().map(|it| &*it.key)))
        .chain(["param", "value"])
        .collect()
}
