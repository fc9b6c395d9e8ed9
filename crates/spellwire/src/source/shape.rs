//! Which keys each table has. The reader checks files against these shapes and the JSON Schema
//! is printed from them, so the two cannot disagree.

use super::document::{Node, Value};

/// One kind of table.
pub(crate) struct Shape {
    /// What messages call it. For a step or a timeline entry, its verb, which is its first key.
    pub name: &'static str,
    /// In groups, which shapes share.
    pub keys: &'static [&'static [Key]],
}

pub(crate) struct Key {
    pub name: &'static str,
    pub kind: Kind,
    /// What an editor shows on hover.
    pub help: &'static str,
    pub is_required: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A number, a boolean or a formula in a string.
    Formula,
    Bool,
    True,
    Integer,
    Text,
    Anything,
    Choice(&'static [&'static str]),
    List(&'static Kind),
    /// A table whose keys are the user's own names.
    Named(&'static Kind),
    Table(&'static Shape),
    /// A table with the user's own names beside the shape's keys.
    TableAndNamed(&'static Shape, &'static Kind),
    /// A table that takes its shape from the one verb among its keys.
    /// It is a function because steps hold steps.
    Verb(fn() -> &'static Verbs),
    Either(&'static [Kind]),
}

pub(crate) struct Verbs {
    pub name: &'static str,
    pub shapes: &'static [&'static [Shape]],
}

pub(crate) const NAMES: Kind = Kind::List(&Kind::Text);
pub(crate) const FORMULAS_BY_NAME: Kind = Kind::Named(&Kind::Formula);

/// A formula, or a list of them by level.
pub(crate) const QUANTITY: Kind = Kind::Either(&[Kind::Formula, Kind::List(&Kind::Formula)]);
pub(crate) const QUANTITIES_BY_NAME: Kind = Kind::Named(&QUANTITY);

pub(crate) const fn key(name: &'static str, kind: Kind, help: &'static str) -> Key {
    Key {
        name,
        kind,
        help,
        is_required: false,
    }
}

pub(crate) const fn required(name: &'static str, kind: Kind, help: &'static str) -> Key {
    Key {
        name,
        kind,
        help,
        is_required: true,
    }
}

pub(crate) const fn shape(name: &'static str, keys: &'static [&'static [Key]]) -> Shape {
    Shape { name, keys }
}

impl Kind {
    /// Calls `see` with each formula and each step in a value of this kind, and its kind.
    pub fn visit<'a>(self, node: &'a Node, see: &mut impl FnMut(Self, &'a Node)) {
        match (self, &node.value) {
            (Self::Formula, Value::Text(_)) => see(self, node),
            (Self::List(kind), Value::List(items)) => {
                items.iter().for_each(|item| kind.visit(item, see));
            }
            (Self::Named(kind), Value::Table(entries)) => {
                entries.iter().for_each(|it| kind.visit(&it.node, see));
            }
            (Self::Table(shape) | Self::TableAndNamed(shape, _), Value::Table(entries)) => {
                for entry in entries {
                    if let Some(key) = shape.key(&entry.key) {
                        key.kind.visit(&entry.node, see);
                    }
                }
            }
            (Self::Verb(verbs), Value::Table(_)) => {
                see(self, node);
                if let Some(shape) = verbs().shapes().find(|it| node.entry(it.name).is_some()) {
                    Self::Table(shape).visit(node, see);
                }
            }
            (Self::Either(kinds), _) => kinds.iter().for_each(|kind| kind.visit(node, see)),
            _ => {}
        }
    }
}

impl Shape {
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        self.keys.iter().copied().flatten()
    }

    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys().find(|key| key.name == name)
    }
}

impl Verbs {
    pub fn shapes(&self) -> impl Iterator<Item = &'static Shape> + use<> {
        self.shapes.iter().copied().flatten()
    }
}
