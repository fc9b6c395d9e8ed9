//! The rows of a table with named columns, as archetypes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Item, Reader};
use crate::import::{self, plain_heading};
use crate::lang::names::LEVEL;
use crate::source::document::{KeyValue, Node, Text, Value};
use crate::source::files::ImportUse;
use crate::source::report::Problem;
use crate::source::table::Field;

/// The attributes that a column may name.
pub(super) struct Columns<'a> {
    exact: BTreeSet<&'a str>,
    /// Without spacing and letter case. `None` where that makes two alike.
    plain: BTreeMap<String, Option<&'a str>>,
}

impl<'a> Columns<'a> {
    pub fn new(attributes: impl Iterator<Item = &'a str>) -> Self {
        let exact: BTreeSet<_> = attributes.chain([LEVEL]).collect();
        let mut plain = BTreeMap::new();
        for &name in &exact {
            plain
                .entry(plain_heading(name))
                .and_modify(|it| *it = None)
                .or_insert(Some(name));
        }
        Self { exact, plain }
    }

    fn attribute(&self, heading: &str) -> Option<&'a str> {
        let exact = self.exact.get(heading).copied();
        exact.or_else(|| *self.plain.get(&plain_heading(heading))?)
    }

    pub fn archetypes(&self, reader: &mut Reader, item: Item) -> Vec<(String, KeyValue)> {
        let ignored = item.table.into_iter().flat_map(|it| it.words("ignore"));
        let ignored = Vec::from_iter(ignored.map(|it| it.text));
        let reading = ImportUse::Named {
            ignored: ignored.iter().map(|it| (*it).to_owned()).collect(),
        };
        let rows = reader.read(item.file, reading, |name, bytes| {
            import::archetypes_for(name, bytes, &ignored, &|it| self.attribute(it).is_some())
        });
        let rows = rows.unwrap_or_default();
        let headings = rows
            .iter()
            .flat_map(|row| &row.attributes)
            .map(|(it, _)| it.as_str());
        let attributes = self.check(headings.collect(), item.file);
        let (span, extends) = (
            item.file.span(),
            item.table.and_then(|it| it.get("extends")),
        );
        let entry = |key: &str, value| KeyValue {
            key: key.into(),
            key_span: span,
            node: Node { span, value },
        };
        let archetype = |row: &import::Archetype| {
            let numbers = row.attributes.iter().filter_map(|(heading, number)| {
                Some(entry(
                    attributes.get(heading.as_str())?,
                    Value::Number(*number),
                ))
            });
            let texts = (row.display.iter())
                .map(|(heading, text)| entry(heading, Value::Text(Text::imported(text))));
            let own = [
                entry("attributes", Value::Table(numbers.collect())),
                entry("display", Value::Table(texts.collect())),
            ];
            let (name, keys) = (
                item.named(&row.name),
                own.into_iter().chain(extends.map(Field::to_entry)),
            );
            let whole = entry(&name, Value::Table(keys.collect()));
            (name, whole)
        };
        rows.iter().map(archetype).collect()
    }

    /// The attribute of each column of numbers. A column without one of its own is reported.
    fn check<'h>(&self, headings: BTreeSet<&'h str>, file: Field) -> BTreeMap<&'h str, &'a str> {
        let mut columns = BTreeMap::new();
        for heading in headings {
            let problem = match self
                .attribute(heading)
                .map(|it| (it, columns.insert(it, heading)))
            {
                Some((_, None)) => continue,
                Some((attribute, Some(other))) => {
                    let message =
                        format!("the columns `{other}` and `{heading}` both name `{attribute}`");
                    Problem::new(file.span(), message).hint("remove or rename one of them")
                }
                None => {
                    let way_out =
                        format!("leave it out with `{{ file = …, ignore = [\"{heading}\"] }}`");
                    let known = Vec::from_iter(
                        self.exact
                            .iter()
                            .copied()
                            .take_while(|_| file.report.can_suggest()),
                    );
                    let message =
                        format!("the column `{heading}` holds numbers, but names no attribute");
                    Problem::new(file.span(), message).hint(
                        match file.report.suggest(heading, &known) {
                            Some(name) => format!("did you mean `{name}`? If not, {way_out}"),
                            None => format!("define the attribute, or {way_out}"),
                        },
                    )
                }
            };
            file.report.error(problem);
        }
        columns
            .into_iter()
            .map(|(attribute, heading)| (heading, attribute))
            .collect()
    }
}
