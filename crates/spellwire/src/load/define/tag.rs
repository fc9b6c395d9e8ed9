//! `[tags]`, and the tags of imported lists.

use std::collections::BTreeMap;

use super::Imports;
use crate::lang::loader::Loader;
use crate::source::report::defined_twice;
use crate::source::span::Word;
use crate::source::table::{Field, Section};

pub(super) fn declare(loader: &Loader, written: &Section, imports: &Imports) {
    let mut seen = BTreeMap::new();
    for field in written.values() {
        if let Some(first) = seen.insert(field.key.text.to_lowercase(), field.key.span) {
            loader
                .report
                .error(defined_twice("tags", field.key, first).hint("tags ignore letter case"));
        }
        declare_nested(loader, field.key.text, *field);
    }
    for (name, &span) in &imports.tags {
        loader.declare_tag(Word { text: name, span });
    }
    for (redirect, span) in &imports.redirects {
        if let Some(new) = loader.declare_tag(Word {
            text: &redirect.new,
            span: *span,
        }) {
            loader.redirect_tag(&redirect.old, new);
        }
    }
}

/// `State.Stunned = "…"` without quotes is a table to TOML, but its meaning is plain.
fn declare_nested(loader: &Loader, name: &str, field: Field) {
    if loader
        .declare_tag(Word {
            text: name,
            ..field.key
        })
        .is_none()
    {
        return;
    }
    if field.node.is_table() {
        for child in field.entries() {
            declare_nested(loader, &format!("{name}.{}", child.key.text), child);
        }
    } else {
        field.text();
    }
}
