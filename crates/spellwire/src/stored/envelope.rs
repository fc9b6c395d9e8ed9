//! What surrounds stored content: a signature, a version and a checksum.

use xxhash_rust::xxh3::xxh3_64;

use super::content::{Stored, Version, decode, encode};
use super::error::{SaveError, require};

/// The most bytes that a stored save may have.
pub const MAX_BYTES: usize = 128 << 20;

const CUT_SHORT: SaveError = SaveError::Damaged("it is cut short");

/// The kinds of file that Spellwire stores. Each starts with its signature and its version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    World,
    Actor,
    Recording,
}

impl Format {
    pub const HEADER_LEN: usize = 9;

    pub fn signature(self) -> &'static [u8; 8] {
        match self {
            Self::World => b"SPWWORLD",
            Self::Actor => b"SPWACTOR",
            Self::Recording => b"SPWRECRD",
        }
    }

    pub fn header(self) -> Vec<u8> {
        [&self.signature()[..], &[Version::WRITTEN as u8]].concat()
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

pub(super) fn seal(format: Format, content: &impl Stored) -> Result<Vec<u8>, SaveError> {
    let mut bytes = [format.header(), encode(content)?].concat();
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    check_size(&bytes)?;
    Ok(bytes)
}

pub(super) fn open<T: Stored>(format: Format, bytes: &[u8]) -> Result<T, SaveError> {
    let Some(rest) = bytes.strip_prefix(format.signature()) else {
        return Err(SaveError::WrongKind {
            expected: format.description(),
            found: Format::describe(bytes),
        });
    };
    // This comes first, since a later version may have other limits and another checksum.
    let &found = rest.first().ok_or(CUT_SHORT)?;
    let version = Version::from_byte(found).ok_or(SaveError::Version { found })?;
    check_size(bytes)?;
    let (sealed, checksum) = bytes
        .split_last_chunk()
        .filter(|(sealed, _)| sealed.len() >= Format::HEADER_LEN)
        .ok_or(CUT_SHORT)?;
    require(
        xxh3_64(sealed) == u64::from_le_bytes(*checksum),
        "its checksum is wrong, so it was changed or cut short",
    )?;
    decode(version, &sealed[Format::HEADER_LEN..])
}

fn check_size(bytes: &[u8]) -> Result<(), SaveError> {
    if bytes.len() > MAX_BYTES {
        return Err(SaveError::TooLarge {
            what: "its size",
            limit: MAX_BYTES,
        });
    }
    Ok(())
}
