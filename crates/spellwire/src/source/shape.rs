//! Which keys each table has. The reader checks files against these shapes and the JSON Schema
//! is printed from them, so the two cannot disagree.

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
