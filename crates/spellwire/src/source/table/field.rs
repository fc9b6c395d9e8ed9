//! One value of a document, read as the type that its key calls for.

use std::ops::RangeInclusive;

use super::Table;
use crate::source::document::{KeyValue, Node, Value};
use crate::source::limits::MAX_NAME_BYTES;
use crate::source::report::{Diagnostics, Problem};
use crate::source::shape::{Shape, Verbs};
use crate::source::span::{Span, Word};
use crate::source::suggest::{alternatives, nearest};

/// A value, with the key that it stands under.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub key: Word<'a>,
    pub node: &'a Node,
    pub report: &'a Diagnostics,
}

impl<'a> Field<'a> {
    pub fn root(node: &'a Node, report: &'a Diagnostics) -> Self {
        Self {
            key: Word {
                text: "",
                span: node.span,
            },
            node,
            report,
        }
    }

    pub fn of(entry: &'a KeyValue, report: &'a Diagnostics) -> Self {
        Self {
            key: entry.name(),
            node: &entry.node,
            report,
        }
    }

    /// A copy that outlives its document.
    pub fn to_entry(self) -> KeyValue {
        KeyValue {
            key: self.key.text.into(),
            key_span: self.key.span,
            node: self.node.clone(),
        }
    }

    pub fn span(self) -> Span {
        self.node.span
    }

    /// Reports that this is not the `wanted` sort of value.
    pub fn expected<T>(self, wanted: &str) -> Option<T> {
        let found = match &self.node.value {
            Value::Text(text) => format!("\"{}\"", text.content),
            Value::Number(number) => number.to_string(),
            Value::Bool(truth) => truth.to_string(),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".into(),
            Value::Broken => return None,
        };
        let problem = Problem::new(
            self.span(),
            format!("`{}` cannot be {found}", self.key.text),
        );
        self.report.fail(problem.hint(format!("expected {wanted}")))
    }

