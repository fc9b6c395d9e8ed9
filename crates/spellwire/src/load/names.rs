//! What the ruleset defines, numbered before any of it is compiled, with the few facts about
//! each definition that others depend on.

use std::collections::BTreeMap;

use super::define::{Imports, phase_order};
use super::document::{Node, Span, Value, Word};
use super::limits::{MAX_FIELDS, MAX_FLAGS, MAX_VARIABLES};
use super::report::Report;
use super::sections::{Section, Sections, too_many};
use super::shape::ruleset::FIELD_TYPES;
use super::syntax;
use crate::FieldKind;

/// The attribute that every ruleset has.
pub(super) const LEVEL: &str = "Level";

/// Things of one kind. A thing's position is its id.
pub(super) struct Namespace<Facts = ()> {
    kind: &'static str,
    entries: Vec<(String, Facts)>,
    positions: BTreeMap<String, usize>,
}

impl<Facts> Namespace<Facts> {
    pub fn new<'a>(
        kind: &'static str,
        entries: impl IntoIterator<Item = (&'a str, Facts)>,
    ) -> Self {
        let entries: Vec<_> = entries
            .into_iter()
            .map(|(name, facts)| (name.to_owned(), facts))
            .collect();
        let positions = entries
            .iter()
            .map(|(name, _)| name.clone())
            .zip(0..)
            .collect();
        Self {
            kind,
            entries,
            positions,
        }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The position of `name`, which is reported if it is unknown.
    pub fn find(&self, name: Word, report: &Report) -> Option<usize> {
        self.position(name.text)
            .or_else(|| report.unknown(name.span, self.kind, name.text, self.names()))
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(|(name, _)| name.as_str())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Facts)> {
        self.entries
            .iter()
            .map(|(name, facts)| (name.as_str(), facts))
    }

    pub fn facts(&self, position: usize) -> &Facts {
        &self.entries[position].1
    }
}

pub(super) struct Names {
    pub attributes: Namespace<Storage>,
    pub effects: Namespace<EffectFacts>,
    pub abilities: Namespace,
    pub archetypes: Namespace,
    pub curves: Namespace,
    /// With a flag's bit.
    pub fields: Namespace<(FieldKind, u8)>,
    pub phases: Namespace,
    pub has_declared_tags: bool,
}

/// Where an attribute's value comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Stored,
    Derived,
    Meta,
}

pub(super) struct EffectFacts {
    pub is_lasting: bool,
    /// For a parameter without a default, where it is first used.
    pub params: Namespace<Option<Span>>,
}

impl Names {
    pub fn declare(sections: &Sections, imports: &Imports, report: &Report) -> Self {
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
        let effects = sections
            .effects
            .iter()
            .map(|(name, field)| (*name, effect_facts(field.node, report)));
        let curves = sections
            .curves
            .keys()
            .copied()
            .chain(imports.curves.keys().map(String::as_str));
        Self {
            attributes: Namespace::new("attribute", attributes),
            effects: Namespace::new("effect", effects),
            abilities: plain("ability", sections.abilities.keys().copied()),
            archetypes: plain("archetype", sections.archetypes.keys().copied()),
            curves: Namespace::new(
                "curve",
                curves.map(|name| (name, ())).collect::<BTreeMap<_, _>>(),
            ),
            fields: fields(&sections.context, report),
            phases: plain("phase", phase_order(&sections.phases)),
            has_declared_tags: !(sections.tags.is_empty() && imports.tags.is_empty()),
        }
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
fn effect_facts(effect: &Node, report: &Report) -> EffectFacts {
    let mut params = BTreeMap::new();
    if let Some(Value::Table(defaults)) = effect.entry("params").map(|entry| &entry.node.value) {
        params.extend(defaults.iter().map(|entry| (&*entry.key, None)));
    }
    effect.visit(&mut |node| {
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
    });
    if params.len() > MAX_VARIABLES {
        report.error(too_many(effect.span, "parameters", MAX_VARIABLES));
    }
    EffectFacts {
        is_lasting: effect.entry("duration").is_some(),
        params: Namespace::new("parameter", params.into_iter().take(MAX_VARIABLES)),
    }
}

fn fields(context: &Section, report: &Report) -> Namespace<(FieldKind, u8)> {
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
