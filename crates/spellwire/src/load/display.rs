//! `display` tables. They are read last, and change nothing of the rules.

use std::collections::BTreeMap;

use super::merge::Sections;
use crate::formula::{Expr, Slot};
use crate::lang::loader::Loader;
use crate::lang::names::Namespace;
use crate::lang::scope::{Allowed, Scope};
use crate::lang::template::Template;
use crate::rules::{Definitions, Shown};
use crate::source::document::{Node, Value};
use crate::source::table::{Field, Section};
use crate::vm::{Captures, Formula};
use crate::{
    AbilityId, ArchetypeId, AttributeId, Definition, DisplayTable, DisplayValue, EffectId,
    LoadError, Rules,
};

pub(super) fn all(
    loader: &Loader,
    sections: &Sections,
    defs: &Definitions,
) -> BTreeMap<Definition, Shown> {
    let names = loader.names;
    let written = numbered(
        &sections.attributes,
        &names.attributes,
        AttributeId::from_index,
    )
    .chain(numbered(
        &sections.effects,
        &names.effects,
        EffectId::from_index,
    ))
    .chain(numbered(
        &sections.abilities,
        &names.abilities,
        AbilityId::from_index,
    ))
    .chain(numbered(
        &sections.archetypes,
        &names.archetypes,
        ArchetypeId::from_index,
    ));
    let show = |(of, field): (Definition, Field)| {
        let display = field.node.entry("display").map(|it| field.child(it));
        let entries = || display.into_iter().flat_map(Field::entries);
        let text = entries().find(|it| it.key.text == "text");
        let shown = Shown {
            table: DisplayTable(
                entries()
                    .filter_map(|it| Some((it.key.text.into(), value(it.node)?)))
                    .collect(),
            ),
            text: text.and_then(|text| template(loader, defs, of, text)),
            modified: modified_by(field.node),
        };
        (!shown.table.0.is_empty() || !shown.modified.is_empty()).then_some((of, shown))
    };
    written.filter_map(show).collect()
}

fn numbered<'s, 'a, Facts, Id: Into<Definition> + 's>(
    section: &'s Section<'a>,
    names: &'s Namespace<Facts>,
    id: fn(usize) -> Id,
) -> impl Iterator<Item = (Definition, Field<'a>)> + 's {
    section
        .iter()
        .filter_map(move |(name, field)| Some((id(names.position(name)?).into(), *field)))
}

fn value(node: &Node) -> Option<DisplayValue> {
    Some(match &node.value {
        Value::Text(text) => DisplayValue::Text(text.content.to_string()),
        Value::Number(number) => DisplayValue::Number(*number),
        Value::Bool(truth) => DisplayValue::Bool(*truth),
        Value::List(items) => DisplayValue::List(items.iter().filter_map(value).collect()),
        Value::Table(entries) => {
            let entries = entries
                .iter()
                .filter_map(|it| Some((it.key.to_string(), value(&it.node)?)));
            DisplayValue::Table(DisplayTable(entries.collect()))
        }
        Value::Broken => return None,
    })
}

fn modified_by(effect: &Node) -> Vec<String> {
    let modifiers = effect
        .entry("modifiers")
        .map_or(&[][..], |it| it.node.items());
    let words = |modifier: &Node| {
        let [of, ability] = ["of", "ability"].map(|key| modifier.entry(key)?.node.as_str());
        Some(format!("{} of {}", of?, ability?))
    };
    modifiers.iter().filter_map(words).collect()
}

/// Compiles a text in the scope of a definition.
fn template(loader: &Loader, defs: &Definitions, of: Definition, text: Field) -> Option<Template> {
    let mut scope = Scope::new(loader, "display");
    match of {
        Definition::Ability(id) => {
            let def = &defs.abilities[id.index()];
            scope.lets = def.lets.clone();
            scope.reenter_ability(id, &def.values);
            scope.template(text, Allowed::ABILITY)
        }
        Definition::Effect(id) => {
            let def = &defs.effects[id.index()];
            scope.params = Some(&loader.names.effects.facts(id.index()).params);
            scope.slots = def.slots;
            let mut template = scope.template(text, Allowed::EFFECT)?;
            let kept = def
                .captures
                .iter()
                .map(|it| (spelling(&it.expr, &def.captures), it.slot))
                .collect();
            for (_, formula) in &mut template.parts {
                share_snapshots(&mut formula.expr, &scope.captures, &kept);
                *formula = Formula::new(
                    formula.expr.clone(),
                    formula.text.clone(),
                    formula.place.clone(),
                );
            }
            Some(template)
        }
        Definition::Attribute(_) | Definition::Archetype(_) | Definition::Phase(_) => {
            scope.template(text, Allowed::BASE)
        }
    }
}

fn captured<'a>(expr: &Expr, captures: &'a Captures) -> Option<&'a Expr> {
    let Expr::Var(slot) = *expr else { return None };
    let lists = [&captures.launch, &captures.arrival].into_iter();
    lists
        .filter_map(|list| Some(&list[list.binary_search_by_key(&slot, |it| it.slot).ok()?].expr))
        .next()
}

/// The same for two snapshots of the same thing, whichever slots their parts have.
fn spelling(expr: &Expr, captures: &Captures) -> String {
    let mut whole = expr.clone();
    share_snapshots(&mut whole, captures, &BTreeMap::new());
    format!("{whole:?}")
}

/// A text takes no snapshots of its own. It reads those that its effect has `kept` of the same
/// formula, and evaluates any other as it is now.
fn share_snapshots(expr: &mut Expr, own: &Captures, kept: &BTreeMap<String, Slot>) {
    if let Some(inner) = captured(expr, own) {
        let slot = (!kept.is_empty())
            .then(|| kept.get(&spelling(inner, own)))
            .flatten();
        *expr = slot.map_or_else(|| inner.clone(), |slot| Expr::Var(*slot));
        if slot.is_none() {
            share_snapshots(expr, own, kept);
        }
    } else {
        expr.children_mut()
            .iter_mut()
            .for_each(|it| share_snapshots(it, own, kept));
    }
}

impl Rules {
    /// Compiles a text of the game's in the place of a definition's own.
    pub(crate) fn template(&self, of: Definition, text: &str) -> Result<Template, LoadError> {
        self.compile_text("text", text, |loader, field| {
            template(loader, self.defs(), of, field).unwrap_or_default()
        })
    }
}
