//! Curve tables: a row for each curve and a column for each key.

use super::error::{Fault, Quoted};
use super::number::Notation;
use super::table::{Row, Table};

/// One row of a curve table. Unreal's files do not say how to interpolate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// The row's name, as written.
    pub name: String,
    /// At least one finite key and value, in rising order of key.
    pub keys: Vec<(f64, f64)>,
}

pub(super) fn from_table(table: &Table) -> Result<Vec<Curve>, Fault> {
    table.check_row_names()?;
    check_lengths(table)?;
    let fields = table.rows.iter().flat_map(|row| &row.fields);
    let notation = Notation::of(table.habit, fields.flat_map(|f| [&*f.heading, &f.value]));
    table.rows.iter().map(|row| curve(row, &notation)).collect()
}

/// Unreal exports the values of every curve under the keys of the longest. So a curve that stops
/// short of those keys may have had quite other ones, which the file does not hold.
fn check_lengths(table: &Table) -> Result<(), Fault> {
    let Some(longest) = table.rows.iter().rev().max_by_key(|row| row.fields.len()) else {
        return Ok(());
    };
    let shares_keys = |row: &Row| {
        let mut pairs = row.fields.iter().zip(&longest.fields);
        pairs.all(|(a, b)| a.heading.text == b.heading.text)
    };
    // Rows with keys of their own were written by hand, and mean what they say.
    if !table.rows.iter().all(shares_keys) {
        return Ok(());
    }
    for row in &table.rows {
        let filled = row.fields.iter().rposition(|it| !it.value.text.is_empty());
        let Some(length) = filled.map(|last| last + 1) else {
            continue;
        };
        if let Some(lacking) = longest.fields.get(length) {
            let cell = row.fields.get(length).map_or(&row.name, |it| &it.value);
            return Err(cell.fault(format!(
                "{} is shorter than the table, and its value for the key {} is missing; Unreal \
                 exports every curve under the longest curve's keys, so a shorter curve's own \
                 keys are lost; give all curves the same keys and export again, or move this \
                 curve to a table of its own",
                Quoted(&row.name.text),
                Quoted(&lacking.heading.text),
            )));
        }
    }
    Ok(())
}

fn curve(row: &Row, notation: &Notation) -> Result<Curve, Fault> {
    let name = row.name.text.clone();
    let mut keys = Vec::with_capacity(row.fields.len());
    for field in &row.fields {
        let heading = &field.heading;
        let key = notation.read(&heading.text).map_err(|problem| {
            heading.fault(format!("{problem}: a curve table's headings are its keys"))
        })?;
        keys.push((key, notation.value(row, field)?, heading));
    }
    if keys.is_empty() {
        return Err(row.name.fault(format!("{} has no keys", Quoted(&name))));
    }
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some([_, (key, _, heading)]) = keys.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(heading.fault(format!("the key {key} is repeated")));
    }
    let keys = keys.iter().map(|&(key, value, _)| (key, value)).collect();
    Ok(Curve { name, keys })
}
