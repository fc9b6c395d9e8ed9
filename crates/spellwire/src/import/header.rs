//! Telling a header from a row of data, so that neither is silently read as the other.

use super::error::{Fault, Quoted};
use super::number::is_number;
use super::table::{Cell, Kind};

/// What people write above the names of a curve table's rows.
const CORNER_WORDS: [&str; 22] = [
    "abilities",
    "ability",
    "attribute",
    "column",
    "curve",
    "id",
    "index",
    "item",
    "key",
    "label",
    "level",
    "lvl",
    "name",
    "rank",
    "row",
    "skill",
    "spell",
    "stat",
    "table",
    "tag",
    "time",
    "x",
];

/// Refuses a curve table whose first row is more like a curve than like a row of keys.
pub(super) fn check_present(header: &[Cell]) -> Result<(), Fault> {
    let corner = &header[0];
    let starts_as_levels = |keys: Vec<f64>| match keys[..] {
        [0.0 | 1.0] => true,
        [first @ (0.0 | 1.0), second, ..] => {
            (first + 1.0..=20.0).contains(&second) && keys.is_sorted_by(|a, b| a < b)
        }
        _ => false,
    };
    // Unreal ignores the corner, so real tables have any word there. A dotted one is a curve's.
    let keys = header[1..]
        .iter()
        .map(|key| key.text.replace(',', ".").parse().ok());
    let is_header = is_label(corner)
        || !corner.text.contains('.') && keys.collect::<Option<_>>().is_some_and(starts_as_levels);
    if is_header || !is_numeric(header) {
        return Ok(());
    }
    Err(corner.fault(format!(
        "the table seems to have no header: its first row reads as the curve {}; add a row of \
         keys above it, such as `---,1,2,3`, or if these are the keys, write `---` in this cell",
        Quoted(&corner.text)
    )))
}

/// Refuses a sheet with another table above, beside or below the one that `records` hold.
pub(super) fn check_single(above: &[Vec<Cell>], records: &[Vec<Cell>]) -> Result<(), Fault> {
    let header = &records[0];
    let is_curve_table = |pair: &[Vec<Cell>]| {
        let [keys, curve] = [&pair[0], &pair[1]].map(|record| without_indent(record));
        is_numeric(curve) && (is_numeric(keys) && is_label(&keys[0]) || is_number(&keys[0].text))
    };
    let upper = above.windows(2).any(is_curve_table).then(|| &header[0]);
    let beside = restart_of_headings(records);
    let gap = |pair: &[Vec<Cell>]| pair[1][0].place.row() - pair[0][0].place.row();
    // Where every row has an empty one above it, that sets none of them apart.
    let spacing = records.windows(2).map(gap).min().unwrap_or(1);
    let lower = records.windows(2).find_map(|pair| {
        let is_title = pair[0].len() == 1 && header.len() > 1;
        let follows_gap = gap(pair) > spacing || is_title;
        is_another_header(&pair[1], header, follows_gap).then(|| &pair[1][0])
    });
    upper
        .or(beside)
        .or(lower)
        .map_or(Ok(()), |cell| Err(second_table(cell)))
}

pub(super) fn second_table(start: &Cell) -> Fault {
    start.fault(
        "a second table starts here, with a header of its own; a file holds one table, so \
         save each in a file of its own",
    )
}

/// Whether a row's name is a heading like the one above it.
pub(super) fn restarts(heading: &Cell, name: &Cell) -> bool {
    name.text == "---" || !name.text.is_empty() && name.text.eq_ignore_ascii_case(&heading.text)
}

/// Where headings start over to the right of the table: at keys after a column of names, or at a
/// second `Tag` or `BaseValue` column.
fn restart_of_headings(records: &[Vec<Cell>]) -> Option<&Cell> {
    let (header, first) = (&records[0], records.get(1)?);
    let names_curves = |&column: &usize| {
        let is_name = |cell: &Cell| !cell.text.is_empty() && !is_number(&cell.text);
        is_label(&header[column])
            && first.get(column).is_some_and(is_name)
            && header.get(column + 1).is_some_and(|it| is_number(&it.text))
    };
    let mut kinds =
        (1..header.len()).filter(|&at| Kind::of(header[at..=at].iter()) != Kind::Curves);
    let column = (2..header.len()).find(names_curves).or(kinds.nth(1))?;
    Some(&header[column])
}

fn is_another_header(record: &[Cell], header: &[Cell], follows_gap: bool) -> bool {
    let same = |a: &Cell, b: &Cell| a.text.eq_ignore_ascii_case(&b.text);
    let corner = &record[0];
    let has_headings = is_numeric(record) || Kind::of(record.iter()) != Kind::Curves;
    let is_mark = !corner.text.is_empty() && !corner.text.contains(char::is_alphanumeric);
    let is_same_corner = !corner.text.is_empty() && same(corner, &header[0]);
    let is_same_keys = is_numeric(header)
        && record.len() > 2
        && record[1..]
            .iter()
            .map(|it| &it.text)
            .eq(header[1..].iter().map(|it| &it.text));
    let stands_apart = follows_gap && (is_label(corner) || is_same_keys);
    has_headings && (is_mark || is_same_corner || stands_apart)
}

/// Whether the cell could head a column of names: it is empty, a mark such as `---`, or a word
/// such as `Name`.
fn is_label(cell: &Cell) -> bool {
    let letters = cell.text.chars().filter(|c| c.is_alphanumeric());
    let letters = letters.collect::<String>().to_lowercase();
    let mut rest = letters.as_str();
    while let Some(after) = CORNER_WORDS.iter().find_map(|word| rest.strip_prefix(word)) {
        let is_word = CORNER_WORDS.iter().any(|word| after.starts_with(word));
        rest = after
            .strip_prefix('s')
            .filter(|_| !is_word)
            .unwrap_or(after);
    }
    rest.is_empty() && !cell.text.trim_matches('.').contains('.')
}

/// Whether there are numbers after the first cell, and nothing else.
fn is_numeric(record: &[Cell]) -> bool {
    let mut filled = record[1..].iter().filter(|cell| !cell.text.is_empty());
    record.len() > 1 && filled.all(|cell| is_number(&cell.text))
}

fn without_indent(record: &[Cell]) -> &[Cell] {
    let indent = record.iter().take_while(|cell| cell.text.is_empty());
    &record[indent.count()..]
}
