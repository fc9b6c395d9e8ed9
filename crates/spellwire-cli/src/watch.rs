//! Noticing that rule files have changed.
//!
//! It compares sizes and times. Unlike a subscription to the file system's events, that also
//! works on network drives and mounted volumes, and after a folder has been replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use spellwire::{LoadError, Rules};
use walkdir::{DirEntry, WalkDir};

const INTERVAL: Duration = Duration::from_millis(100);

/// The files that count even though no ruleset has named them yet.
const EXTENSIONS: [&str; 4] = ["toml", "csv", "tsv", "ini"];

/// How far below a folder that an `include` has searched a new file is noticed.
const NEW_FOLDER_DEPTH: usize = 4;

type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

pub struct Watch {
    /// Files and folders, each with how deep to look.
    roots: BTreeSet<(PathBuf, usize)>,
    seen: Stamps,
}

impl Watch {
    /// Watches files, and folders down to a depth.
    pub fn new(paths: &[PathBuf], depth: usize) -> Self {
        let mut watch = Self {
            roots: BTreeSet::new(),
            seen: Stamps::new(),
        };
        paths.iter().for_each(|path| watch.add(path, depth));
        watch
    }

    /// Also watches what a load has read, or has stumbled over, and the files beside those.
    pub fn follow(&mut self, loaded: Result<&Rules, &LoadError>) {
        let names: Vec<&str> = match loaded.map(Rules::sources) {
            Ok(sources) => {
                let imports = sources.imports().map(|(name, _)| name);
                imports
                    .chain(sources.files().map(|(name, _)| name))
                    .collect()
            }
            Err(error) => error.errors().map(|it| it.file()).collect(),
        };
        // An `include` that matches nothing yet is an error, so those count too.
        let searched: Vec<&Path> = match loaded {
            Ok(rules) => rules.searched_folders().collect(),
            Err(error) => error.searched_folders().collect(),
        };
        // A new subfolder shows by its first file.
        searched
            .into_iter()
            .for_each(|folder| self.add(folder, NEW_FOLDER_DEPTH));
        for file in names.into_iter().map(Path::new) {
            self.add(file, 0);
            self.add(&Path::new(".").join(file).with_file_name(""), 1);
        }
    }

    fn add(&mut self, path: &Path, depth: usize) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if self.roots.insert((path.clone(), depth)) {
            for (file, stamp) in stamps(&path, depth) {
                self.seen.entry(file).or_insert(stamp);
            }
        }
    }

    /// Blocks until something has changed and come to rest, so that a file is not read while an
    /// editor writes it. Gives false if `stop` holds first.
    pub fn wait(&mut self, stop: impl Fn() -> bool) -> bool {
        let mut has_changed = false;
        while !stop() {
            std::thread::sleep(INTERVAL);
            let roots = self.roots.iter();
            let now: Stamps = roots
                .flat_map(|(path, depth)| stamps(path, *depth))
                .collect();
            if now != self.seen {
                self.seen = now;
                has_changed = true;
            } else if has_changed {
                return true;
            }
        }
        false
    }
}

fn stamps(root: &Path, depth: usize) -> impl Iterator<Item = (PathBuf, (u64, Option<SystemTime>))> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let counts = |entry: &DirEntry| {
        let extension = entry.path().extension().unwrap_or_default();
        entry.depth() == 0
            || EXTENSIONS
                .iter()
                .any(|it| extension.eq_ignore_ascii_case(it))
    };
    let entries = WalkDir::new(root)
        .follow_links(true)
        .max_depth(depth)
        .into_iter();
    let files = entries.filter_entry(is_shown).flatten().filter(counts);
    files.filter_map(|entry| {
        let metadata = entry.path().metadata().ok().filter(|it| it.is_file())?;
        Some((
            entry.into_path(),
            (metadata.len(), metadata.modified().ok()),
        ))
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs;

    use super::*;

    #[test]
    fn a_file_that_a_glob_would_take_is_noticed_in_a_new_folder() {
        let root = tempfile::tempdir().unwrap();
        let main = root.path().join("main.toml");
        fs::write(&main, "include = ['heroes/**/*.toml']").unwrap();
        let mut watch = Watch::new(std::slice::from_ref(&main), 1);
        // The first file mends an error, and the second adds to rules that load.
        for folder in ["heroes/ann", "heroes/bob/gear"].map(|it| root.path().join(it)) {
            watch.follow(Rules::load(&main).as_ref());
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("rules.toml"), "").unwrap();
            let looks = Cell::new(0);
            assert!(watch.wait(|| looks.replace(looks.get() + 1) == 5));
        }
    }
}
