//! The files that reports go to. A report replaces nothing but an earlier one of its kind, and
//! does so whole or not at all.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use super::{Args, page, sheet};
use crate::ruleset;

#[derive(Clone, Copy)]
pub enum Format {
    Page,
    Figures,
    Fights,
}

impl Format {
    fn is_start_of_report(self, start: &str) -> bool {
        let heads = |columns: &[&str]| start.lines().next() == Some(&columns.join(","));
        match self {
            Self::Page => page::is_start_of_report(start),
            Self::Figures => heads(&sheet::FIGURE_COLUMNS),
            Self::Fights => heads(&sheet::FIGHT_COLUMNS),
        }
    }
}

pub struct Outputs(Vec<Output>);

struct Output {
    format: Format,
    given: PathBuf,
    /// With links followed. Absent for a pipe or a device, which is written to as it is.
    file: Option<PathBuf>,
}

impl Outputs {
    /// Finds a slip in a path before the fights are played, and not after.
    pub fn check(args: &Args) -> anyhow::Result<Self> {
        let mut outputs = Vec::<Output>::new();
        for (format, given) in [
            (Format::Page, &args.html),
            (Format::Figures, &args.csv),
            (Format::Fights, &args.csv_fights),
        ] {
            let Some(given) = given.clone() else { continue };
            let file = locate(&given, format).with_context(|| cannot_write(&given))?;
            ensure!(
                file.is_none() || outputs.iter().all(|other| other.file != file),
                "two reports cannot both be written to `{}`",
                given.display()
            );
            outputs.push(Output {
                format,
                given,
                file,
            });
        }
        Ok(Self(outputs))
    }

    /// No file is replaced until every report is on the disk.
    pub fn write(self, render: impl Fn(Format) -> anyhow::Result<Vec<u8>>) -> anyhow::Result<()> {
        let mut drafts = Vec::new();
        for output in &self.0 {
            let (content, problem) = (render(output.format)?, || cannot_write(&output.given));
            match &output.file {
                Some(file) => {
                    // The fights may have taken long, and the file may have changed meanwhile.
                    check_replaceable(file, output.format).with_context(problem)?;
                    drafts.push((draft(file, &content).with_context(problem)?, file));
                }
                None => match std::fs::write(&output.given, content) {
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
                    written => written.with_context(problem)?,
                },
            }
        }
        for (draft, file) in drafts {
            draft.persist(file).with_context(|| cannot_write(file))?;
        }
        Ok(())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}

fn locate(given: &Path, format: Format) -> anyhow::Result<Option<PathBuf>> {
    ensure!(!given.is_dir(), "it is a folder");
    if given.metadata().is_ok_and(|it| !it.is_file()) {
        return Ok(None);
    }
    let file = given.canonicalize().ok().or_else(|| {
        let whole = std::path::absolute(given).ok()?;
        Some(
            whole
                .parent()?
                .canonicalize()
                .ok()?
                .join(whole.file_name()?),
        )
    });
    let file = file.context("its folder does not exist")?;
    ensure!(
        !ruleset::is_rules_name(given) && !ruleset::is_rules_name(&file),
        "that is the name of a rules file"
    );
    check_replaceable(&file, format)?;
    Ok(Some(file))
}

fn check_replaceable(path: &Path, format: Format) -> anyhow::Result<()> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => file?,
    };
    ensure!(
        !file.metadata()?.permissions().readonly(),
        "it is read-only"
    );
    let mut start = Vec::new();
    file.take(4096).read_to_end(&mut start)?;
    ensure!(
        start.is_empty() || format.is_start_of_report(&String::from_utf8_lossy(&start)),
        "it exists already, and is no earlier report of this kind; choose another name"
    );
    Ok(())
}

fn draft(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let builder = tempfile::Builder::new();
    let folder = path.parent().unwrap_or(path);
    let mut draft = builder.make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
