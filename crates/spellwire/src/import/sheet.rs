//! Delimited text as spreadsheets save it: finds the separator and the header.

use std::rc::Rc;

use super::error::{Fault, Place, Quoted};
use super::header;
use super::number::{Habit, is_number};
use super::table::{Cell, Field, Kind, NotNamed, Row, Table, check_cell_count};
use super::text::trim;

/// On a tie the later wins: a comma is the likeliest to be part of a cell.
const SEPARATORS: [(u8, Habit); 4] = [
    (b',', Habit::Point),
    (b'|', Habit::Unknown),
    (b';', Habit::Comma),
    (b'\t', Habit::Unknown),
];

/// A row that is not empty, without its trailing empty cells.
type Record = Vec<Cell>;

pub(super) fn read(text: &str) -> Result<Table, Fault> {
    let (separator, habit) = SEPARATORS
        .into_iter()
        .max_by_key(|&(separator, _)| fit(text, separator))
        .unwrap_or(SEPARATORS[0]);
    let mut records = Vec::new();
    split(text, separator, &mut records)?;
    let Some(header_index) = find_header(&records) else {
        return Err(Fault::whole(
            "no header found: expected a row of curve keys, or a `Tag` or `BaseValue` column",
        ));
    };
    let mut above = records;
    let mut records = above.split_off(header_index);
    let margin = margin(&records);
    for record in &mut records {
        record.drain(..margin);
    }
    let kind = kind_of(&records[0]);
    header::check_single(&above, &records)?;
    if kind == Kind::Curves {
        header::check_present(&records[0])?;
    }
    let header: Vec<_> = records.remove(0).into_iter().map(Rc::new).collect();
    if records.is_empty() && kind == Kind::Curves {
        return Err(header[0].fault("there are no rows under this header"));
    }
    check_cell_count(records.len().saturating_mul(header.len()))?;
    let rows = records.into_iter().map(|record| row(kind, &header, record));
    let rows = rows.collect::<Result<_, _>>()?;
    Ok(Table { kind, habit, rows })
}

/// Reads a table whose headings are names, whichever they are.
pub(super) fn read_named(text: &str) -> Result<Table, NotNamed> {
    let fit = |separator| {
        let mut records = Vec::new();
        let _ = split(text, separator, &mut records);
        let divided = records.iter().filter(|record| record.len() > 1).count();
        (find_named_header(&records).is_some(), divided)
    };
    let (separator, habit) = SEPARATORS
        .into_iter()
        .max_by_key(|&(separator, _)| fit(separator))
        .unwrap_or(SEPARATORS[0]);
    let mut records = Vec::new();
    split(text, separator, &mut records).map_err(NotNamed::OfAnotherKind)?;
    records.retain(|record| !is_comment(record));
    let Some(header_index) = find_named_header(&records) else {
        return Err(NotNamed::OfAnotherKind(Fault::whole(
            "no header found: expected a row of column names, such as `Name,Health,Armor`",
        )));
    };
    let mut records = records.split_off(header_index);
    let margin = margin(&records);
    for record in &mut records {
        record.drain(..margin);
    }
    let header: Vec<_> = records.remove(0).into_iter().map(Rc::new).collect();
    let is_meant = is_marked(header.iter().map(|it| &**it))
        && Kind::of(header.iter().map(|it| &**it)) == Kind::Curves;
    let rows = || {
        if records.is_empty() {
            return Err(header[0].fault("there are no rows under this header"));
        }
        check_cell_count(records.len().saturating_mul(header.len()))?;
        records
            .into_iter()
            .map(|record| row(Kind::Archetypes, &header, record))
            .collect()
    };
    let rows = rows().map_err(if is_meant {
        NotNamed::Faulty
    } else {
        NotNamed::OfAnotherKind
    })?;
    Ok(Table {
        kind: Kind::Archetypes,
        habit,
        rows,
    })
}

/// The first row without numbers that has a column for the rows' names, or else spans the table.
fn find_named_header(records: &[Record]) -> Option<usize> {
    let width = records.iter().map(Vec::len).max()?.max(2);
    let is_wordy =
        |record: &Record| record.len() > 1 && !record.iter().any(|it| is_number(&it.text));
    let widest = records.iter().position(|it| it.len() == width)?;
    let marked = records[..=widest]
        .iter()
        .rposition(|it| is_wordy(it) && is_marked(it.iter()));
    marked.or(Some(widest).filter(|&at| is_wordy(&records[at])))
}

fn is_marked<'a>(mut header: impl Iterator<Item = &'a Cell>) -> bool {
    header.any(|it| it.text == "---" || it.names("Name"))
}

fn is_comment(record: &Record) -> bool {
    // A table that is pasted from a chat or a wiki brings its fence along.
    ["# ", "```"]
        .iter()
        .any(|mark| record[0].text.starts_with(mark))
}

/// How well a separator explains the text: whether it gives a header that makes
/// sense, and how many rows it divides.
fn fit(text: &str, separator: u8) -> (bool, usize) {
    let mut records = Vec::new();
    // The rows before a fault still count, so the fault is reported for the right separator.
    let _ = split(text, separator, &mut records);
    let header = find_header(&records).map(|index| &records[index]);
    let divided = records.iter().filter(|record| record.len() > 1).count();
    (header.is_some_and(|h| has_headings(h)), divided)
}

