//! Compiles the formulas of one definition.

mod call;
mod name;
mod site;

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

pub(super) use self::site::Site;
use super::document::{Node, Span, Value, Word};
use super::limits::{MAX_ERRORS_COUNTED, MAX_FORMULA_HEIGHT, MAX_VARIABLES};
use super::loader::Loader;
use super::names::Namespace;
use super::report::Fault;
use super::sections::too_many;
use super::syntax::{self, Operator, Segment, Term, TermKind};
use super::table::{Field, Table};
use crate::formula::{Captures, Expr, Formula, Slot, Slots, Unary, Who};
use crate::{Time, Vec3};

/// Stands for whatever has been reported as wrong. No later check objects to it.
const WRONG: Expr = Expr::Number(f64::NAN);

/// The names that one effect, ability, attribute, phase or scenario adds to the ruleset's.
pub(super) struct Scope<'a> {
    pub loader: &'a Loader<'a>,
    /// The path of the table that is being compiled, such as `effects.Burn`.
    place: String,
    /// Whom `source.` reads.
    pub source: Who,
    pub params: Option<&'a Namespace<Option<Span>>>,
    pub lets: BTreeMap<String, Slot>,
    actors: Option<&'a BTreeMap<&'a str, u32>>,
    /// Where snapshots are kept.
    pub slots: Slots,
    pub captures: Captures,
}

/// One formula on its way from a tree of terms to a tree of ids.
struct Lowering<'s, 'a> {
    scope: &'s mut Scope<'a>,
    loader: &'a Loader<'a>,
    node: &'s Node,
}

impl<'a> Scope<'a> {
    pub fn new(loader: &'a Loader<'a>, place: impl Into<String>) -> Self {
        Self {
            loader,
            place: place.into(),
            source: Who::Source,
            params: None,
            lets: BTreeMap::new(),
            actors: None,
            slots: Slots::default(),
            captures: Captures::default(),
        }
    }

    pub fn with_source(self, source: Who) -> Self {
        Self { source, ..self }
    }

    pub fn with_actors(self, actors: &'a BTreeMap<&'a str, u32>) -> Self {
        Self {
            actors: Some(actors),
            ..self
        }
    }

    /// Compiles the inside of a table: `part` is `.key` or `[index]`.
    pub fn inside<T>(&mut self, part: impl Display, compile: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.place.len();
        write!(self.place, "{part}").expect("a string takes any text");
        let compiled = compile(self);
        self.place.truncate(length);
        compiled
    }

    /// Compiles each item of a list, and keeps those that can be.
    pub fn each<'f, T>(
        &mut self,
        list: Option<Field<'f>>,
        mut compile: impl FnMut(&mut Self, Field<'f>) -> Option<T>,
    ) -> Vec<T> {
        let items = list.into_iter().flat_map(Field::items);
        let items = items
            .take_while(|item| item.report.error_count() < MAX_ERRORS_COUNTED)
            .enumerate();
        let inside = |(index, item): (usize, Field<'f>)| {
            self.inside(format_args!(".{}[{index}]", item.key.text), |scope| {
                compile(scope, item)
            })
        };
        items.filter_map(inside).collect()
    }

    /// Gives a slot to each `let` anywhere under `list`, since a loop or a branch may read a name
    /// above the step that sets it.
    pub fn declare_lets(&mut self, list: &Node, slots: &mut Slots) {
        list.visit(&mut |step| {
            let Some(name) = step.entry("let").and_then(|entry| entry.node.as_str()) else {
                return;
            };
            if !self.lets.contains_key(name) {
                if self.lets.len() == MAX_VARIABLES {
                    self.loader
                        .report
                        .error(too_many(step.span, "`let` names", MAX_VARIABLES));
                }
                self.lets.insert(name.to_owned(), slots.fresh());
            }
        });
    }

    pub fn formula(&mut self, field: Field, site: Site) -> Formula {
        let place = format!("{}.{}", self.place, field.key.text);
        let formula = match &field.node.value {
            Value::Number(number) => Formula::new(Expr::Number(*number), number.to_string(), place),
            Value::Bool(truth) => {
                Formula::new(Expr::Number(f64::from(*truth)), truth.to_string(), place)
            }
            Value::Text(text) if self.loader.afford(text.content.len(), field.span()) => {
                let mut lowering = Lowering {
                    loader: self.loader,
                    scope: self,
                    node: field.node,
                };
                Formula::new(lowering.whole(&text.content, site), &*text.content, place)
            }
            Value::Text(_) => Formula::new(WRONG, "", place),
            _ => Formula::new(
                field
                    .expected("a number, a boolean or a formula in quotes")
                    .unwrap_or(WRONG),
                "",
                place,
            ),
        };
        if formula.constant().is_none() {
            self.loader.note_span(&formula, field.span());
        }
        formula
    }

