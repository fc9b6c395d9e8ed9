//! The operating system's files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::allowance::FileError;
use super::file_system::{FileSystem, FolderEntry};
use crate::source::limits::MAX_FILE_BYTES;

pub(in crate::load) struct Disk;

impl FileSystem for Disk {
    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn is_missing(&self, path: &Path) -> bool {
        !path.exists()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    /// Reads no more than it takes to tell that a file is too large.
    fn read(&self, file: &Path) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::new();
        File::open(file)?
            .take(MAX_FILE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(FileError::TooLarge);
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Result<Vec<FolderEntry>, FileError> {
        let entries = folder.read_dir()?.map(|entry| {
            let path = entry?.path();
            let is_folder = path.is_dir();
            Ok(FolderEntry { path, is_folder })
        });
        entries.collect()
    }
}
