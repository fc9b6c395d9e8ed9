//! Compiles the formulas of one definition.

mod ability;
mod allowed;
mod call;
mod lowering;
mod name;
mod named;
mod reuse;
mod slips;

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

pub(crate) use self::allowed::Allowed;
pub(crate) use self::call::Arguments;
use self::lowering::Lowering;
pub(crate) use self::named::NODES_COPIED;
pub(crate) use self::reuse::{Binding, Meaning, Reuse};
pub(crate) use self::slips::Slips;
use super::functions::ROWS;
use super::loader::{Loader, footprint};
use super::names::Namespace;
use crate::formula::{Expr, Facts, Local, Slot, Slots, Who};
use crate::source::document::{Node, Value};
use crate::source::limits::{MAX_ERRORS_COUNTED, MAX_VARIABLES};
use crate::source::report::too_many;
use crate::source::span::{Span, Word};
use crate::source::table::{Field, Table};
use crate::vm::{Captures, Formula};
use crate::{Time, Vec3};

/// Stands for whatever has been reported as wrong. No later check objects to it.
const WRONG: Expr = Expr::Number(f64::NAN);

/// How many of its slots a scope's formulas have read, counting from the first.
#[derive(Clone, Copy, Default)]
pub(crate) struct SlotsRead {
    pub lets: usize,
    pub vars: usize,
}

