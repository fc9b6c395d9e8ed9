//! Gathers and parses a ruleset's files, from a [`FileSystem`] or from memory.

mod allowance;
mod disk;
mod fetched;
mod file_system;
mod include;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use self::allowance::{Allowance, FileError};
pub(super) use self::disk::Disk;
pub(super) use self::fetched::Fetching;
pub use self::fetched::{FetchedFiles, Wanted};
pub(super) use self::file_system::FileSystem;
use self::file_system::{FolderEntry, beside};
use crate::source::document::extent::Extent;
use crate::source::document::{self, Node};
use crate::source::files::{ImportUse, SourceFile, Sources, name_beside};
use crate::source::limits::MAX_RULES_CHAIN;
use crate::source::report::{Diagnostics, Problem};
use crate::source::span::Span;
use crate::source::text;

/// The tables that make a file a test or a fight, and keep it out of a folder's ruleset.
const SCRIPT_TABLES: [&str; 2] = ["scenario", "simulation"];

/// A parsed file. It has the same index as its text in [`Sources`].
pub(super) struct Document {
    pub root: Node,
    /// Where it was read from. Only such a file may name others in the file system.
    path: Option<PathBuf>,
}

impl Document {
    pub fn is_script(&self) -> bool {
        is_script(&self.root)
    }
}

fn is_script(root: &Node) -> bool {
    SCRIPT_TABLES
        .iter()
        .any(|table| root.entry(table).is_some())
}

/// The `rules` key of a scenario or simulation.
fn rules_key(root: &Node) -> Option<(&str, Span)> {
    let rules = SCRIPT_TABLES
        .iter()
        .find_map(|table| root.entry(table)?.node.entry("rules"))?;
    Some((rules.node.as_str()?, rules.node.span))
}

pub(super) struct Files<'a> {
    pub sources: Sources,
    pub documents: Vec<Document>,
    /// The names of the imports that have been asked for.
    pub imported: BTreeMap<String, ImportUse>,
    file_system: &'a dyn FileSystem,
    allowance: Allowance,
    /// The folders that a glob has looked through.
    pub searched: BTreeSet<PathBuf>,
    /// The identities of the files that have been added.
    added: BTreeSet<PathBuf>,
    /// The files whose `include` is being followed, outermost first, with their positions.
    including: Vec<(PathBuf, usize)>,
    is_complete: bool,
    report: &'a Diagnostics,
}

impl<'a> Files<'a> {
    pub fn gather(
        paths: &[PathBuf],
        given: Sources,
        file_system: &'a dyn FileSystem,
        report: &'a Diagnostics,
    ) -> Self {
        let mut files = Self {
            sources: Sources {
                tick_rate: given.tick_rate,
                ..Sources::default()
            },
            documents: Vec::new(),
            imported: BTreeMap::new(),
            file_system,
            allowance: Allowance::default(),
            searched: BTreeSet::new(),
            added: BTreeSet::new(),
            including: Vec::new(),
            is_complete: true,
            report,
        };
        let imports = given.imports.into_iter();
        files.sources.imports = imports
            .map(|(name, bytes)| (name_beside("", &name), bytes))
            .collect();
        for path in paths {
            files.follow(path, 0);
        }
        for file in given.files {
            files.add(file, None);
        }
        files.check_given_includes();
        files
    }

    /// Whether every file could be read. If not, checking the rest would mislead.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The name and content of the file that `importer` calls `relative`.
    pub fn import(
        &mut self,
        importer: &Document,
        relative: &str,
        reading: ImportUse,
    ) -> Result<(String, &[u8]), FileError> {
        let name = name_beside(
            &self.sources.files[importer.root.span.file()].name,
            relative,
        );
        if !self.sources.imports.contains_key(&name) {
            let path = importer.path.as_ref().ok_or(FileError::NotGiven)?;
            let bytes = self.file_system.read(&beside(path, relative))?;
            self.allowance.spend(bytes.len())?;
            self.sources.imports.insert(name.clone(), bytes);
        } else {
            self.allowance.spend(self.sources.imports[&name].len())?;
        }
        (self.imported.entry(name.clone()))
            .and_modify(|known| known.add(&reading))
            .or_insert(reading);
        let bytes = &self.sources.imports[&name];
        Ok((name, bytes))
    }

