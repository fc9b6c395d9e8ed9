//! A save's file, which is replaced whole or not at all.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use super::{MAX_BYTES, SaveError};

fn at(path: &Path) -> impl FnOnce(io::Error) -> SaveError {
    let path = path.to_owned();
    |error| SaveError::Io { path, error }
}

/// Reads no more than it takes to tell that a file is too large.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, SaveError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(at(path))?;
    Ok(bytes)
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), SaveError> {
    replace(path, bytes).map_err(at(path))
}

/// Writes beside the file, and renames once the bytes are on the disk.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, it is the linked file that is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    // This makes the rename last. Not every platform can open a folder, and either content is whole.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
