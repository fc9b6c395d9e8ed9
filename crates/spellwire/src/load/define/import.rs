//! `[import]`: Unreal's files as parts of a ruleset.

use std::collections::BTreeMap;

use super::curve::interpolation;
use crate::import::{self, ImportError, Redirect};
use crate::load::merge::Sections;
use crate::load::read::{Document, Files};
use crate::load::shape::ruleset::CURVE_FILE;
use crate::rules::{Curve, CurveShape};
use crate::source::limits::MAX_DEFINITIONS;
use crate::source::report::{Problem, defined_twice, too_many};
use crate::source::span::{Span, Word};
use crate::source::table::{Field, Section};

/// What the imported files define, each with the place that imports it.
#[derive(Default)]
pub(in crate::load) struct Imports {
    pub curves: BTreeMap<String, (Curve, Span)>,
    pub attributes: BTreeMap<String, (f64, Span)>,
    pub tags: BTreeMap<String, Span>,
    pub redirects: Vec<(Redirect, Span)>,
    pub removed_tags: Vec<String>,
}

impl Imports {
    pub fn read(sections: &Sections, documents: &[Document], files: &mut Files) -> Self {
        let mut imports = Self::default();
        let mut reader = Reader { documents, files };
        for table in &sections.imports {
            for (file, shape) in table.items("curves").filter_map(curve_file) {
                let curves = reader.read(file, import::curves).into_iter().flatten();
                let curves = curves.map(|import::Curve { name, keys, .. }| {
                    (name.clone(), Curve { name, keys, shape })
                });
                insert_all(
                    &mut imports.curves,
                    &sections.curves,
                    "curves",
                    file,
                    curves,
                );
            }
            for file in table.items("attributes") {
                let rows = reader.read(file, import::attributes).into_iter().flatten();
                let rows = rows.map(|row| (row.name, row.base));
                insert_all(
                    &mut imports.attributes,
                    &sections.attributes,
                    "attributes",
                    file,
                    rows,
                );
            }
            for file in table.items("tags") {
                let Some(list) = reader.read(file, import::tags) else {
                    continue;
                };
                imports
                    .tags
                    .extend(list.tags.into_iter().map(|tag| (tag.name, file.span())));
                imports.removed_tags.extend(list.removed);
                imports.redirects.extend(
                    list.redirects
                        .into_iter()
                        .map(|redirect| (redirect, file.span())),
                );
            }
        }
        imports
    }
}

struct Reader<'a, 'r> {
    documents: &'a [Document],
    files: &'a mut Files<'r>,
}

impl Reader<'_, '_> {
    fn read<T>(
        &mut self,
        file: Field,
        parse: fn(&str, &[u8]) -> Result<T, ImportError>,
    ) -> Option<T> {
        let relative = file.text()?;
        let problem = match self
            .files
            .import(&self.documents[file.span().file()], relative)
        {
            Ok((name, bytes)) => match parse(&name, bytes) {
                Ok(imported) => return Some(imported),
                Err(error) => Problem::new(file.span(), error.to_string())
                    .hint("correct the file, or export it again"),
            },
            Err(error) => Problem::new(file.span(), format!("cannot import `{relative}`: {error}"))
                .hint("the path is relative to this file"),
        };
        file.report.error(problem);
        file.report.note_missing_definitions();
        None
    }
}

fn curve_file(item: Field) -> Option<(Field, CurveShape)> {
    if !item.node.is_table() {
        return Some((item, CurveShape::default()));
    }
    let table = item.table(&CURVE_FILE)?;
    Some((table.get("file")?, interpolation(table)))
}

fn insert_all<T>(
    imported: &mut BTreeMap<String, (T, Span)>,
    written: &Section,
    title: &str,
    file: Field,
    rows: impl Iterator<Item = (String, T)>,
) {
    let span = file.span();
    for (name, value) in rows {
        let Some(word) = (Word { text: &name, span }).checked(file.report) else {
            continue;
        };
        let first = written.get(word.text).map(|field| field.key.span);
        if let Some(first) = first.or(imported.get(&name).map(|(_, span)| *span)) {
            file.report.error(defined_twice(title, word, first));
        } else if imported.len() + written.len() >= MAX_DEFINITIONS {
            return file.report.error(too_many(span, title, MAX_DEFINITIONS));
        } else {
            imported.insert(name, (value, span));
        }
    }
}
