//! Where a ruleset's files come from: the disk, or a program that fetches them itself.

use std::path::{Path, PathBuf};

use super::allowance::FileError;

pub(in crate::load) trait FileSystem {
    fn is_folder(&self, path: &Path) -> bool;
    fn is_missing(&self, path: &Path) -> bool;
    /// The same for every way to spell one path.
    fn identity(&self, path: &Path) -> PathBuf;
    fn read(&self, file: &Path) -> Result<Vec<u8>, FileError>;
    /// What lies directly in a folder, in any order.
    fn list(&self, folder: &Path) -> Result<Vec<FolderEntry>, FileError>;
}

pub(in crate::load) struct FolderEntry {
    pub path: PathBuf,
    pub is_folder: bool,
}

impl FolderEntry {
    /// Hidden files are editors' lock files and the like.
    pub fn is_rules_file(&self) -> bool {
        !self.is_folder && is_toml(&self.path) && !self.is_hidden()
    }

    pub fn is_hidden(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b".")
    }
}

pub(super) fn is_toml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

/// The path that `file` calls `relative`.
pub(super) fn beside(file: &Path, relative: &str) -> PathBuf {
    // An empty path names no folder, where "." does.
    let folder = file
        .parent()
        .filter(|_| !relative.is_empty())
        .unwrap_or(Path::new("."));
    folder.join(relative.replace('\\', "/"))
}
