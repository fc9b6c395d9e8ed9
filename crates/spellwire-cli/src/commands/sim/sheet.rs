//! A study as CSV.

use csv::Writer;
use serde_json::Value;

use super::study::Study;
use crate::terminal::Plain;

pub const FIGURE_COLUMNS: [&str; 6] = ["part", "actor", "group", "name", "figure", "value"];
pub const FIGHT_COLUMNS: [&str; 6] = ["file", "seed", "length", "actor", "dps", "won"];

/// One row for each value in the JSON, with its path spread over columns that can be filtered.
pub fn figures(figures: &Value) -> anyhow::Result<Vec<u8>> {
    let mut sheet = Writer::from_writer(Vec::new());
    sheet.write_record(FIGURE_COLUMNS)?;
    write_values(&mut sheet, &mut Vec::new(), figures)?;
    Ok(sheet.into_inner()?)
}

/// One row for each actor in each fight.
pub fn fights(study: &Study) -> anyhow::Result<Vec<u8>> {
    let mut sheet = Writer::from_writer(Vec::new());
    sheet.write_record(FIGHT_COLUMNS)?;
    for build in study.builds() {
        let file = text(&build.file.to_string_lossy());
        for fight in &build.summary.fights {
            for (actor, dps) in build.summary.actors.iter().zip(&fight.dps) {
                let won = u8::from(fight.winner == Some(actor.team));
                sheet.serialize((
                    &file,
                    fight.seed.0,
                    fight.length.seconds(),
                    text(&actor.name),
                    dps,
                    won,
                ))?;
            }
        }
    }
    Ok(sheet.into_inner()?)
}

fn write_values(
    sheet: &mut Writer<Vec<u8>>,
    path: &mut Vec<String>,
    value: &Value,
) -> csv::Result<()> {
    let children: Vec<_> = match value {
        Value::Object(map) => map
            .iter()
            .map(|(key, child)| (key.clone(), child))
            .collect(),
        Value::Array(list) => list
            .iter()
            .enumerate()
            .map(|(place, child)| (place.to_string(), child))
            .collect(),
        Value::Null => return write_row(sheet, path, String::new()),
        Value::String(string) => return write_row(sheet, path, text(string)),
        number => return write_row(sheet, path, number.to_string()),
    };
    for (key, child) in children {
        path.push(key);
        write_values(sheet, path, child)?;
        path.pop();
    }
    Ok(())
}

fn write_row(sheet: &mut Writer<Vec<u8>>, path: &[String], value: String) -> csv::Result<()> {
    let (part, actor, rest) = match path.iter().position(|key| key == "actors") {
        Some(at) => (&path[..at], &path[at + 1..at + 2], &path[at + 2..]),
        None => (&path[..path.len() - 1], &[][..], &path[path.len() - 1..]),
    };
    let (group, name, figure) = match rest {
        [_] => (&[][..], &[][..], rest),
        _ => (&rest[..1], &rest[1..2], &rest[2..]),
    };
    let keys = [part, actor, group, name, figure].map(|keys| text(&keys.join(".")));
    sheet.write_record(keys.iter().chain([&value]))
}

/// A user's text, which a spreadsheet must not take for a formula.
fn text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{}", Plain(text))
}
