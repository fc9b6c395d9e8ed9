//! A ruleset as others get it: clients on a reload, and whoever has a recording.

use std::ops::Range;

use serde_json::{Map, Value};
use toml_parser::lexer::TokenKind;

use crate::import::{self, Imported, TagList};
use crate::source::document;
use crate::source::files::ImportUse;
use crate::source::report::Diagnostics;
use crate::{Rules, Sources};

/// The keys whose text only people read, or that name where a ruleset is kept.
const NOTES: [&[&str]; 5] = [
    &["tags"],
    &["scenario", "title"],
    &["scenario", "rules"],
    &["simulation", "title"],
    &["simulation", "rules"],
];

impl Rules {
    /// Sources that load as these rules, and tell nothing else. They have no comments, and are
    /// named from the folder that holds their TOML files.
    ///
    /// An import is found by name, so one that leaves that folder and comes back, as
    /// `../rules/a.csv` does, needs the folder's own name too. Loading is the only way to tell.
    pub fn relative_sources(&self) -> Sources {
        let mut sources = self.sources().clone();
        for file in &mut sources.files {
            file.text = without_notes(&file.text);
        }
        // The builder may have been given tables that no file imports.
        sources
            .imports
            .retain(|name, _| self.0.origin.imported.contains_key(name));
        for (name, bytes) in &mut sources.imports {
            if let Some(data) = data_alone(name, bytes, &self.0.origin.imported[name]) {
                *bytes = data;
            }
        }
        if sources.imports.is_empty() {
            return sources.renamed(0);
        }
        let loads_alike = |renamed: &Sources| {
            let loaded = self.recompile(renamed.clone());
            loaded.is_ok_and(|loaded| loaded.hash() == self.hash())
        };
        let mut renamings = (0..sources.depth()).map(|kept| sources.renamed(kept));
        renamings.find(loads_alike).unwrap_or(sources)
    }
}

/// The TOML of a file that has loaded, without its comments and [`NOTES`].
fn without_notes(text: &str) -> String {
    let tokens = toml_parser::Source::new(text).lex();
    let comments = tokens.filter(|token| token.kind() == TokenKind::Comment);
    let mut cuts: Vec<(Range<usize>, &str)> = comments
        .map(|token| (token.span().start()..token.span().end(), ""))
        .collect();
    let root = document::parse(0, text, &Diagnostics::default());
    for keys in NOTES {
        let mut keys = keys.iter();
        let Some(notes) = keys.try_fold(&root, |node, key| Some(&node.entry(key)?.node)) else {
            continue;
        };
        notes.visit(&mut |node| cuts.extend(node.as_str().map(|_| (node.span.range(), "''"))));
    }
    // Every included file is among the sources, under a name that the globs may no longer match.
    cuts.extend(root.entry("include").map(|it| (it.node.span.range(), "[]")));
    cuts.sort_by_key(|(range, _)| range.start);
    let (mut kept, mut from) = (String::new(), 0);
    for (range, stand_in) in cuts {
        if let Some(before) = text.get(from..range.start) {
            kept.extend([before, stand_in]);
            from = range.end;
        }
    }
    kept + &text[from..]
}

/// A row's name, and its cells by heading.
type Row = (String, Vec<(String, Value)>);

/// An imported file written again from what the rules take of it, and so without its comments,
/// titles and unread columns. It is read back, since it must mean the same.
fn data_alone(name: &str, bytes: &[u8], reading: &ImportUse) -> Option<Vec<u8>> {
    let data_of = |name, bytes: &[u8]| match reading {
        ImportUse::Keyed => data_of(name, bytes),
        ImportUse::Named { ignored } => {
            let ignored = Vec::from_iter(ignored.iter().map(String::as_str));
            import::archetypes(name, bytes, &ignored)
                .ok()
                .map(Imported::Archetypes)
        }
        ImportUse::Both => None,
    };
    let data = data_of(name, bytes)?;
    let extension = name.rsplit('.').next()?.to_lowercase();
    let written = match (&data, extension.as_str()) {
        (_, "json") => json(rows(&data)),
        (_, "csv" | "tsv")
        | (Imported::Curves(_) | Imported::Attributes(_) | Imported::Archetypes(_), _) => {
            csv(&rows(&data))?
        }
        (Imported::Tags(list), _) => ini(list),
    };
    (sorted(data_of(name, &written)?) == sorted(data)).then_some(written)
}

