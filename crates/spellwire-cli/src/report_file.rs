//! The files that reports go to. A report replaces nothing but an earlier one of its kind, known by
//! how it starts, and does so whole or not at all.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use crate::ruleset;

pub fn write(
    given: &Path,
    content: &[u8],
    is_earlier: &dyn Fn(&str) -> bool,
) -> anyhow::Result<()> {
    let write = || {
        match locate(given, is_earlier)? {
            Some(file) => drop(draft(&file, content)?.persist(file)?),
            None => write_to_pipe(given, content)?,
        }
        anyhow::Ok(())
    };
    write().with_context(|| cannot_write(given))
}

pub fn write_to_pipe(pipe: &Path, content: &[u8]) -> io::Result<()> {
    match std::fs::write(pipe, content) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}

/// The file that a path leads to, if a report may replace it. None for a pipe or a device, which
/// is written to as it is.
pub fn locate(given: &Path, is_earlier: &dyn Fn(&str) -> bool) -> anyhow::Result<Option<PathBuf>> {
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
    check_replaceable(&file, is_earlier)?;
    Ok(Some(file))
}

pub fn check_replaceable(path: &Path, is_earlier: &dyn Fn(&str) -> bool) -> anyhow::Result<()> {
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
        start.is_empty() || is_earlier(&String::from_utf8_lossy(&start)),
        "it exists already, and is no earlier report of this kind; choose another name"
    );
    Ok(())
}

pub fn draft(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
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
