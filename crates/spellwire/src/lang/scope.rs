//! Compiles the formulas of one definition.

mod ability;
mod allowed;
mod call;
mod lowering;
mod name;

mod slips;

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

pub(crate) use self::allowed::Allowed;
pub(crate) use self::call::Arguments;
use self::lowering::Lowering;
pub(crate) use self::slips::Slips;
use super::loader::{Loader, footprint};
use super::names::Namespace;
use crate::formula::{Expr, Slot, Slots, Who};
use crate::source::document::{Node, Value};
use crate::source::limits::{MAX_ERRORS_COUNTED, MAX_VARIABLES};
use crate::source::report::too_many;
use crate::source::span::{Span, Word};
use crate::source::table::{Field, Table};
use crate::vm::{Captures, Formula};
use crate::{Time, Vec3};

/// Stands for whatever has been reported as wrong. No later check objects to it.
const WRONG: Expr = Expr::Number(f64::NAN);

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
    pub slips: Slips,
    pub ability: Option<ability::AbilityScope<'a>>,
    /// Whether a `target` step so far has picked an actor, and whether one has picked a point.
    pub picked: [bool; 2],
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
            slips: Slips::default(),
            ability: None,
            picked: [false; 2],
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
        let place = format!("{}.{}", self.place, field.key.text);
        let size = footprint::of_text(field.node.as_str().unwrap_or_default(), &place);
        if !self.loader.afford(size, field.span()) {
            return Formula::new(WRONG, "", "");
        }
        let formula = match &field.node.value {
            Value::Number(number) => Formula::new(Expr::Number(*number), number.to_string(), place),
            Value::Bool(truth) => {
                Formula::new(Expr::Number(f64::from(*truth)), truth.to_string(), place)
            }
            Value::Text(text) => {
                let mut lowering = Lowering {
                    loader: self.loader,
                    scope: self,
                    node: field.node,
                };
                Formula::new(
                    lowering.whole(&text.content, allowed),
                    &*text.content,
                    place,
                )
            }
            Value::List(_) | Value::Table(_) | Value::Broken => Formula::new(
                field
                    .expected("a number, a boolean or a formula in quotes")
                    .unwrap_or(WRONG),
                "",
                place,
            ),
        };
        self.loader.facts.update(|facts| facts | formula.facts);
        if formula.constant().is_none() {
            self.loader.note_span(&formula, field.span());
        }
        formula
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
            .formula(field, Allowed::empty())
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
