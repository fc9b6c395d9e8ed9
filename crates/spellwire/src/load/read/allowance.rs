//! The limits on a ruleset's files, and why one may be refused.

use std::io;

use crate::source::document::extent::{Excess, Extent};
use crate::source::limits::{MAX_FILE_BYTES, MAX_FILES, MAX_RULESET_BYTES};
use crate::source::text::NotText;

/// Why a file cannot be part of a ruleset.
#[derive(Debug, thiserror::Error)]
pub(in crate::load) enum FileError {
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
    #[error("it looks through more folders than the limit of {MAX_FILES}")]
    TooManyFolders,
    #[error("{0}")]
    NotText(#[from] NotText),
    #[error("it was not given with the rules")]
    NotGiven,
}

/// What a ruleset has used of its limits on files.
#[derive(Default)]
pub(in crate::load) struct Allowance {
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
