//! Numbers what a ruleset defines, before any of it is compiled.

use std::collections::BTreeMap;

use super::Imports;
use super::phase::phase_order;
use super::reuse::{self, ParamSearch};
use crate::FieldKind;
use crate::lang::names::{EffectFacts, LEVEL, Names, Namespace, Storage};
use crate::lang::syntax;
use crate::load::merge::Sections;
use crate::load::shape::effect::EFFECT;
use crate::load::shape::ruleset::FIELD_TYPES;
use crate::source::document::{Node, Value};
use crate::source::limits::{MAX_FIELDS, MAX_FLAGS, MAX_VARIABLES};
use crate::source::report::{Diagnostics, too_many};
use crate::source::shape::Kind;
use crate::source::table::Section;

pub(in crate::load) fn names(
    sections: &Sections,
    imports: &Imports,
    report: &Diagnostics,
) -> Names {
    let mut attributes = BTreeMap::from([(LEVEL, Storage::Stored)]);
    attributes.extend(
        imports
            .attributes
            .keys()
            .map(|name| (name.as_str(), Storage::Stored)),
    );
    attributes.extend(
        sections
            .attributes
            .iter()
            .map(|(name, field)| (*name, storage(field.node))),
    );
    let (formulas, routines) = (
        reuse::formulas(&sections.formulas),
        reuse::routines(&sections.routines),
    );
    let mut search = ParamSearch::new(
        &formulas,
        &routines,
        [&sections.formulas, &sections.routines],
    );
    let effects = sections.effects.iter().map(|(name, field)| {
        let reused = search.reached_from(field.node, Kind::Table(&EFFECT));
        (*name, effect_facts(field.node, &reused, report))
    });
    let effects = Namespace::new("effect", effects);
    let curves = sections
        .curves
        .keys()
        .copied()
        .chain(imports.curves.keys().map(String::as_str));
    Names {
        attributes: Namespace::new("attribute", attributes),
        effects,
        formulas,
        routines,
        abilities: plain("ability", sections.abilities.keys().copied()),
        archetypes: plain("archetype", sections.archetypes.keys().copied()),
        curves: Namespace::new(
            "curve",
            curves.map(|name| (name, ())).collect::<BTreeMap<_, _>>(),
        ),
        fields: fields(&sections.context, report),
        phases: plain("phase", phase_order(&sections.phases)),
        removed_tags: imports
            .removed_tags
            .iter()
            .map(|it| it.to_lowercase())
            .collect(),
        has_declared_tags: !(sections.tags.is_empty() && imports.tags.is_empty()),
    }
}

fn plain<'a>(kind: &'static str, names: impl IntoIterator<Item = &'a str>) -> Namespace {
    Namespace::new(kind, names.into_iter().map(|name| (name, ())))
}

fn storage(attribute: &Node) -> Storage {
    if attribute
        .entry("meta")
        .is_some_and(|meta| matches!(meta.node.value, Value::Bool(true)))
    {
        Storage::Meta
    } else if attribute.entry("derive").is_some() {
        Storage::Derived
    } else {
        Storage::Stored
    }
}

/// An effect's parameters are those that it gives defaults for, and those that it uses.
fn effect_facts<'a>(effect: &'a Node, reused: &[&'a Node], report: &Diagnostics) -> EffectFacts {
    let mut params = BTreeMap::new();
    if let Some(Value::Table(defaults)) = effect.entry("params").map(|entry| &entry.node.value) {
        params.extend(defaults.iter().map(|entry| (&*entry.key, None)));
    }
    let mut note_uses = |node: &'a Node| {
        let Some(text) = node.as_str().filter(|text| text.contains("param")) else {
            return;
        };
        for path in syntax::names(text) {
            if let [prefix, name] = &path[..]
                && prefix.text == "param"
            {
                params
                    .entry(name.text)
                    .or_insert(Some(node.span_of(name.range.clone())));
            }
        }
    };
    let own = effect.entries().iter().filter(|it| &*it.key != "display");
    for node in own.map(|it| &it.node).chain(reused.iter().copied()) {
        node.visit(&mut note_uses);
    }
    if params.len() > MAX_VARIABLES {
        report.error(too_many(effect.span, "parameters", MAX_VARIABLES));
    }
    EffectFacts {
        is_lasting: effect.entry("duration").is_some(),
        params: Namespace::new("parameter", params.into_iter().take(MAX_VARIABLES)),
    }
}

fn fields(context: &Section, report: &Diagnostics) -> Namespace<(FieldKind, u8)> {
    const KINDS: [FieldKind; 4] = [
        FieldKind::Flag,
        FieldKind::Number,
        FieldKind::Vector,
        FieldKind::Tag,
    ];
    let mut flags = 0;
    let mut fields = Vec::new();
    for (name, field) in context {
        let kind = field
            .position_in(FIELD_TYPES)
            .map_or(FieldKind::Number, |position| KINDS[position]);
        let is_flag = kind == FieldKind::Flag;
        if is_flag && flags == MAX_FLAGS {
            report.error(too_many(field.key.span, "context flags", MAX_FLAGS));
        } else if fields.len() == MAX_FIELDS {
            report.error(too_many(field.key.span, "context fields", MAX_FIELDS));
        }
        fields.push((*name, (kind, if is_flag { flags as u8 } else { 0 })));
        flags += usize::from(is_flag);
    }
    Namespace::new("context field", fields)
}
