//! `include`: the files that a glob names.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::allowance::FileError;
use super::file_system::{FolderEntry, is_toml};
use super::{Files, is_script, peek};
use crate::source::files::name_beside;
use crate::source::limits::{MAX_FILES, MAX_REUSE_DEPTH};
use crate::source::report::{Problem, circle};
use crate::source::span::Span;
use crate::source::table::Field;

/// Letter case is ignored, so that a glob finds the same files on every platform.
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

impl Files<'_> {
    /// The globs of a document that are well formed, with `/` between their parts.
    fn globs(&mut self, document: usize) -> Vec<(String, Span)> {
        let (root, errors) = (&self.documents[document].root, self.report.error_count());
        let list = root.entry("include").map(|it| Field::of(it, self.report));
        let glob = |item: Field| {
            let glob = item.text()?.replace('\\', "/");
            match Pattern::new(&glob) {
                Ok(_) => Some((glob, item.span())),
                Err(error) => self.report.fail(
                    Problem::new(
                        item.span(),
                        format!("`{glob}` is not a glob: {}", error.msg),
                    )
                    .hint("`*` stands for part of a name, and `**/` for any folders"),
                ),
            }
        };
        let globs = list
            .into_iter()
            .flat_map(Field::items)
            .filter_map(glob)
            .collect();
        self.is_complete &= self.report.error_count() == errors;
        globs
    }

    /// Adds what the newest document includes.
    pub(super) fn follow_includes(&mut self, path: &Path, identity: PathBuf) {
        let document = self.documents.len() - 1;
        self.including.push((identity, document));
        for (glob, span) in self.globs(document) {
            if self.including.len() > MAX_REUSE_DEPTH {
                let message =
                    format!("files include one another past the limit of {MAX_REUSE_DEPTH} deep");
                self.give_up(Problem::new(span, message).hint("include them all from one file"));
                break;
            }
            match self.matches(path, &glob) {
                Ok(paths) => self.include(paths, &glob, span),
                Err(error) => self.give_up(Problem::new(
                    span,
                    format!("cannot include `{glob}`: {error}"),
                )),
            }
        }
        self.including.pop();
    }

    fn include(&mut self, paths: BTreeSet<PathBuf>, glob: &str, span: Span) {
        let mut is_found = false;
        for path in paths {
            let identity = self.file_system.identity(&path);
            // A wildcard may well match the file that it stands in.
            if !has_wildcard(glob)
                && let Some(start) = self.including.iter().position(|it| it.0 == identity)
            {
                let files = self.including[start..].iter();
                let names = Vec::from_iter(files.map(|it| &*self.sources.files[it.1].name));
                let message = format!(
                    "`{}` includes itself, in the cycle {}",
                    names[0],
                    circle(&names)
                );
                return self.give_up(Problem::new(span, message).hint("remove one `include`"));
            }
            if self.added.contains(&identity) {
                is_found = true;
                continue;
            }
            match self.read(&path) {
                Some(file) if peek(&file.text).is_some_and(|root| is_script(&root)) => continue,
                Some(file) => self.add(file, Some(&path)),
                None => {}
            }
            is_found = true;
        }
        if !is_found {
            self.give_up(no_match(glob, span));
        }
    }

    /// Only the folders that a wildcard stands in are listed.
    fn matches(&mut self, includer: &Path, glob: &str) -> Result<BTreeSet<PathBuf>, FileError> {
        let start = if glob.starts_with('/') {
            Path::new("/")
        } else {
            includer.parent().unwrap_or(Path::new(""))
        };
        let mut parts = Vec::from_iter(glob.split('/').filter(|it| !matches!(*it, "" | ".")));
        if parts.last() == Some(&"**") {
            parts.push("*");
        }
        let (mut found, mut seen, mut failure) = (BTreeSet::new(), BTreeSet::new(), None);
        let mut next = std::collections::VecDeque::from([(start.to_owned(), &parts[..])]);
        while let Some((path, parts)) = next.pop_front() {
            let Some((&part, rest)) = parts.split_first() else {
                let is_file = is_toml(&path) && !self.file_system.is_missing(&path);
                found.extend(is_file.then_some(path));
                continue;
            };
            if !has_wildcard(part) {
                next.push_back((path.join(part), rest));
                continue;
            }
            // A link may lead back to a folder above it.
            if !seen.insert((self.file_system.identity(&path), parts.len())) {
                continue;
            } else if seen.len() > MAX_FILES {
                return Err(FileError::TooManyFolders);
            }
            // Going on after a failure lets a program fetch all that is wanted in one round.
            let entries = self
                .visible_in(&path)
                .map_err(|error| failure = Some(error));
            let pattern = Pattern::new(part).unwrap_or_default();
            for entry in entries.unwrap_or_default() {
                let name = entry.path.file_name().unwrap_or_default();
                if part == "**" {
                    next.extend(entry.is_folder.then(|| (path.join(name), parts)));
                } else if entry.is_folder != rest.is_empty()
                    && pattern.matches_with(&name.to_string_lossy(), MATCHING)
                {
                    next.push_back((path.join(name), rest));
                }
            }
            next.extend((part == "**").then_some((path, rest)));
        }
        failure.map_or(Ok(found), Err)
    }

    /// Nothing if there is no such folder.
    fn visible_in(&mut self, folder: &Path) -> Result<Vec<FolderEntry>, FileError> {
        let folder = if folder.as_os_str().is_empty() {
            Path::new(".")
        } else {
            folder
        };
        self.searched.insert(folder.to_owned());
        let mut entries = match self.file_system.list(folder) {
            Err(FileError::Io(error))
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Vec::new()
            }
            listed => listed?,
        };
        entries.retain(|it| !it.is_hidden());
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }

    /// Files from memory are all added anyway, so their globs need only match one.
    pub(super) fn check_given_includes(&mut self) {
        let names = Vec::from_iter(self.sources.files().map(|(name, _)| name_beside("", name)));
        for (document, name) in names.iter().enumerate() {
            if self.documents[document].path.is_some() {
                continue;
            }
            for (glob, span) in self.globs(document) {
                let whole = name_beside(&Pattern::escape(name), &glob);
                let pattern = Pattern::new(&whole).unwrap_or_default();
                if !names.iter().any(|it| pattern.matches_with(it, MATCHING)) {
                    self.give_up(no_match(&glob, span));
                }
            }
        }
    }
}

fn no_match(glob: &str, span: Span) -> Problem {
    Problem::new(span, format!("`{glob}` matches no file of rules")).hint(
        "it is relative to this file, and takes `.toml` files that are not hidden, scenarios or \
         simulations; for all of a folder, write \"folder/**/*.toml\"",
    )
}
