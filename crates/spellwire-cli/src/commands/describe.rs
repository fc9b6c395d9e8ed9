//! `spellwire describe`: a tooltip for a freshly spawned actor, or a whole ruleset's reference.

mod entry;
mod page;
mod sheet;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use serde_json::{Map, Value};
use spellwire::{AbilityId, ArchetypeId, AttributeId, Definition, EffectId, Rules};

use self::entry::Entry;
use self::sheet::{Model, Sheet};
use super::Outcome;
use crate::report_file;
use crate::ruleset::RulesArg;
use crate::terminal::{self, BOLD, DIM, Plain};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// An ability; or else an effect, an archetype or an attribute
    #[arg(required_unless_present = "all", conflicts_with = "all")]
    name: Option<String>,
    /// Describe every ability, effect and archetype
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    rules: RulesArg,
    /// Spawn the actor from this archetype [default: none; with --all, the first that has each]
    #[arg(long, value_name = "NAME")]
    archetype: Option<String>,
    /// The level [default: that of the archetype's grant, or 1]
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "html",
        allow_negative_numbers = true
    )]
    level: Option<f64>,
    /// Write a searchable page, with the numbers of each level
    #[arg(long, value_name = "FILE", conflicts_with_all = ["name", "json"])]
    html: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let rules = args.rules.load()?;
    ensure!(
        args.level.is_none_or(f64::is_finite),
        "the level is not finite"
    );
    let archetype = args
        .archetype
        .as_deref()
        .map(|it| rules.archetype(it))
        .transpose()?;
    if let Some(name) = &args.name {
        let of = find(&rules, name)?;
        let sheet = Model::spawn(&rules, own_archetype(of).or(archetype))?.sheet(of, args.level)?;
        if args.json {
            terminal::json(&sheet.json)?;
        } else {
            print(of.name(&rules), &sheet)?;
        }
        return Ok(Outcome::Success);
    }
    let entries = Entry::all(&rules, archetype, args.level, args.html.is_some())?;
    if let Some(path) = &args.html {
        let title = args
            .rules
            .path
            .as_ref()
            .and_then(|it| Some(it.canonicalize().ok()?.file_stem()?.display().to_string()));
        let page = page::render(
            &rules,
            title.as_deref().unwrap_or("The RPG ruleset"),
            &entries,
        );
        report_file::write(path, page.as_bytes(), &page::is_start_of_reference)?;
        writeln!(terminal::stdout(), "wrote {}", Plain(path.display()))?;
    } else if args.json {
        let section = |title: &str| {
            let own = entries
                .iter()
                .filter(move |it| entry::section_of(it.of) == title);
            let sheets = own.map(|it| (it.of.name(&rules).to_owned(), it.sheets[0].json.clone()));
            (title.to_lowercase(), Value::Object(sheets.collect()))
        };
        terminal::json(&Map::from_iter(entry::SECTIONS.map(section)))?;
    } else {
        for entry in &entries {
            print(entry.of.name(&rules), &entry.sheets[0])?;
            writeln!(terminal::stdout())?;
        }
    }
    Ok(Outcome::Success)
}

fn find(rules: &Rules, name: &str) -> anyhow::Result<Definition> {
    let other = || {
        (rules.find::<EffectId>(name).map(Definition::from))
            .or_else(|_| rules.find::<ArchetypeId>(name).map(Definition::from))
            .or_else(|_| rules.find::<AttributeId>(name).map(Definition::from))
    };
    let ability = rules.find::<AbilityId>(name).map(Definition::from);
    Ok(ability.or_else(|unknown| other().map_err(|_| unknown))?)
}

fn own_archetype(of: Definition) -> Option<ArchetypeId> {
    if let Definition::Archetype(id) = of {
        Some(id)
    } else {
        None
    }
}

fn print(name: &str, sheet: &Sheet) -> io::Result<()> {
    let mut out = terminal::stdout();
    write!(out, "{BOLD}{}{BOLD:#}", Plain(name))?;
    if let Some(level) = sheet.level {
        write!(out, " {DIM}level {level}{DIM:#}")?;
    }
    writeln!(out)?;
    for line in sheet.display.text().unwrap_or_default().lines() {
        writeln!(out, "{}", Plain(line))?;
    }
    let rows = Vec::from_iter(sheet.rows.iter().cloned().chain(sheet.notes()));
    let width = rows
        .iter()
        .map(|(label, _)| label.chars().count())
        .max()
        .unwrap_or(0);
    for (label, value) in rows {
        writeln!(
            out,
            "  {DIM}{:width$}{DIM:#}  {}",
            Plain(label),
            Plain(value)
        )?;
    }
    Ok(())
}
