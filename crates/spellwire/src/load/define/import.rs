//! `[import]`: Unreal's files as parts of a ruleset.

mod archetype;

use std::collections::BTreeMap;

use self::archetype::Columns;
use super::curve::interpolation;
use crate::formula::Curve;
use crate::import::{self, ImportError, Redirect, TagList};
use crate::load::merge::Sections;
use crate::load::read::{Document, Files};
use crate::load::shape::ruleset::{ARCHETYPE_FILE, CURVE_FILE, TABLE_FILE};
use crate::source::document::KeyValue;
use crate::source::files::ImportUse;
use crate::source::limits::MAX_DEFINITIONS;
use crate::source::report::{Problem, defined_twice, too_many};
use crate::source::shape::Shape;
use crate::source::span::{Span, Word};
use crate::source::table::{Field, Section, Table};

/// What the imported files define, each with the place that imports it.
#[derive(Default)]
pub(in crate::load) struct Imports {
    pub curves: BTreeMap<String, (Curve, Span)>,
    pub attributes: BTreeMap<String, (f64, Span)>,
    /// Each as if it were written in `[archetypes]`.
    pub archetypes: BTreeMap<String, (KeyValue, Span)>,
    pub tags: BTreeMap<String, Span>,
    pub redirects: Vec<(Redirect, Span)>,
    pub removed_tags: Vec<String>,
}

impl Imports {
    pub fn read(sections: &Sections, documents: &[Document], files: &mut Files) -> Self {
        let mut imports = Self::default();
        let mut reader = Reader { documents, files };
        let items = |key, shape| {
            let items = sections.imports.iter().flat_map(move |it| it.items(key));
            items.filter_map(move |item| Item::of(item, shape))
        };
        for item in items("curves", &CURVE_FILE) {
            let shape = item.table.map(interpolation).unwrap_or_default();
            let curves = reader
                .read(item.file, ImportUse::Keyed, import::curves)
                .into_iter()
                .flatten();
            let curves = curves.map(|import::Curve { name, keys, .. }| {
                let name = item.named(&name);
                (name.clone(), Curve { name, keys, shape })
            });
            insert_all(
                &mut imports.curves,
                &sections.curves,
                "curves",
                item.file,
                curves,
            );
        }
        for item in items("attributes", &TABLE_FILE) {
            let rows = reader
                .read(item.file, ImportUse::Keyed, import::attributes)
                .into_iter()
                .flatten();
            let rows = rows.map(|row| (item.named(&row.name), row.base));
            insert_all(
                &mut imports.attributes,
                &sections.attributes,
                "attributes",
                item.file,
                rows,
            );
        }
        for item in items("tags", &TABLE_FILE) {
            if let Some(list) = reader.read(item.file, ImportUse::Keyed, import::tags) {
                imports.add_tags(list, item);
            }
        }
        let imported = imports.attributes.keys().map(String::as_str);
        let columns = Columns::new(sections.attributes.keys().copied().chain(imported));
        for item in items("archetypes", &ARCHETYPE_FILE) {
            let rows = columns.archetypes(&mut reader, item).into_iter();
            insert_all(
                &mut imports.archetypes,
                &sections.archetypes,
                "archetypes",
                item.file,
                rows,
            );
        }
        imports
    }

    fn add_tags(&mut self, list: TagList, item: Item) {
        let span = item.file.span();
        self.tags
            .extend(list.tags.iter().map(|tag| (item.named(&tag.name), span)));
        self.removed_tags
            .extend(list.removed.iter().map(|it| item.named(it)));
        self.redirects.extend(list.redirects.iter().map(|it| {
            let (old, new) = (item.named(&it.old), item.named(&it.new));
            (Redirect { old, new }, span)
        }));
    }
}

/// One entry of a list in `[import]`.
#[derive(Clone, Copy)]
struct Item<'a> {
    file: Field<'a>,
    /// Absent if it is just a path.
    table: Option<Table<'a>>,
    prefix: &'a str,
}

impl<'a> Item<'a> {
    fn of(item: Field<'a>, shape: &'static Shape) -> Option<Self> {
        let table = item.node.is_table().then(|| item.table(shape)).flatten();
        Some(Self {
            file: table.map_or(Some(item), |it| it.get("file"))?,
            table,
            prefix: table
                .and_then(|it| it.get("prefix")?.text())
                .unwrap_or_default(),
        })
    }

    fn named(&self, row: &str) -> String {
        format!("{}{row}", self.prefix)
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
        reading: ImportUse,
        parse: impl FnOnce(&str, &[u8]) -> Result<T, ImportError>,
    ) -> Option<T> {
        let relative = file.text()?;
        let problem =
            match self
                .files
                .import(&self.documents[file.span().file()], relative, reading)
            {
                Ok((name, bytes)) => match parse(&name, bytes) {
                    Ok(imported) => return Some(imported),
                    Err(error) => Problem::new(file.span(), error.to_string())
                        .hint("correct the file, or export it again"),
                },
                Err(error) => {
                    Problem::new(file.span(), format!("cannot import `{relative}`: {error}"))
                        .hint("the path is relative to this file")
                }
            };
        file.report.error(problem);
        file.report.note_missing_definitions();
        None
    }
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