/// The names that one effect, ability, attribute, phase or scenario adds to the ruleset's.
pub(crate) struct Scope<'a> {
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
    pub slots_read: SlotsRead,
    pub slips: Slips,
    pub ability: Option<ability::AbilityScope<'a>>,
    /// Whether a `target` step so far has picked an actor, and whether one has picked a point.
    pub picked: [bool; 2],
    pub reuse: Reuse<'a>,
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
            slots_read: SlotsRead::default(),
            slips: Slips::default(),
            ability: None,
            picked: [false; 2],
            reuse: Reuse::default(),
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

    /// The path of what is being compiled.
    pub fn path(&self) -> &str {
        &self.place
    }

    /// Adds to the facts of the whole ruleset. An ability has its point without any effect keeping one.
    pub fn note_facts(&self, mut facts: Facts) {
        if self.ability.is_some() {
            facts.remove(Facts::POINT);
        }
        self.loader.facts.update(|all| all | facts);
    }

    /// Compiles what stands elsewhere than in this definition.
    pub fn at<T>(&mut self, place: &str, compile: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.place, place.into());
        let compiled = compile(self);
        self.place = own;
        compiled
    }

    /// Compiles each item of a list, and keeps those that can be.
    pub fn each<'f, T>(
        &mut self,
        list: Option<Field<'f>>,
        mut compile: impl FnMut(&mut Self, Field<'f>) -> Option<T>,
    ) -> Vec<T> {
        let items = list.into_iter().flat_map(Field::items);
        let loader = self.loader;
        let items = items
            .take_while(|item| item.report.error_count() < MAX_ERRORS_COUNTED)
            .take_while(|item| loader.afford(footprint::ITEM_BYTES, item.span()))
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

    pub fn formula(&mut self, field: Field, allowed: Allowed) -> Formula {
        self.compile(field, |scope| scope.expression(field, allowed))
    }

    /// A formula, or a list of them, of which `level` picks one.
    pub fn quantity(&mut self, field: Field, allowed: Allowed) -> Formula {
        self.compile(field, |scope| scope.by_level(field, allowed))
    }

    fn compile(&mut self, field: Field, lower: impl FnOnce(&mut Self) -> Expr) -> Formula {
        let (place, text) = (
            format!("{}.{}", self.place, field.key.text),
            text_of(field.node),
        );
        if !self
            .loader
            .afford(footprint::of_text(&text, &place), field.span())
        {
            return Formula::new(WRONG, "", "");
        }
        self.reuse.begin_formula();
        let formula = Formula::new(lower(self), text, place);
        self.note_facts(formula.facts);
        formula.expr.visit(&mut |node| {
            if let Expr::Let(slot) = node {
                self.slots_read.lets = self.slots_read.lets.max(slot.index() + 1);
            } else if let Expr::Var(slot) = node {
                self.slots_read.vars = self.slots_read.vars.max(slot.index() + 1);
            }
        });
        if formula.constant().is_none() {
            self.loader.note_span(&formula, field.span());
        }
        formula
    }

    fn expression(&mut self, field: Field, allowed: Allowed) -> Expr {
        match &field.node.value {
            Value::Number(number) => Expr::Number(*number),
            Value::Bool(truth) => Expr::Number(f64::from(*truth)),
            Value::Text(text) => {
                let mut lowering = Lowering {
                    loader: self.loader,
                    scope: self,
                    node: field.node,
                };
                lowering.whole(&text.content, allowed)
            }
            Value::List(_) | Value::Table(_) | Value::Broken => field
                .expected("a number, a boolean or a formula in quotes")
                .unwrap_or(WRONG),
        }
    }

    fn by_level(&mut self, field: Field, allowed: Allowed) -> Expr {
        let Value::List(entries) = &field.node.value else {
            return self.expression(field, allowed);
        };
        if entries.is_empty() {
            return field
                .expected("an entry for each level, from 1")
                .unwrap_or(WRONG);
        }
        if !allowed.contains(Allowed::LEVEL) {
            let hint = "only effects, abilities and steps have a `level`; write `nth(Level, …)` for an actor's";
            self.loader
                .error(field.span(), "a list by level has no meaning here", hint);
            return WRONG;
        }
        if !self.grow(entries.len(), field.span()) {
            return WRONG;
        }
        let entries = field.items().map(|entry| self.expression(entry, allowed));
        Expr::Nth(
            [Expr::Local(Local::Level)]
                .into_iter()
                .chain(entries)
                .collect(),
        )
    }

    pub fn optional(&mut self, table: Table, key: &str, allowed: Allowed) -> Option<Formula> {
        table.get(key).map(|field| self.formula(field, allowed))
    }

    /// A formula that, if it is a constant, must pass `test`.
    pub fn bounded(
        &mut self,
        field: Field,
        allowed: Allowed,
        wanted: &str,
        test: fn(f64) -> bool,
    ) -> Formula {
        let formula = self.formula(field, allowed);
        check_bound(field, &formula, wanted, test);
        formula
    }

    /// A number that is known at load: `5`, `"20%"`, `"2 * 1.5s"`.
    pub fn constant(&mut self, field: Field) -> Option<f64> {
        let errors = field.report.error_count();
        let value = self
            .formula(field, Allowed::empty())
            .constant()
            .filter(|value| value.is_finite());
        // A named formula's mistake is reported at its first use only.
        let may_be_an_echo = errors > 0 && self.reuse.has_expanded();
        if value.is_none() && field.report.error_count() == errors && !may_be_an_echo {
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

/// A formula as messages quote it.
fn text_of(node: &Node) -> String {
    match &node.value {
        Value::Number(number) => number.to_string(),
        Value::Bool(truth) => truth.to_string(),
        Value::Text(text) => text.content.to_string(),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(text_of)).join(", ")),
        Value::Table(_) | Value::Broken => String::new(),
    }
}

/// Reports a constant that fails `test`, be it the whole formula or its entry for one level.
pub(crate) fn check_bound(field: Field, formula: &Formula, wanted: &str, test: fn(f64) -> bool) {
    let fails = |expr: &Expr| expr.as_number().is_some_and(|it| !it.is_nan() && !test(it));
    if let (Value::List(_), Expr::Nth(all)) = (&field.node.value, &formula.expr) {
        for (entry, _) in field.items().zip(&all[1..]).filter(|(_, expr)| fails(expr)) {
            entry.expected::<()>(wanted);
        }
    } else if fails(&formula.expr) {
        field.expected::<()>(wanted);
    }
}

impl Loader<'_> {
    /// Reports a name that cannot be an argument's. A built-in value's, such as `amount`, can.
    pub fn check_argument(&self, name: Word) {
        if self.names.attributes.position(name.text).is_some() {
            let message = format!(
                "`{}` is an attribute, so it cannot name an argument",
                name.text
            );
            self.error(name.span, message, "choose another name");
        } else if !ROWS.iter().any(|row| row.name == name.text) {
            self.check_not_reserved(name, "an argument");
        }
    }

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
