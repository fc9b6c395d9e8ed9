//! The files that a ruleset is made of.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::extent::{Excess, Extent};
use super::limits::{MAX_FILE_BYTES, MAX_FILES, MAX_RULESET_BYTES};

/// Everything that a ruleset was loaded from: its TOML files and the files that they import.
///
/// Recordings hold it, and a server sends it to its clients on a reload. It is loaded again with
/// [`RulesBuilder::sources`](super::RulesBuilder::sources), which never touches the file system.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    pub(super) files: Vec<SourceFile>,
    pub(super) imports: BTreeMap<String, Vec<u8>>,
    pub(super) tick_rate: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SourceFile {
    pub name: String,
    pub text: String,
}

impl Sources {
    /// Sources from what [`Self::files`], [`Self::imports`] and [`Self::tick_rate`] gave.
    #[doc(hidden)]
    pub fn new(
        files: impl IntoIterator<Item = (String, String)>,
        imports: impl IntoIterator<Item = (String, Vec<u8>)>,
        tick_rate: Option<u32>,
    ) -> Self {
        let files = files.into_iter();
        Self {
            files: files
                .map(|(name, text)| SourceFile { name, text })
                .collect(),
            imports: imports.into_iter().collect(),
            tick_rate,
        }
    }

    /// The name and text of each TOML file.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (&*file.name, &*file.text))
    }

    /// The name and content of each imported file.
    pub fn imports(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.imports.iter().map(|(name, bytes)| (&**name, &**bytes))
    }

    /// The tick rate that replaced the files' own, if one did.
    #[doc(hidden)]
    pub fn tick_rate(&self) -> Option<u32> {
        self.tick_rate
    }
}

/// Why a file cannot be part of a ruleset.
#[derive(Debug, thiserror::Error)]
pub(super) enum FileError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it takes the ruleset past the limit of {} MiB", MAX_RULESET_BYTES >> 20)]
    RulesetTooLarge,
    #[error("it is past {0}; split it into a folder of files")]
    TooDense(Excess),
    #[error("it takes the ruleset past {0}")]
    RulesetTooDense(Excess),
    #[error("a ruleset has a limit of {MAX_FILES} files")]
    TooMany,
    #[error("line {line} is not UTF-8; save the file as UTF-8")]
    NotUtf8 { line: usize },
    #[error("it was not given with the rules")]
    NotGiven,
}

/// What a ruleset has used of its limits on files.
#[derive(Default)]
pub(super) struct Allowance {
    files: usize,
    bytes: usize,
    toml: Extent,
}

impl Allowance {
    pub fn spend_on_toml(&mut self, text: &str) -> Result<(), FileError> {
        self.spend(text.len())?;
        let file = Extent::of_file(text).map_err(FileError::TooDense)?;
        self.toml.add(file).map_err(FileError::RulesetTooDense)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), FileError> {
        self.files += 1;
        if bytes > MAX_FILE_BYTES {
            return Err(FileError::TooLarge);
        }
        self.bytes += bytes;
        if self.bytes > MAX_RULESET_BYTES {
            Err(FileError::RulesetTooLarge)
        } else if self.files > MAX_FILES {
            Err(FileError::TooMany)
        } else {
            Ok(())
        }
    }
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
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
pub(super) fn read_text(path: &Path) -> Result<String, FileError> {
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
pub(super) fn toml_files(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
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

/// The name of `relative` as seen from the file `from`, with `/` between its parts and no `..`
/// that could be resolved, so that it is the same on every platform.
pub(super) fn name_beside(from: &str, relative: &str) -> String {
    let folder = match from.rfind(['/', '\\']) {
        Some(end) if !relative.starts_with(['/', '\\']) => &from[..=end],
        _ => "",
    };
    let joined = format!("{folder}{relative}");
    let mut parts = Vec::new();
    for (index, part) in joined.split(['/', '\\']).enumerate() {
        match part {
            "." => {}
            "" if index > 0 => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "")) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::name_beside;

    #[test]
    fn an_import_is_named_from_the_folder_of_its_file() {
        assert_eq!(name_beside("main.toml", "a.csv"), "a.csv");
        assert_eq!(name_beside("rules/main.toml", "./a.csv"), "rules/a.csv");
        assert_eq!(name_beside("rules\\main.toml", "../a.csv"), "a.csv");
        assert_eq!(name_beside("main.toml", "../../a.csv"), "../../a.csv");
        assert_eq!(name_beside("rules/main.toml", "/data/a.csv"), "/data/a.csv");
    }
}
