//! Stored content as bytes, which saves and recordings share: MessagePack, packed with LZ4.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::budget::{Budget, MAX_MEMORY};
use super::error::SaveError;
use super::meter::Metered;
use super::v1;

pub(super) const MALFORMED: SaveError =
    SaveError::Damaged("its content is malformed, or is a later release's");

/// Content up to this size cannot reach [`MAX_MEMORY`].
const SURELY_READABLE: usize = MAX_MEMORY / 128;

/// Names make content up to half as large again as the memory that it stands for.
const MAX_UNPACKED: usize = MAX_MEMORY / 2 * 3;

/// The versions of the stored formats that this release reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    V1 = 1,
    V2 = 2,
}

impl Version {
    pub const WRITTEN: Self = Self::V2;

    pub fn from_byte(byte: u8) -> Option<Self> {
        [Self::V1, Self::V2]
            .into_iter()
            .find(|&it| it as u8 == byte)
    }
}

/// What a save, or a piece of a recording, holds.
pub(super) trait Stored: Serialize + DeserializeOwned {
    /// What it was in version 1.
    type V1: Serialize + DeserializeOwned;
}

pub(super) fn append(content: &impl Serialize, bytes: &mut Vec<u8>) {
    rmp_serde::encode::write_named(bytes, content).expect("plain data always serializes");
}

/// Content as it is stored, unless it could not be read again.
pub(super) fn encode(content: &impl Stored) -> Result<Vec<u8>, SaveError> {
    fn check<T: Stored>(_: &T, bytes: &[u8]) -> Result<(), SaveError> {
        check_unpacked(bytes.len())?;
        read_named::<T>(bytes).map(drop)
    }
    let mut bytes = Vec::new();
    append(content, &mut bytes);
    if bytes.len() > SURELY_READABLE {
        check(content, &bytes)?;
    }
    Ok(pack(&bytes))
}

pub(super) fn pack(bytes: &[u8]) -> Vec<u8> {
    lz4_flex::block::compress_prepend_size(bytes)
}

pub(super) fn unpack(version: Version, bytes: &[u8]) -> Result<Cow<'_, [u8]>, SaveError> {
    match version {
        Version::V1 => Ok(bytes.into()),
        Version::V2 => {
            let (len, block) = lz4_flex::block::uncompressed_size(bytes).or(Err(MALFORMED))?;
            check_unpacked(len)?;
            let unpacked = lz4_flex::block::decompress(block, len).or(Err(MALFORMED))?;
            Ok(unpacked.into())
        }
    }
}

fn check_unpacked(len: usize) -> Result<(), SaveError> {
    Budget::new("its unpacked content", MAX_UNPACKED).spend(len)
}

/// Reads stored content that fills `bytes`.
pub(super) fn decode<T: Stored>(version: Version, bytes: &[u8]) -> Result<T, SaveError> {
    match read(version, &unpack(version, bytes)?)? {
        (content, []) => Ok(content),
        _ => Err(MALFORMED),
    }
}

/// Reads unpacked content from the start of `bytes`, and gives the rest too.
pub(super) fn read<T: Stored>(version: Version, bytes: &[u8]) -> Result<(T, &[u8]), SaveError> {
    match version {
        Version::V1 => v1::migrate::<T::V1, T>(bytes),
        Version::V2 => read_named(bytes),
    }
}

pub(super) fn read_named<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), SaveError> {
    read_within(bytes, &Budget::memory())
}

fn read_within<'a, T>(bytes: &'a [u8], budget: &Budget) -> Result<(T, &'a [u8]), SaveError>
where
    T: DeserializeOwned,
{
    let mut reader = rmp_serde::Deserializer::new(bytes);
    let content = T::deserialize(Metered::new(&mut reader, budget));
    budget.check()?;
    Ok((content.or(Err(MALFORMED))?, reader.into_inner()))
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    fn named(value: &impl Serialize) -> Vec<u8> {
        rmp_serde::to_vec_named(value).unwrap()
    }

    /// Whether a value can be read within a budget.
    fn fits<T: Serialize + DeserializeOwned>(value: &T, limit: usize) -> bool {
        read_within::<T>(&named(value), &Budget::new("", limit)).is_ok()
    }

    #[derive(Clone, Serialize, Deserialize)]
    struct Old {
        kept: u64,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct New {
        #[serde(default)]
        added: u64,
        kept: u64,
    }

    #[test]
    fn what_lies_within_a_value_counts_once_and_what_is_boxed_counts_too() {
        let inline = vec![((Old { kept: 0 }, Some([0u64; 30])),); 100];
        assert!(fits(&inline, 26_000) && !fits(&inline, 25_000));
        let boxed = vec![(0u64, Box::new([0u64; 30])); 100];
        assert!(fits(&boxed, 26_000) && !fits(&boxed, 25_000));
        let text = "a".repeat(25_500);
        assert!(fits(&text, 26_000) && !fits(&text, 25_000));
    }

    #[test]
    fn a_missing_field_gets_its_default_and_an_unknown_one_is_refused() {
        let new = New { added: 0, kept: 7 };
        assert_eq!(read_named::<New>(&named(&Old { kept: 7 })).unwrap().0, new);
        assert!(read_named::<Old>(&named(&new)).is_err());
    }
}