fn split(text: &str, separator: u8, records: &mut Vec<Record>) -> Result<(), Fault> {
    // The `csv` crate lets an open quote swallow the rest of the file. This last
    // row, which no text can hold, shows when that has happened.
    const END: &str = "\0";
    let text = format!("{text}\n{END}");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut cells, mut breaks_in_cells) = (0, 0);
    for record in reader.records() {
        let record = record.map_err(|error| Fault::whole(error.to_string()))?;
        // A record's position is that of the empty lines before it.
        let line = record.position().map_or(1, |start| {
            let rest = text.bytes().skip(start.byte() as usize);
            start.line() as usize + rest.take_while(|&byte| byte == b'\n').count()
        });
        let row = line - breaks_in_cells;
        breaks_in_cells += record.as_slice().matches('\n').count();
        let place = |column| Place::Cell { line, row, column };
        if record.as_slice() == END {
            break;
        } else if record.as_slice().ends_with(END) {
            return Err(Fault::at(place(record.len()), "this quote is never closed"));
        }
        let texts: Vec<_> = record.iter().map(unquote).collect();
        let width = texts.iter().rposition(|text| !text.is_empty());
        let Some(last) = width else { continue };
        cells += last + 1;
        check_cell_count(cells)?;
        let cell = |(text, column): (&&str, _)| Cell {
            text: (*text).to_owned(),
            place: place(column),
        };
        records.push(texts[..=last].iter().zip(1..).map(cell).collect());
    }
    Ok(())
}

/// A quote that follows a space, as in `1, "2"`, is not one to the `csv` crate.
fn unquote(cell: &str) -> &str {
    let trimmed = trim(cell);
    let inner = trimmed.strip_prefix('"').and_then(|c| c.strip_suffix('"'));
    inner.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed)
}

/// Skips titles: rows narrower than the table, with nothing like a heading.
///
/// A row as wide as the table is never skipped, or a header with a slip in it
/// would silently make keys of the first curve's values.
fn find_header(records: &[Record]) -> Option<usize> {
    let width = records.last()?.len().max(2);
    let candidates = || records.iter().enumerate().filter(|(_, r)| !is_comment(r));
    // Named columns are unmistakable, whatever stands above them.
    let named = candidates().find(|(_, r)| kind_of(r) != Kind::Curves);
    let keys = || candidates().find(|(_, r)| has_headings(r) || r.len() >= width);
    named.or_else(keys).map(|(index, _)| index)
}

fn has_headings(record: &[Cell]) -> bool {
    kind_of(record) != Kind::Curves || has_keys(record)
}

fn has_keys(record: &[Cell]) -> bool {
    record[1..].iter().any(|cell| is_number(&cell.text))
}

/// A curve table's corner cell may say anything, even `Tag`.
fn kind_of(header: &[Cell]) -> Kind {
    let corner = has_keys(header) || header.len() == 1;
    Kind::of(header.iter().skip(usize::from(corner)))
}

/// The empty columns to the left of a table, whose header comes first.
fn margin(records: &[Record]) -> usize {
    let empty = records
        .iter()
        .map(|record| indent(record))
        .min()
        .unwrap_or(0);
    // A key in the corner means that the names are missing, and not that the values are names.
    empty.saturating_sub(usize::from(is_number(&records[0][empty].text)))
}

fn indent(record: &[Cell]) -> usize {
    record.iter().take_while(|c| c.text.is_empty()).count()
}

fn row(kind: Kind, header: &[Rc<Cell>], mut record: Record) -> Result<Row, Fault> {
    if let Some(extra) = record
        .iter()
        .skip(header.len())
        .find(|c| !c.text.is_empty())
    {
        let (text, name) = (Quoted(&extra.text), Quoted(&record[0].text));
        return Err(extra.fault(format!(
            "{text} has no heading: row {name} has more cells than the header; \
             a cell that holds the separator must be quoted"
        )));
    }
    while record.len() < header.len() {
        let mut place = record[record.len() - 1].place;
        if let Place::Cell { column, .. } = &mut place {
            *column += 1;
        }
        let text = String::new();
        record.push(Cell { text, place });
    }
    // Named columns may come in any order; the rows' names are otherwise the first.
    let is_name = |heading: &Rc<Cell>| heading.text == "---" || heading.names("Name");
    let named = || header.iter().position(is_name).unwrap_or(0);
    let (name, is_also_a_field) = match kind {
        Kind::Curves => (0, false),
        Kind::Tags | Kind::Attributes => (named(), true),
        // Unreal's own column wins over one for the name that players see.
        Kind::Archetypes => (
            header
                .iter()
                .position(|it| it.text == "---")
                .unwrap_or_else(named),
            false,
        ),
    };
    let (column, name) = (name, record[name].clone());
    if kind == Kind::Archetypes && header::restarts(&header[column], &name) {
        return Err(header::second_table(&name));
    }
    let fields = header.iter().cloned().zip(record).enumerate();
    let fields =
        fields.filter_map(|(at, field)| (is_also_a_field || at != column).then_some(field));
    let fields = fields
        .filter(|(heading, value)| !(heading.text.is_empty() && value.text.is_empty()))
        .map(|(heading, value)| Field { heading, value })
        .collect();
    Ok(Row { name, fields })
}