    pub fn optional(&mut self, table: Table, key: &str, site: Site) -> Option<Formula> {
        table.get(key).map(|field| self.formula(field, site))
    }

    /// A formula that, if it is a constant, must pass `test`.
    pub fn bounded(
        &mut self,
        field: Field,
        site: Site,
        wanted: &str,
        test: fn(f64) -> bool,
    ) -> Formula {
        let formula = self.formula(field, site);
        if formula
            .constant()
            .is_some_and(|value| !value.is_nan() && !test(value))
        {
            field.expected::<()>(wanted);
        }
        formula
    }

    /// A number that is known at load: `5`, `"20%"`, `"2 * 1.5s"`.
    pub fn constant(&mut self, field: Field) -> Option<f64> {
        let errors = field.report.error_count();
        let value = self
            .formula(field, Site::empty())
            .constant()
            .filter(|value| value.is_finite());
        if value.is_none() && field.report.error_count() == errors {
            return field.expected("a finite number that does not depend on the world");
        }
        value
    }

    /// A constant time of at least `least`.
    pub fn time(&mut self, field: Field, least: Time) -> Option<Time> {
        let seconds = self.constant(field)?;
        let time =
            Some(Time::from_seconds(seconds)).filter(|&time| seconds >= 0.0 && time >= least);
        time.or_else(|| field.expected(&format!("a time of at least {least}")))
    }

    pub fn point(&mut self, field: Field) -> Option<Vec3> {
        let [x, y, z] = field.array("`[x, y, z]`")?.map(|axis| self.constant(axis));
        Some([x?, y?, z?].into())
    }
}

impl Loader<'_> {
    /// Reports a name that formulas would read as something else.
    pub fn check_not_reserved(&self, name: Word, kind: &str) {
        if name::is_reserved(name.text) {
            let message = format!(
                "`{}` is a word of the formula language, so it cannot name {kind}",
                name.text
            );
            self.error(name.span, message, "choose another name");
        }
    }
}

impl<'s> Lowering<'s, '_> {
    fn whole(&mut self, text: &str, site: Site) -> Expr {
        match syntax::parse(text) {
            Ok(term) if term.height() <= MAX_FORMULA_HEIGHT => return self.term(&term, site),
            Ok(_) => self.loader.error(
                self.node.span,
                format!(
                    "this formula chains more operations than the limit of {MAX_FORMULA_HEIGHT}"
                ),
                "group them in brackets, or name a part with `let` or `derive`",
            ),
            Err(error) => {
                let message = format!("{} in the formula `{text}`", error.message);
                self.loader
                    .report
                    .error(Fault::new(self.node.span_of(error.range), message).hint(error.hint));
            }
        }
        WRONG
    }

    fn term(&mut self, term: &Term, site: Site) -> Expr {
        match &term.kind {
            TermKind::Number(number) => Expr::Number(*number),
            TermKind::Name(path) => self.name(path, site).unwrap_or(WRONG),
            TermKind::Call(path, arguments) => self.call(path, arguments, site).unwrap_or(WRONG),
            TermKind::Negate(inner) => Expr::Unary(Unary::Negate, Box::new(self.term(inner, site))),
            TermKind::Not(inner) => Expr::Unary(Unary::Not, Box::new(self.term(inner, site))),
            TermKind::Chain(first, links) => {
                let first = self.term(first, site);
                links.iter().fold(first, |left, (operator, right)| {
                    join(*operator, left, self.term(right, site))
                })
            }
        }
    }

    fn word<'t>(&self, segment: &Segment<'t>) -> Word<'t> {
        Word {
            text: segment.text,
            span: self.node.span_of(segment.range.clone()),
        }
    }

    /// A dotted name as one word, for `use_it`.
    fn joined<T>(&self, path: &[Segment], use_it: impl FnOnce(Word) -> T) -> T {
        let text = path
            .iter()
            .map(|segment| segment.text)
            .collect::<Vec<_>>()
            .join(".");
        let span = self
            .node
            .span_of(path[0].range.start..path[path.len() - 1].range.end);
        use_it(Word { text: &text, span })
    }
}

fn join(operator: Operator, left: Expr, right: Expr) -> Expr {
    let pair = Box::new([left, right]);
    match operator {
        Operator::Or => Expr::Or(pair),
        Operator::And => Expr::And(pair),
        Operator::Binary(operator) => Expr::Binary(operator, pair),
    }
}
