//! What surrounds stored content: a signature, a version and a checksum; and its file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::SaveError;
use super::error::require;

/// The most bytes that a stored save may have.
pub const MAX_BYTES: usize = 128 << 20;

/// The kinds of file that Spellwire stores. Each starts with its signature and its version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    World,
    Actor,
    Recording,
}

impl Format {
    pub const VERSION: u8 = 1;
    pub const HEADER_LEN: usize = 9;

    pub fn signature(self) -> &'static [u8; 8] {
        match self {
            Self::World => b"SPWWORLD",
            Self::Actor => b"SPWACTOR",
            Self::Recording => b"SPWRECRD",
        }
    }

    pub fn header(self) -> Vec<u8> {
        [&self.signature()[..], &[Self::VERSION]].concat()
    }

    fn description(self) -> &'static str {
        match self {
            Self::World => "a saved world",
            Self::Actor => "a saved actor",
            Self::Recording => "a recording",
        }
    }

    /// What bytes that start like this are, for a message.
    pub fn describe(bytes: &[u8]) -> &'static str {
        let formats = [Self::World, Self::Actor, Self::Recording];
        match formats.iter().find(|it| bytes.starts_with(it.signature())) {
            Some(format) => format.description(),
            None if bytes.is_empty() => "an empty file",
            None => "some other kind of file",
        }
    }
}

pub(super) fn seal(format: Format, content: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_extend(content, format.header())
        .expect("plain data of known length always serializes");
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

pub(super) fn open<T: DeserializeOwned>(format: Format, bytes: &[u8]) -> Result<T, SaveError> {
    if !bytes.starts_with(format.signature()) {
        return Err(SaveError::WrongKind {
            expected: format.description(),
            found: Format::describe(bytes),
        });
    }
    check_size(bytes)?;
    let (sealed, checksum) = bytes
        .split_last_chunk()
        .filter(|(sealed, _)| sealed.len() >= Format::HEADER_LEN)
        .ok_or(SaveError::Damaged("it is cut short"))?;
    require(
        xxh3_64(sealed) == u64::from_le_bytes(*checksum),
        "its checksum is wrong, so it was changed or cut short",
    )?;
    let (header, content) = sealed.split_at(Format::HEADER_LEN);
    match (header[Format::HEADER_LEN - 1], content) {
        (Format::VERSION, content) => match postcard::take_from_bytes(content) {
            Ok((content, [])) => Ok(content),
            _ => Err(SaveError::Damaged("its content is malformed")),
        },
        (version, _) => Err(SaveError::Version(version)),
    }
}

fn check_size(bytes: &[u8]) -> Result<(), SaveError> {
    if bytes.len() > MAX_BYTES {
        return Err(SaveError::TooLarge);
    }
    Ok(())
}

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
    check_size(bytes)?;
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