    pub fn text(self) -> Option<&'a str> {
        self.node
            .as_str()
            .or_else(|| self.expected("text in quotes"))
    }

    pub fn word(self) -> Option<Word<'a>> {
        let text = self
            .node
            .as_str()
            .or_else(|| self.expected("a name in quotes"))?;
        Word {
            text,
            span: self.node.span_of(0..text.len()),
        }
        .checked(self.report)
    }

    pub fn bool(self) -> Option<bool> {
        let Value::Bool(truth) = self.node.value else {
            return self.expected("`true` or `false`, without quotes");
        };
        Some(truth)
    }

    pub fn is_true(self) -> bool {
        matches!(self.node.value, Value::Bool(true))
    }

    pub fn integer<T>(self, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i64> + PartialOrd + std::fmt::Display,
    {
        let whole = if let Value::Number(number) = self.node.value
            && number.fract() == 0.0
        {
            T::try_from(number as i64).ok()
        } else {
            None
        };
        whole.filter(|whole| range.contains(whole)).or_else(|| {
            self.expected(&format!(
                "a whole number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    /// Which of `words` this is.
    pub fn position_in(self, words: &[&str]) -> Option<usize> {
        let Some(text) = self.node.as_str() else {
            return self.expected(&alternatives(words));
        };
        words.iter().position(|word| *word == text).or_else(|| {
            let kind = format!("`{}` value", self.key.text);
            self.report
                .unknown(self.span(), &kind, text, words.iter().copied())
        })
    }

    pub fn items(self) -> impl ExactSizeIterator<Item = Field<'a>> {
        let items: &[Node] = if let Value::List(items) = &self.node.value {
            items
        } else {
            self.expected("a list in square brackets")
                .unwrap_or_default()
        };
        items.iter().map(move |node| Field { node, ..self })
    }

    /// A list of exactly `N` values.
    pub fn array<const N: usize>(self, wanted: &str) -> Option<[Field<'a>; N]> {
        if let Value::List(items) = &self.node.value
            && items.len() == N
        {
            let item = |index| Field {
                node: &items[index],
                ..self
            };
            return Some(std::array::from_fn(item));
        }
        self.expected(wanted)
    }

    /// The entries of a table whose keys are the user's own names.
    pub fn entries(self) -> impl Iterator<Item = Field<'a>> {
        let entries = self.raw_entries().unwrap_or_default().iter();
        entries
            .map(move |entry| self.child(entry))
            .filter(|f| f.key.checked(f.report).is_some())
    }

    pub fn table(self, shape: &'static Shape) -> Option<Table<'a>> {
        let mut meant = Vec::new();
        for entry in self
            .raw_entries()?
            .iter()
            .filter(|entry| shape.key(&entry.key).is_none())
        {
            let known = || shape.keys().map(|key| key.name);
            let kind = format!("{} key", shape.name);
            self.report
                .unknown::<()>(entry.key_span, &kind, &entry.key, known());
            if !self.report.is_full() {
                meant.extend(nearest(&entry.key, known()));
            }
        }
        for key in shape.keys().filter(|key| key.is_required) {
            if self.node.entry(key.name).is_none() && !meant.contains(&key.name) {
                let message = format!("this `{}` table has no `{}`", shape.name, key.name);
                let hint = format!("add `{}`. {}", key.name, key.help);
                self.report
                    .error(Problem::new(self.span(), message).hint(hint));
            }
        }
        Some(Table { field: self, shape })
    }

    /// A table that takes its shape from the one verb among its keys, and that verb's value.
    pub fn verb(self, verbs: &Verbs) -> Option<(Table<'a>, Field<'a>)> {
        let entries = self.raw_entries()?;
        let mut found = entries.iter().filter_map(|entry| {
            Some((
                entry,
                verbs.shapes().find(|shape| shape.name == &*entry.key)?,
            ))
        });
        match (found.next(), found.next()) {
            (Some((verb, shape)), None) => Some((self.table(shape)?, self.child(verb))),
            (Some((first, _)), Some((second, _))) => {
                let message = format!("`{}` and `{}` cannot share a table", first.key, second.key);
                let problem = Problem::new(second.key_span, message);
                self.report
                    .fail(problem.hint(format!("give each its own {}", verbs.name)))
            }
            (None, _) => self.verb_missing(entries, verbs),
        }
    }

    fn verb_missing<T>(self, entries: &[KeyValue], verbs: &Verbs) -> Option<T> {
        let names: Vec<_> = verbs.shapes().map(|shape| shape.name).collect();
        let is_unknown = |entry: &&KeyValue| verbs.shapes().all(|s| s.key(&entry.key).is_none());
        match entries.iter().find(is_unknown) {
            Some(entry) => self
                .report
                .unknown(entry.key_span, verbs.name, &entry.key, names),
            None => {
                let problem = Problem::new(self.span(), format!("this {} has no verb", verbs.name));
                self.report
                    .fail(problem.hint(format!("add {}", alternatives(&names))))
            }
        }
    }

    fn raw_entries(self) -> Option<&'a [KeyValue]> {
        let Value::Table(entries) = &self.node.value else {
            return self.expected("a table, such as `{ key = value }`");
        };
        Some(entries)
    }

    pub fn child(self, entry: &'a KeyValue) -> Field<'a> {
        Self::of(entry, self.report)
    }
}

impl Word<'_> {
    /// Itself, if it can be a name.
    pub fn checked(self, report: &Diagnostics) -> Option<Self> {
        let message = if self.text.is_empty() {
            "a name cannot be empty".to_owned()
        } else if self.text.len() > MAX_NAME_BYTES {
            format!("this name is longer than the limit of {MAX_NAME_BYTES} bytes")
        } else if self.text.contains(char::is_control) {
            format!("the name `{}` has a control character", self.text)
        } else {
            return Some(self);
        };
        report.fail(
            Problem::new(self.span, message).hint("choose a short name of visible characters"),
        )
    }
}
