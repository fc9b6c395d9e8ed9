//! `spellwire import`: an Unreal data file as ruleset TOML.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::ValueEnum;
use spellwire::import::{self, Archetype, Attribute, Curve, Imported, TagList};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::Outcome;
use crate::terminal::{self, Plain};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A curve table, tag list, attribute table or table with named columns: CSV, JSON or ini
    file: PathBuf,
    /// How curves run between their keys; Unreal's files do not say
    #[arg(
        long,
        value_name = "MODE",
        default_value = "linear",
        ignore_case = true
    )]
    interpolation: Interpolation,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Interpolation {
    Linear,
    Constant,
    Cubic,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let name = args.file.display().to_string();
    let mut bytes = Vec::new();
    // One byte over is enough for the importer to refuse an endless file.
    let enough = import::MAX_FILE_BYTES as u64 + 1;
    File::open(&args.file)
        .and_then(|file| file.take(enough).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    let out = &mut terminal::stdout();
    match import::read(&name, &bytes)? {
        Imported::Curves(curves) => write_curves(out, &curves, args.interpolation)?,
        Imported::Tags(list) => write_tags(out, &list)?,
        Imported::Attributes(attributes) => write_attributes(out, &attributes)?,
        Imported::Archetypes(rows) => write_archetypes(out, &rows)?,
        _ => bail!("{name} has no ruleset form"),
    }
    Ok(Outcome::Success)
}

fn write_curves(out: &mut impl Write, curves: &[Curve], mode: Interpolation) -> io::Result<()> {
    let mode = match mode {
        Interpolation::Linear => "linear",
        Interpolation::Constant => "constant",
        Interpolation::Cubic => "cubic",
    };
    writeln!(out, "[curves]")?;
    for curve in curves {
        let pair = |&(key, value): &_| format!("[{}, {}]", number(key), number(value));
        let keys = curve.keys.iter().map(pair).collect::<Vec<_>>().join(", ");
        let name = key(&curve.name);
        writeln!(
            out,
            r#"{name} = {{ keys = [{keys}], interpolation = "{mode}" }}"#
        )?;
    }
    Ok(())
}

fn write_tags(out: &mut impl Write, list: &TagList) -> io::Result<()> {
    for table in &list.tables {
        terminal::warning(format_args!(
            "more tags are in the table {table}; export it as CSV and import that too"
        ));
    }
    writeln!(out, "[tags]")?;
    for tag in &list.tags {
        writeln!(out, "{} = {}", key(&tag.name), string(&tag.comment))?;
    }
    if !list.redirects.is_empty() {
        writeln!(
            out,
            "\n# Renamed tags. List the file under [import] to keep the old names working."
        )?;
    }
    for redirect in &list.redirects {
        writeln!(
            out,
            "# {} -> {}",
            Plain(&redirect.old),
            Plain(&redirect.new)
        )?;
    }
    if !list.removed.is_empty() {
        writeln!(
            out,
            "\n# Removed tags. With the file under [import], a use of one is an error."
        )?;
    }
    for tag in &list.removed {
        writeln!(out, "# {}", Plain(tag))?;
    }
    Ok(())
}

fn write_attributes(out: &mut impl Write, attributes: &[Attribute]) -> io::Result<()> {
    writeln!(out, "[attributes]")?;
    for attribute in attributes {
        writeln!(out, "{} = {}", key(&attribute.name), number(attribute.base))?;
    }
    Ok(())
}

fn write_archetypes(out: &mut impl Write, rows: &[Archetype]) -> io::Result<()> {
    let texts = rows.iter().flat_map(|row| &row.display);
    let mixed = texts.filter(|(_, text)| text.replace(',', ".").parse::<f64>().is_ok());
    for heading in BTreeSet::from_iter(mixed.map(|(heading, _)| heading)) {
        terminal::warning(format_args!(
            "the column `{heading}` goes to `display`, since only some of its cells are numbers"
        ));
    }
    writeln!(out, "[archetypes]")?;
    for row in rows {
        let numbers = row
            .attributes
            .iter()
            .map(|(it, value)| (it, number(*value)));
        let texts = row.display.iter().map(|(it, text)| (it, string(text)));
        let tables = [("attributes", inline(numbers)), ("display", inline(texts))];
        let filled = tables.into_iter().filter(|(_, table)| table != "{}");
        writeln!(out, "{} = {}", key(&row.name), inline(filled))?;
    }
    Ok(())
}

fn inline(entries: impl Iterator<Item = (impl AsRef<str>, String)>) -> String {
    let entries = entries.map(|(name, value)| format!("{} = {value}", key(name.as_ref())));
    match Vec::from_iter(entries).join(", ") {
        inside if inside.is_empty() => "{}".into(),
        inside => format!("{{ {inside} }}"),
    }
}

fn key(name: &str) -> String {
    if name.contains(char::is_control) {
        string(name)
    } else {
        name.to_toml_key()
    }
}

/// A string on one line. TOML lets the C1 controls stand, but a terminal obeys them.
fn string(text: &str) -> String {
    let quoted = TomlStringBuilder::new(text).as_basic().to_toml_value();
    let escape = |c: char| match c.is_control() {
        true => format!("\\u{:04X}", u32::from(c)),
        false => c.to_string(),
    };
    quoted.chars().map(escape).collect()
}

/// Whole numbers without `.0`, as long as they fit TOML's integers.
fn number(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        format!("{value}")
    } else {
        format!("{value:?}")
    }
}
