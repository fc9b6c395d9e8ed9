//! A study in the terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::study::Study;
use super::tables::{self, Table};
use crate::terminal::{BOLD, DIM, Plain};

pub fn write(out: &mut impl Write, study: &Study) -> io::Result<()> {
    for (place, build) in study.builds().enumerate() {
        let gap = if place > 0 || !study.log.is_empty() {
            "\n"
        } else {
            ""
        };
        writeln!(
            out,
            "{gap}{BOLD}{}{BOLD:#}\n{}",
            Plain(build.title()),
            tables::headline(study, build)
        )?;
        let actors = build
            .summary
            .actors
            .iter()
            .flat_map(|actor| [tables::abilities(actor), tables::states(actor)]);
        let all = [tables::results(build)]
            .into_iter()
            .chain(actors)
            .chain([tables::seeds(build)]);
        all.chain(tables::net_cost(build))
            .try_for_each(|table| write_table(out, &table))?;
    }
    let sweeps = study
        .sweeps
        .iter()
        .map(tables::sweep)
        .chain([tables::weights(&study.sweeps)]);
    tables::comparison(study)
        .into_iter()
        .chain(sweeps)
        .try_for_each(|table| write_table(out, &table))
}

fn write_table(out: &mut impl Write, table: &Table) -> io::Result<()> {
    if table.rows.is_empty() {
        return Ok(());
    }
    let escape = |row: &Vec<String>| row.iter().map(|cell| Plain(cell).to_string()).collect();
    let rows: Vec<Vec<_>> = [&table.header]
        .into_iter()
        .chain(&table.rows)
        .map(escape)
        .collect();
    let widest = |column: usize| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..table.header.len()).map(widest).collect();
    writeln!(out, "\n{BOLD}{}{BOLD:#}", Plain(&table.title))?;
    writeln!(out, "{DIM}{}{DIM:#}", line(&rows[0], &widths))?;
    rows[1..]
        .iter()
        .try_for_each(|row| writeln!(out, "{}", line(row, &widths)))
}

fn line(cells: &[String], widths: &[usize]) -> String {
    let pad = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if column == 0 {
            format!("  {cell}{padding}")
        } else {
            format!("  {padding}{cell}")
        }
    };
    cells.iter().enumerate().map(pad).collect()
}
