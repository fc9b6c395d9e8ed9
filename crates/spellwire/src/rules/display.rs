//! What a definition hands to the game's interface.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Definition, Rules};
use crate::lang::template::Template;

/// A definition's `display` table: names, icons, texts and whatever else the game wants.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct DisplayTable(pub(crate) BTreeMap<String, DisplayValue>);

/// One value of a [`DisplayTable`], as TOML has it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum DisplayValue {
    /// A string.
    Text(String),
    /// An integer or a float.
    Number(#[serde(serialize_with = "whole_if_possible")] f64),
    /// A boolean.
    Bool(bool),
    /// An array.
    List(Vec<DisplayValue>),
    /// A table.
    Table(DisplayTable),
}

fn whole_if_possible<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 && number.abs() < i64::MAX as f64 {
        serializer.serialize_i64(*number as i64)
    } else {
        serializer.serialize_f64(*number)
    }
}

impl DisplayTable {
    /// The value under a key.
    pub fn get(&self, key: &str) -> Option<&DisplayValue> {
        self.0.get(key)
    }

    /// The value under a key, if it is a string.
    pub fn get_str(&self, key: &str) -> Option<&str> {
        let DisplayValue::Text(text) = self.get(key)? else {
            return None;
        };
        Some(text)
    }

    /// Its `text`. In a description, the formulas in it have been filled in.
    pub fn text(&self) -> Option<&str> {
        self.get_str("text")
    }

    /// Every key with its value, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &DisplayValue)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }
}

/// What is kept of a definition only to describe it.
#[derive(Debug, Default)]
pub(crate) struct Shown {
    pub table: DisplayTable,
    pub text: Option<Template>,
    /// What each of an effect's modifiers of abilities changes, in the designer's words.
    pub modified: Vec<String>,
}

impl Rules {
    /// The `display` of an attribute, effect, ability or archetype, as it is written. It is empty if
    /// there is none. [`World::describe_ability`](crate::World::describe_ability) and its siblings
    /// fill in the `text`.
    pub fn display(&self, of: impl Into<Definition>) -> &DisplayTable {
        static EMPTY: DisplayTable = DisplayTable(BTreeMap::new());
        self.shown(of.into()).map_or(&EMPTY, |it| &it.table)
    }

    /// Whether other rules have the same [hash](Self::hash) and the same displays, so that nobody
    /// would notice a reload.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let mut displayed = self
            .0
            .origin
            .shown
            .keys()
            .chain(other.0.origin.shown.keys());
        self.hash() == other.hash() && displayed.all(|&it| self.display(it) == other.display(it))
    }

    pub(crate) fn shown(&self, of: Definition) -> Option<&Shown> {
        self.0.origin.shown.get(&of)
    }
}
