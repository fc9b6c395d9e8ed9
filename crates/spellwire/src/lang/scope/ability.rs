//! What an ability adds to its scope: its `values`, and the numbers that modifiers can change.

use std::collections::{BTreeMap, BTreeSet};

use super::{Allowed, Scope};
use crate::formula::{Expr, Facts, Quantity, QuantityKind};
use crate::lang::loader::footprint;
use crate::source::limits::MAX_FORMULA_HEIGHT;
use crate::source::span::Word;
use crate::source::table::Field;
use crate::vm::Formula;
use crate::{AbilityId, TagId};

/// How many values may read one another in a row.
const MAX_VALUE_DEPTH: usize = 16;

pub(crate) struct AbilityScope<'a> {
    id: AbilityId,
    tags: Vec<TagId>,
    written: BTreeMap<&'a str, Field<'a>>,
    compiled: BTreeMap<String, Formula>,
    /// The values that are being compiled, outermost first.
    open: Vec<&'a str>,
}

impl<'a> Scope<'a> {
    /// Makes it an ability's scope, and compiles that ability's `values`.
    pub fn enter_ability(
        &mut self,
        id: AbilityId,
        tags: &[TagId],
        values: impl Iterator<Item = Field<'a>>,
    ) {
        let written: BTreeMap<_, _> = values.map(|field| (field.key.text, field)).collect();
        let names: Vec<_> = written.values().map(|field| field.key).collect();
        self.ability = Some(AbilityScope {
            id,
            tags: tags.into(),
            written,
            compiled: BTreeMap::new(),
            open: Vec::new(),
        });
        self.inside(".values", |scope| {
            names
                .into_iter()
                .for_each(|name| _ = scope.compile_value(name))
        });
    }

    /// Makes it the scope of an ability that has been compiled.
    pub fn reenter_ability(&mut self, id: AbilityId, values: &[(String, Formula)]) {
        self.ability = Some(AbilityScope {
            id,
            tags: Vec::new(),
            written: BTreeMap::new(),
            compiled: values.iter().cloned().collect(),
            open: Vec::new(),
        });
    }

    /// By name.
    pub fn take_values(&mut self) -> Vec<(String, Formula)> {
        self.ability
            .take()
            .into_iter()
            .flat_map(|it| it.compiled)
            .collect()
    }

    /// Lets modifiers of the ability change a number, if any effect has one that would.
    pub fn modifiable(&self, of: QuantityKind, formula: Formula) -> Formula {
        match &self.ability {
            Some(ability) if self.loader.is_modified(ability.id, &ability.tags, of) => {
                let quantity = Quantity {
                    ability: ability.id,
                    of,
                };
                Formula::new(
                    Expr::Modified(quantity, Box::new(formula.expr)),
                    formula.text,
                    formula.place,
                )
            }
            _ => formula,
        }
    }

    /// What `value.X` stands for.
    pub(super) fn value(&mut self, name: Word, allowed: Allowed) -> Option<Expr> {
        let loader = self.loader;
        if self.ability.is_none() {
            let hint = "only an ability has `values`; pass one to an effect with `with`";
            loader.error(
                name.span,
                format!("`value.{}` has no meaning here", name.text),
                hint,
            );
        }
        let formula = self.compile_value(name)?;
        if formula.facts.contains(Facts::ROLLS) {
            loader.require(allowed, Allowed::DICE, name)?;
        }
        loader
            .afford(footprint::of_formula(formula), name.span)
            .then(|| formula.expr.clone())
    }

    fn compile_value(&mut self, name: Word) -> Option<&Formula> {
        let (loader, ability) = (self.loader, self.ability.as_mut()?);
        if ability.compiled.contains_key(name.text) {
            return self.ability.as_ref()?.compiled.get(name.text);
        }
        let Some(&field) = ability.written.get(name.text) else {
            let compiled = ability.compiled.keys().map(String::as_str);
            let known = BTreeSet::from_iter(ability.written.keys().copied().chain(compiled));
            return loader.report.unknown(name.span, "value", name.text, known);
        };
        if let Some(start) = ability.open.iter().position(|&open| open == name.text) {
            let cycle = [&ability.open[start..], &[name.text]].concat().join(" → ");
            loader.error(
                name.span,
                format!("`value.{}` reads itself, in the cycle {cycle}", name.text),
                "break the cycle",
            );
            return None;
        }
        ability.open.push(field.key.text);
        let formula = (ability.open.len() <= MAX_VALUE_DEPTH)
            .then(|| self.apart(|scope| scope.quantity(field, Allowed::ABILITY)));
        let formula = formula
            .filter(|it| it.expr.height() <= 2 * MAX_FORMULA_HEIGHT)
            .unwrap_or_else(|| {
                let message = format!(
                    "values read one another more than {MAX_VALUE_DEPTH} deep, or grow too long"
                );
                loader.error(
                    name.span,
                    message,
                    "write some of them out, or name a part with `let`",
                );
                Formula::new(super::WRONG, "", "")
            });
        let formula = self.modifiable(loader.value_kind(name.text), formula);
        let ability = self.ability.as_mut()?;
        ability.open.pop();
        ability.compiled.insert(name.text.into(), formula);
        ability.compiled.get(name.text)
    }
}
