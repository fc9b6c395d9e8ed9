//! Reads files and folders, within the limit on a file's size.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::allowance::FileError;
use crate::source::limits::MAX_FILE_BYTES;

pub(in crate::load) fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let file = File::open(path)?;
    file.take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(FileError::TooLarge);
    }
    Ok(bytes)
}

/// Reads UTF-8, or the UTF-16 with a byte order mark that Windows shells write.
pub(in crate::load) fn read_text(path: &Path) -> Result<String, FileError> {
    let bytes = read_bytes(path)?;
    if let Some((encoding, mark)) = encoding_rs::Encoding::for_bom(&bytes)
        && let Some(text) =
            encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])
    {
        return Ok(text.into_owned());
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        FileError::NotUtf8 { line }
    })
}

/// A folder's own TOML files, by name. Hidden ones are editors' lock files and the like.
pub(in crate::load) fn toml_files(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_toml = path
            .extension()
            .is_some_and(|e| e.eq_ignore_ascii_case("toml"));
        if is_toml && !hidden && !path.is_dir() {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// The path that `file` calls `relative`.
pub(in crate::load) fn beside(file: &Path, relative: &str) -> PathBuf {
    // An empty path names no folder, where "." does.
    let folder = file
        .parent()
        .filter(|_| !relative.is_empty())
        .unwrap_or(Path::new("."));
    folder.join(relative.replace('\\', "/"))
}
