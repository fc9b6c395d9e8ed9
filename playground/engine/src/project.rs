//! The files in the editor, loaded as a folder on a disk would be.

use std::collections::BTreeSet;
use std::io;

use serde::{Deserialize, Serialize};
use spellwire::{FetchedFiles, LoadError, Rules, RulesBuilder, Wanted};
use tsify::Tsify;

/// The folder that holds every file, so that `.` and `..` have something to lead to.
const ROOT: &str = "~";

#[derive(Clone, Deserialize, Tsify)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
}

#[derive(Clone, Deserialize, Tsify)]
pub struct Project {
    pub files: Vec<SourceFile>,
    /// The path of the file in the editor.
    pub open: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum FileKind {
    Rules,
    Scenario,
    Simulation,
    Data,
}

impl SourceFile {
    /// Told line by line, so that a file stays what it is while it is half typed.
    fn has_key(&self, name: &str) -> bool {
        self.text.lines().any(|line| {
            let rest = line.trim_start_matches([' ', '\t', '[']).strip_prefix(name);
            rest.is_some_and(|rest| rest.trim_start().starts_with([']', '.', '=']))
        })
    }

    pub fn kind(&self) -> FileKind {
        if !self.path.to_ascii_lowercase().ends_with(".toml") {
            FileKind::Data
        } else if self.has_key("scenario") {
            FileKind::Scenario
        } else if self.has_key("simulation") {
            FileKind::Simulation
        } else {
            FileKind::Rules
        }
    }
}

impl Project {
    /// The path of what is played: the topmost folder with rules in it, or else a file that has its
    /// rules beside its scenario.
    pub fn ruleset(&self) -> &str {
        let rules = self.of_kind(FileKind::Rules).map(|it| &*it.path);
        match rules.min_by_key(|path| path.matches('/').count()) {
            Some(path) => path.rsplit_once('/').map_or(".", |(folder, _)| folder),
            None => {
                let scripts = self.files.iter().filter(|it| it.kind() != FileKind::Data);
                let script = scripts.min_by_key(|it| (it.has_key("rules"), it.path != self.open));
                script.map_or(".", |it| &it.path)
            }
        }
    }

    pub fn of_kind(&self, kind: FileKind) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(move |it| it.kind() == kind)
    }

    pub fn file(&self, path: &str) -> Option<&SourceFile> {
        self.files.iter().find(|it| it.path == path)
    }

    /// Loads a file or a folder, with all that it names.
    pub fn load(&self, path: &str) -> Result<Rules, LoadError> {
        let builder = Rules::builder().path(format!("{ROOT}/{path}"));
        let mut fetched = FetchedFiles::new();
        while let wanted @ [_, ..] = &builder.wanted(&fetched)[..] {
            for it in wanted {
                match it {
                    Wanted::File(path) => fetched.insert_file(path, self.read(path)),
                    Wanted::Folder(path) => fetched.insert_folder(path, self.list(path)),
                }
            }
        }
        builder.build_from(&fetched)
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = path_of(path).and_then(|path| self.file(path));
        Ok(file.ok_or(io::ErrorKind::NotFound)?.text.clone().into())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let folder = format!("{folder}/");
        let folder = path_of(&folder).ok_or(io::ErrorKind::NotFound)?;
        let inside = (self.files.iter()).filter_map(|it| it.path.strip_prefix(folder));
        let names: BTreeSet<_> = inside
            .filter_map(|rest| rest.split_inclusive('/').next())
            .collect();
        if names.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(names.into_iter().map(Into::into).collect())
    }
}

/// A builder with every file that these rules came from.
pub fn builder_of(rules: &Rules) -> RulesBuilder {
    Rules::builder().sources(rules.sources().clone())
}

/// The path in the project of a file that loading names.
pub fn path_of(name: &str) -> Option<&str> {
    let path = name.strip_prefix(ROOT)?.strip_prefix('/')?;
    Some(path.trim_start_matches("./"))
}

/// A message with the paths that the user knows.
pub fn without_root(message: &str) -> String {
    let root = format!("{ROOT}/");
    message.replace(&format!("{root}./"), "").replace(&root, "")
}