fn data_of(name: &str, bytes: &[u8]) -> Option<Imported> {
    let mut data = import::read(name, bytes).ok()?;
    if let Imported::Tags(list) = &mut data {
        let (mut tags, redirects) = (list.tags.clone(), list.redirects.clone());
        tags.iter_mut().for_each(|tag| tag.comment.clear());
        *list = TagList {
            tags,
            redirects,
            ..TagList::default()
        };
    }
    Some(data)
}

/// The order of named columns means nothing.
fn sorted(mut data: Imported) -> Imported {
    if let Imported::Archetypes(rows) = &mut data {
        for row in rows {
            row.attributes.sort_by(|a, b| a.0.cmp(&b.0));
            row.display.sort();
        }
    }
    data
}

fn rows(data: &Imported) -> Vec<Row> {
    match data {
        Imported::Curves(curves) => Vec::from_iter(curves.iter().map(|curve| {
            let cells = curve.keys.iter().map(|&(x, y)| (x.to_string(), y.into()));
            (curve.name.clone(), cells.collect())
        })),
        Imported::Attributes(attributes) => Vec::from_iter(
            attributes
                .iter()
                .map(|it| (it.name.clone(), vec![("BaseValue".into(), it.base.into())])),
        ),
        Imported::Archetypes(rows) => Vec::from_iter(rows.iter().map(|row| {
            let numbers = row
                .attributes
                .iter()
                .map(|(it, number)| (it.clone(), (*number).into()));
            let texts = row
                .display
                .iter()
                .map(|(it, text)| (it.clone(), text.as_str().into()));
            (row.name.clone(), numbers.chain(texts).collect())
        })),
        Imported::Tags(list) => Vec::from_iter(list.tags.iter().map(|it| {
            (
                it.name.clone(),
                vec![("Tag".into(), it.name.as_str().into())],
            )
        })),
    }
}

fn json(rows: Vec<Row>) -> Vec<u8> {
    let object = |(name, cells): Row| {
        Map::from_iter([("Name".into(), name.into())].into_iter().chain(cells))
    };
    Value::from_iter(rows.into_iter().map(object))
        .to_string()
        .into()
}

fn csv(rows: &[Row]) -> Option<Vec<u8>> {
    let cells = rows.iter().flat_map(|(_, cells)| cells);
    let columns = Map::from_iter(cells.map(|(heading, _)| (heading.clone(), Value::Null)));
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_field("---").ok()?;
    writer.write_record(columns.keys()).ok()?;
    for (name, cells) in rows {
        let mut row = columns.clone();
        row.extend(cells.iter().cloned());
        let text = |cell: &Value| match cell.as_f64() {
            Some(number) => number.to_string(),
            None => cell.as_str().unwrap_or_default().into(),
        };
        writer.write_field(name).ok()?;
        writer.write_record(row.values().map(text)).ok()?;
    }
    writer.into_inner().ok()
}

fn ini(list: &TagList) -> Vec<u8> {
    let mut text = String::from("[/Script/GameplayTags.GameplayTagsSettings]\n");
    for tag in &list.tags {
        text += &format!("+GameplayTagList=(Tag=\"{}\")\n", tag.name);
    }
    for import::Redirect { old, new } in &list.redirects {
        text += &format!("+GameplayTagRedirects=(OldTagName=\"{old}\",NewTagName=\"{new}\")\n");
    }
    text.into()
}
