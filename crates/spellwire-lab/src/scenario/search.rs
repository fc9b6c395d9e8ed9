//! Finds the scenarios in a folder.

use std::io;
use std::path::{Path, PathBuf};

use spellwire::trial;
use walkdir::{DirEntry, WalkDir};

use super::Scenario;

/// The `*.toml` files under a folder that have a `[scenario]`, in order of name, without hidden
/// files and folders. A file's own path gives just that file.
///
/// # Errors
/// If the path does not exist, or a folder cannot be read.
pub fn find_scenarios(path: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
    let path = path.as_ref();
    if !path.metadata()?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
    {
        let file = entry?.into_path();
        let is_toml = file
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        if is_toml && file.is_file() && trial::is_scenario(&file) {
            found.push(file);
        }
    }
    Ok(found)
}

/// Runs a scenario file, or every one under a folder. For a game's own `#[test]`.
///
/// # Panics
/// With every failure, if a scenario fails or does not load, or if there is none.
#[track_caller]
pub fn assert_scenarios_pass(path: impl AsRef<Path>) {
    let path = path.as_ref();
    let files = match find_scenarios(path) {
        Ok(files) => files,
        Err(error) => panic!("cannot search {}: {error}", path.display()),
    };
    assert!(
        !files.is_empty(),
        "there is no scenario in {}",
        path.display()
    );
    let failure = |file| match Scenario::load(file).map(|scenario| scenario.run()) {
        Ok(verdict) => (!verdict.passed()).then(|| verdict.to_string()),
        Err(error) => Some(error.to_string()),
    };
    let failures: Vec<_> = files.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
