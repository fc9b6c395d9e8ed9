//! Finds the scenarios in a folder.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use spellwire::internals::script;
use walkdir::{DirEntry, WalkDir};

use super::Scenario;

/// The `*.toml` files under a folder that have a `[scenario]`, in order of name, without hidden
/// files and folders. Links are followed. A file that was plainly meant as a scenario is among
/// them, so that it fails instead of being passed over. A file's own path gives just that file.
///
/// # Errors
/// If the path does not exist, a folder cannot be read, or a link leads nowhere.
pub fn find_scenarios(path: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
    let path = path.as_ref();
    if !path.metadata()?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_hidden = |path: &Path| {
        (path.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    let mut entries = walk.into_iter().filter_entry(is_shown);
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Err(error) if error.loop_ancestor().is_some() => continue,
            // An editor's lock file is a hidden link that leads nowhere.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => continue,
            entry => entry?,
        };
        let is_folder = entry.file_type().is_dir();
        let is_toml = (entry.path().extension()).is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        if !is_folder && !is_toml {
            continue;
        }
        // Several links may lead to one place.
        if !seen.insert(entry.path().canonicalize()?) {
            if is_folder {
                entries.skip_current_dir();
            }
        } else if entry.file_type().is_file()
            && (script::is_scenario(entry.path()) || resembles_scenario(entry.path()))
        {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

/// Whether the file has a misspelt `[scenario]`, or a `timeline` under no header or a wrong one.
fn resembles_scenario(file: &Path) -> bool {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let mut is_under_header = false;
    text.trim_start_matches('\u{feff}').lines().any(|line| {
        let line = line.trim().to_lowercase();
        let (key, value) = line.split_once('=').unwrap_or((&line, ""));
        let is_header = key.starts_with('[');
        is_under_header |= is_header;
        let mut words = key
            .split(['[', ']', '.', '#'])
            .map(|it| it.trim_matches([' ', '\t', '"', '\'']));
        let first = words
            .nth(key.len() - key.trim_start_matches('[').len())
            .unwrap_or_default();
        let is_list =
            |word| word == "timeline" && (is_header || value.trim_start().starts_with('['));
        (is_header || !is_under_header) && strsim::osa_distance(first, "scenario") <= 2
            || is_list(first)
            || key.starts_with("[[") && words.any(is_list)
    })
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