    /// Adds a file or folder, after the ruleset that it names.
    fn follow(&mut self, path: &Path, depth: usize) {
        if self.file_system.is_folder(path) {
            return self.add_folder(path);
        }
        let Some(file) = self.read(path) else { return };
        let first_look = peek(&file.text);
        let Some((rules, written)) = first_look.as_ref().and_then(rules_key) else {
            return self.add(file, Some(path));
        };
        let ruleset = beside(path, rules);
        let (problem, hint) = if depth == MAX_RULES_CHAIN {
            (
                format!("leads through more than {MAX_RULES_CHAIN} files"),
                "point it at a ruleset, not back at this file",
            )
        } else if self.file_system.is_missing(&ruleset) {
            (
                format!("names `{}`, which does not exist", ruleset.display()),
                "the path is relative to this file",
            )
        } else {
            self.follow(&ruleset, depth + 1);
            return self.add(file, Some(path));
        };
        let index = self.documents.len();
        self.add(file, Some(path));
        if index < self.documents.len() {
            self.give_up(
                Problem::new(
                    Span::new(index, written.range()),
                    format!("`rules` {problem}"),
                )
                .hint(hint),
            );
        }
    }

    fn add_folder(&mut self, folder: &Path) {
        let name = folder.display().to_string();
        let entries = match self.file_system.list(folder) {
            Ok(entries) => entries.into_iter().filter(FolderEntry::is_rules_file),
            Err(error) => return self.unreadable(&name, &error),
        };
        let paths: BTreeSet<_> = entries.map(|entry| entry.path).collect();
        let mut has_rules = false;
        for path in paths {
            if let Some(file) = self.read(&path)
                && !peek(&file.text).is_some_and(|root| is_script(&root))
            {
                has_rules = true;
                self.add(file, Some(&path));
            }
        }
        if !has_rules && self.is_complete {
            let problem = Problem::in_file(&name, format!("the folder `{name}` has no rules"));
            let hint = "its `*.toml` files are read, but not subfolders, scenarios or simulations";
            self.give_up(problem.hint(hint));
        }
    }

    fn read(&mut self, path: &Path) -> Option<SourceFile> {
        let name = path.display().to_string();
        let text =
            read_text(self.file_system, path).inspect_err(|error| self.unreadable(&name, error));
        Some(SourceFile {
            text: text.ok()?,
            name,
        })
    }

    fn add(&mut self, mut file: SourceFile, path: Option<&Path>) {
        let identity = path.map(|path| self.file_system.identity(path));
        if identity.clone().is_some_and(|it| !self.added.insert(it)) {
            return;
        }
        if let Err(error) = self.allowance.spend_on_toml(&file.text) {
            return self.unreadable(&file.name, &error);
        }
        if file.text.starts_with('\u{feff}') {
            file.text.remove(0);
        }
        let root = document::parse(self.documents.len(), &file.text, self.report);
        self.documents.push(Document {
            root,
            path: path.map(Path::to_owned),
        });
        self.sources.files.push(file);
        if let Some((path, identity)) = path.zip(identity) {
            self.follow_includes(path, identity);
        }
    }

    fn unreadable(&mut self, name: &str, error: &FileError) {
        self.give_up(Problem::in_file(
            name,
            format!("cannot read `{name}`: {error}"),
        ));
    }

    fn give_up(&mut self, problem: Problem) {
        self.is_complete = false;
        self.report.error(problem);
    }
}

pub(super) fn read_text(file_system: &dyn FileSystem, path: &Path) -> Result<String, FileError> {
    Ok(text::decode(&file_system.read(path)?)?.into_owned())
}

/// A first look at a file that may be a scenario or simulation. Its problems are not reported.
pub(super) fn peek(text: &str) -> Option<Node> {
    let may_be_script = SCRIPT_TABLES.iter().any(|table| text.contains(table));
    (may_be_script && Extent::of_file(text).is_ok())
        .then(|| document::parse(0, text, &Diagnostics::default()))
}
