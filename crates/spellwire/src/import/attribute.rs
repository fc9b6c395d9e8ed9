//! `AttributeMetaData` tables.

use std::collections::HashMap;

use super::error::{Fault, Quoted};
use super::number::Notation;
use super::table::{BASE_COLUMN, Row, Table};

/// One row of an attribute table. Unreal enforces neither `MinValue` nor
/// `MaxValue`, so tables carry meaningless ones, and they are left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attribute {
    /// `Mana` for the row `HeroSet.Mana`.
    pub name: String,
    /// The row's `BaseValue`.
    pub base: f64,
}

pub(super) fn from_table(table: &Table) -> Result<Vec<Attribute>, Fault> {
    table.check_row_names()?;
    let fields = table.rows.iter().flat_map(|row| &row.fields);
    let numbers = fields.filter(|field| {
        let mut columns = [BASE_COLUMN, "MinValue", "MaxValue"].into_iter();
        columns.any(|column| field.heading.names(column))
    });
    let notation = Notation::of(table.habit, numbers.map(|field| &field.value));
    let mut seen = HashMap::new();
    let mut attributes = Vec::new();
    for row in &table.rows {
        let name = name_without_set(row)?;
        if let Some(first) = seen.insert(name, &row.name) {
            return Err(row.name.fault(format!(
                "{} and {} ({}) would both become {}; rename one",
                Quoted(&row.name.text),
                Quoted(&first.text),
                first.place,
                Quoted(name),
            )));
        }
        let base = notation.value(row, row.required(BASE_COLUMN)?)?;
        let name = name.to_owned();
        attributes.push(Attribute { name, base });
    }
    Ok(attributes)
}

fn name_without_set(row: &Row) -> Result<&str, Fault> {
    let name = row.name.text.rsplit('.').next().filter(|n| !n.is_empty());
    name.ok_or_else(|| {
        let text = Quoted(&row.name.text);
        row.name.fault(format!("{text} is not `Set.Attribute`"))
    })
}
