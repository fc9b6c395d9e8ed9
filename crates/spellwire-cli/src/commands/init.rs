//! `spellwire init`: a starter ruleset, with a scenario and a simulation.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::json;
use spellwire::Rules;

use super::Outcome;
use crate::terminal::{self, Plain};

const STARTER: [(&str, &str); 3] = [
    ("rules.toml", include_str!("../../starter/rules.toml")),
    ("scenario.toml", include_str!("../../starter/scenario.toml")),
    (
        "simulation.toml",
        include_str!("../../starter/simulation.toml"),
    ),
];
/// The starter's files name it in their first line, where TOML editors look.
const SCHEMA: &str = "spellwire.schema.json";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder to write to. It is made if need be, and no file in it is replaced
    dir: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let schema = Rules::json_schema() + "\n";
    let files: Vec<_> = STARTER
        .into_iter()
        .chain([(SCHEMA, &*schema)])
        .map(|(name, text)| (args.dir.join(name), text))
        .collect();
    for (path, _) in &files {
        ensure!(
            path.symlink_metadata().is_err(),
            "`{}` exists already, so nothing was written",
            path.display()
        );
    }
    fs::create_dir_all(&args.dir)
        .with_context(|| format!("cannot make the folder `{}`", args.dir.display()))?;
    write_all_or_none(&files)?;
    let names = files.iter().map(|(path, _)| path.display().to_string());
    if args.json {
        terminal::json(&json!({ "files": names.collect::<Vec<_>>() }))?;
    } else {
        print_next_steps(names, &args.dir)?;
    }
    Ok(Outcome::Success)
}

fn write_all_or_none(files: &[(PathBuf, &str)]) -> anyhow::Result<()> {
    let mut made = Vec::new();
    let written = files.iter().try_for_each(|(path, text)| {
        let file = File::create_new(path).inspect(|_| made.push(path));
        file.and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write `{}`", path.display()))
    });
    if written.is_err() {
        // The failed write is the error to report, whatever becomes of these.
        made.into_iter().for_each(|path| _ = fs::remove_file(path));
    }
    written
}

fn print_next_steps(names: impl Iterator<Item = String>, dir: &Path) -> io::Result<()> {
    let mut out = terminal::stdout();
    for name in names {
        writeln!(out, "wrote {}", Plain(name))?;
    }
    writeln!(out, "\nNext:")?;
    writeln!(out, "  spellwire check {}", Plain(dir.display()))?;
    writeln!(out, "  spellwire test {} --log", Plain(dir.display()))?;
    writeln!(
        out,
        "  spellwire sim {}",
        Plain(dir.join("simulation.toml").display())
    )?;
    writeln!(
        out,
        "  spellwire describe Firebolt --rules {}",
        Plain(dir.display())
    )?;
    writeln!(out, "  spellwire demo --rules {}", Plain(dir.display()))
}
