//! The files that a study's reports go to.

use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::{Args, page, sheet};
use crate::report_file::{cannot_write, check_replaceable, draft, locate, write_to_pipe};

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
            let file = locate(&given, &|start| format.is_start_of_report(start))
                .with_context(|| cannot_write(&given))?;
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
                    check_replaceable(file, &|start| output.format.is_start_of_report(start))
                        .with_context(problem)?;
                    drafts.push((draft(file, &content).with_context(problem)?, file));
                }
                None => write_to_pipe(&output.given, &content).with_context(problem)?,
            }
        }
        for (draft, file) in drafts {
            draft.persist(file).with_context(|| cannot_write(file))?;
        }
        Ok(())
    }
}
