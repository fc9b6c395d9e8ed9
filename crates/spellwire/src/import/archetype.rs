//! Tables with named columns: a row for each kind of actor.

use std::collections::{HashMap, HashSet};

use super::error::{Fault, Quoted};
use super::number::{Notation, is_number};
use super::table::{Field, Kind, Row, Table, plain_heading};

/// One row of a table with named columns. Empty cells are left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Archetype {
    /// The row's name, as written.
    pub name: String,
    /// Its cells in the columns of numbers, by heading.
    pub attributes: Vec<(String, f64)>,
    /// Its other cells, by heading.
    pub display: Vec<(String, String)>,
}

/// Whether a table that could not be read as another kind is more than that kind with a mistake.
pub(super) fn is_meant(table: &Table) -> bool {
    let fields = || table.rows.iter().flat_map(|row| &row.fields);
    Kind::of(fields().map(|it| &*it.heading)) == Kind::Curves
        && !fields().any(|it| is_number(&it.heading.text))
        && fields().any(|it| is_number(&it.value.text))
}

pub(super) fn from_table(
    mut table: Table,
    ignore: &[&str],
    is_attribute: &dyn Fn(&str) -> bool,
) -> Result<Vec<Archetype>, Fault> {
    table.check_row_names()?;
    let ignored: HashSet<_> = ignore.iter().map(|it| plain_heading(it)).collect();
    for row in &mut table.rows {
        row.fields
            .retain(|it| !ignored.contains(&plain_heading(&it.heading.text)));
        check_headings(row)?;
        row.fields.retain(|it| !it.value.text.is_empty());
    }
    let fields = || table.rows.iter().flat_map(|row| &row.fields);
    let mut holds_numbers = HashMap::new();
    for Field { heading, value } in fields() {
        *holds_numbers.entry(heading.text.as_str()).or_insert(true) &= is_number(&value.text);
    }
    holds_numbers
        .iter_mut()
        .for_each(|(heading, holds)| *holds |= is_attribute(heading));
    let is_numeric = |field: &&Field| holds_numbers[field.heading.text.as_str()];
    let notation = Notation::of(table.habit, fields().filter(is_numeric).map(|it| &it.value));
    let archetype = |row: &Row| {
        let (numbers, texts): (Vec<_>, Vec<_>) = row.fields.iter().partition(is_numeric);
        let number = |it: &Field| Ok((it.heading.text.clone(), notation.value(row, it)?));
        let text = |it: &Field| (it.heading.text.clone(), it.value.text.clone());
        Ok(Archetype {
            name: row.name.text.clone(),
            attributes: numbers
                .into_iter()
                .map(number)
                .collect::<Result<_, Fault>>()?,
            display: texts.into_iter().map(text).collect(),
        })
    };
    table.rows.iter().map(archetype).collect()
}

fn check_headings(row: &Row) -> Result<(), Fault> {
    let mut seen = HashSet::new();
    for Field { heading, value } in &row.fields {
        if heading.text.is_empty() {
            return Err(value.fault(format!("{} has no heading", Quoted(&value.text))));
        } else if is_number(&heading.text) {
            let text = Quoted(&heading.text);
            return Err(heading.fault(format!(
                "the heading {text} is a number, as in a curve table, and not a name"
            )));
        } else if !seen.insert(heading.text.to_lowercase()) {
            return Err(heading.fault(format!("the heading {} is repeated", Quoted(&heading.text))));
        }
    }
    Ok(())
}
