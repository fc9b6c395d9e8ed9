//! What the ruleset defines, numbered before any of it is compiled, with the few facts about
//! each definition that others depend on.

use std::collections::{BTreeMap, BTreeSet};

use crate::FieldKind;
use crate::source::document::KeyValue;
use crate::source::report::Diagnostics;
use crate::source::span::{Span, Word};

/// The attribute that every ruleset has.
pub(crate) const LEVEL: &str = "Level";

/// Things of one kind. A thing's position is its id.
pub(crate) struct Namespace<Facts = ()> {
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
    pub fn find(&self, name: Word, report: &Diagnostics) -> Option<usize> {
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

    pub fn entry(&self, position: usize) -> (&str, &Facts) {
        let (name, facts) = &self.entries[position];
        (name, facts)
    }

    pub fn facts(&self, position: usize) -> &Facts {
        &self.entries[position].1
    }
}

pub(crate) struct Names {
    pub attributes: Namespace<Storage>,
    pub effects: Namespace<EffectFacts>,
    pub abilities: Namespace,
    pub archetypes: Namespace,
    pub curves: Namespace,
    /// With a flag's bit.
    pub fields: Namespace<(FieldKind, u8)>,
    pub phases: Namespace,
    pub formulas: Namespace<NamedFormula>,
    pub routines: Namespace<Routine>,
    pub has_declared_tags: bool,
    /// Those that an imported list redirects to nothing, in lower case.
    pub removed_tags: BTreeSet<String>,
}

/// Where an attribute's value comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    Stored,
    Derived,
    Meta,
}

pub(crate) struct EffectFacts {
    pub is_lasting: bool,
    /// For a parameter without a default, where it is first used.
    pub params: Namespace<Option<Span>>,
}

/// An entry of `[formulas]`. It stays text, since what it means depends on where it is used.
pub(crate) struct NamedFormula {
    /// Of its name.
    pub span: Span,
    pub args: Vec<(String, Span)>,
    pub value: KeyValue,
}

/// An entry of `[routines]`, likewise.
pub(crate) struct Routine {
    pub span: Span,
    /// With their defaults, by name.
    pub args: Vec<KeyValue>,
    pub steps: KeyValue,
    /// Whether it, or a routine that it runs, gives `amount` a value.
    pub gives_amount: bool,
}
