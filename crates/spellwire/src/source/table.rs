//! Typed reading of a document. Whatever does not fit is reported, and reads as absent.

mod field;

use std::collections::BTreeMap;

pub(crate) use self::field::Field;

use super::shape::{Kind, Shape};
use super::span::Word;

/// The entries of one top-level table, sorted by name.
pub(crate) type Section<'a> = BTreeMap<&'a str, Field<'a>>;

/// A table whose keys have been checked against its shape.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub field: Field<'a>,
    pub shape: &'static Shape,
}

impl<'a> Table<'a> {
    pub fn get(self, key: &str) -> Option<Field<'a>> {
        debug_assert!(
            self.shape.key(key).is_some(),
            "`{key}` is no {} key",
            self.shape.name
        );
        self.field
            .node
            .entry(key)
            .map(|entry| self.field.child(entry))
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Whether a key has been reported as unknown. It may be a missing one, misspelt.
    pub fn has_unknown_keys(self) -> bool {
        self.field
            .entries()
            .any(|entry| self.shape.key(entry.key.text).is_none())
    }

    pub fn word(self, key: &str) -> Option<Word<'a>> {
        self.get(key)?.word()
    }

    pub fn table(self, key: &str, shape: &'static Shape) -> Option<Self> {
        self.get(key)?.table(shape)
    }

    pub fn bool(self, key: &str) -> Option<bool> {
        self.get(key)?.bool()
    }

    pub fn items(self, key: &str) -> impl Iterator<Item = Field<'a>> + use<'a> {
        self.get(key).into_iter().flat_map(Field::items)
    }

    pub fn words(self, key: &str) -> impl Iterator<Item = Word<'a>> + use<'a> {
        self.items(key).filter_map(Field::word)
    }

    pub fn entries(self, key: &str) -> impl Iterator<Item = Field<'a>> + use<'a> {
        self.get(key).into_iter().flat_map(Field::entries)
    }

    /// The same, by name, so that the order in which they were written cannot matter.
    pub fn sorted_entries(self, key: &str) -> impl Iterator<Item = Field<'a>> + use<'a> {
        let mut entries: Vec<_> = self.entries(key).collect();
        entries.sort_by_key(|entry| entry.key.text);
        entries.into_iter()
    }

    /// The meaning of the word under `key`. `choices` lists the shape's words, in their order.
    pub fn choice<T: Copy>(self, key: &str, choices: &[(&str, T)]) -> Option<T> {
        let field = self.get(key)?;
        let Some(Kind::Choice(words)) = self.shape.key(key).map(|key| key.kind) else {
            unreachable!("`{key}` is not a choice");
        };
        debug_assert!(words.iter().eq(choices.iter().map(|(word, _)| word)));
        field.position_in(words).map(|position| choices[position].1)
    }
}
