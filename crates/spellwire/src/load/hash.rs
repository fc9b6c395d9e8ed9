//! The hash by which a client and a server know that they have the same rules.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::Xxh3Default;

use super::read::Document;

use crate::rules::Definitions;
use crate::source::document::{KeyValue, Node, Value};
use crate::vm::Formula;

/// The top-level keys whose text is left out. Every other is hashed, whatever it is.
const UNHASHED: [&str; 8] = [
    // These are no part of the rules.
    "format",
    "include",
    "scenario",
    "simulation",
    // What these say can also come from elsewhere, so it is hashed from the definitions.
    "tick_rate",
    "tags",
    "curves",
    "import",
];

/// A save knows its own rules by their hash, so theirs must stay the same in later releases. These
/// sections keep their places, and any other counts only in rules that have it. Add none here.
const FIRST: [&str; 7] = [
    "context",
    "attributes",
    "effects",
    "abilities",
    "all_abilities",
    "archetypes",
    "phases",
];

/// The sections whose definitions may have a `display`, which is no part of the rules.
const DISPLAYED: [&str; 4] = ["attributes", "effects", "abilities", "archetypes"];

/// Hashes what the files say, and not their names, comments, layout or order of keys.
pub(super) fn of<'a>(
    documents: &'a [Document],
    imported_archetypes: impl Iterator<Item = &'a KeyValue>,
    defs: &Definitions,
) -> u64 {
    let mut hash = Fingerprint(Xxh3Default::new());
    let mut declared = BTreeMap::<_, Vec<_>>::new();
    let sections = documents.iter().flat_map(|it| it.root.entries());
    for section in sections.filter(|it| !UNHASHED.contains(&&*it.key)) {
        let entries = section.node.entries().iter().map(|it| (&*it.key, &it.node));
        let value = (!section.node.is_table()).then_some(("", &section.node));
        for entry in entries.chain(value) {
            declared.entry(&*section.key).or_default().push(entry);
        }
    }
    let imported = imported_archetypes.map(|it| (&*it.key, &it.node));
    declared.entry("archetypes").or_default().extend(imported);
    hash.count(defs.tick_rate.get() as usize);
    for title in FIRST {
        let entries = declared.remove(title).into_iter().flatten();
        if DISPLAYED.contains(&title) {
            hash.entries_with(entries, Fingerprint::definition);
        } else {
            hash.entries(entries);
        }
    }
    for (title, entries) in declared {
        hash.text(title);
        hash.entries(entries.into_iter());
    }
    hash.count(defs.tags.names().len());
    for (name, tag) in defs.tags.spellings() {
        hash.text(name);
        hash.count(tag.index());
    }
    for curve in &defs.curves {
        hash.text(&curve.name);
        hash.count(curve.shape as usize);
        hash.count(curve.keys.len());
        curve
            .keys
            .iter()
            .flat_map(|&(x, y)| [x, y])
            .for_each(|value| hash.number(value));
    }
    for attribute in &defs.attributes {
        hash.text(&attribute.name);
        hash.number(
            attribute
                .base
                .as_ref()
                .and_then(Formula::constant)
                .filter(|base| base.is_finite())
                .unwrap_or(0.0),
        );
    }
    hash.0.digest()
}

struct Fingerprint(Xxh3Default);

impl Fingerprint {
    fn count(&mut self, count: usize) {
        self.0.update(&(count as u64).to_le_bytes());
    }

    fn number(&mut self, number: f64) {
        self.0.update(&number.to_le_bytes());
    }

    /// A multi-line string has the line endings of the checkout.
    fn text(&mut self, text: &str) {
        text.split('\r')
            .for_each(|part| self.0.update(part.as_bytes()));
        self.0.update(&[0xff]);
    }

    fn entries<'a>(&mut self, entries: impl Iterator<Item = (&'a str, &'a Node)>) {
        self.entries_with(entries, Self::node);
    }

    fn entries_with<'a>(
        &mut self,
        entries: impl Iterator<Item = (&'a str, &'a Node)>,
        value: fn(&mut Self, &Node),
    ) {
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(key, _)| *key);
        self.count(entries.len());
        for (key, node) in entries {
            self.text(key);
            value(self, node);
        }
    }

    fn definition(&mut self, node: &Node) {
        if !node.is_table() {
            return self.node(node);
        }
        self.0.update(b"{");
        let entries = node.entries().iter().filter(|it| &*it.key != "display");
        self.entries(entries.map(|entry| (&*entry.key, &entry.node)));
    }

    fn node(&mut self, node: &Node) {
        match &node.value {
            Value::Text(text) => {
                self.0.update(b"'");
                self.text(&text.content);
            }
            Value::Number(number) => {
                self.0.update(b"#");
                self.number(*number);
            }
            Value::Bool(truth) => self.0.update(if *truth { b"t" } else { b"f" }),
            Value::List(items) => {
                self.0.update(b"[");
                self.count(items.len());
                items.iter().for_each(|item| self.node(item));
            }
            Value::Table(entries) => {
                self.0.update(b"{");
                self.entries(entries.iter().map(|entry| (&*entry.key, &entry.node)));
            }
            Value::Broken => {}
        }
    }
}
