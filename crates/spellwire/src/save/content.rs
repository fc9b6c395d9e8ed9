//! Stored content as bytes, which saves and recordings share.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::SaveError;
use super::budget::{Budget, MAX_MEMORY};
use super::meter::Metered;

const MALFORMED: SaveError = SaveError::Damaged("its content is malformed");

/// Content up to this size cannot reach [`MAX_MEMORY`].
const SURELY_READABLE: usize = MAX_MEMORY / 128;

/// Appends content to `bytes`, unless it could not be read again.
pub(crate) fn encode<T>(content: &T, bytes: Vec<u8>) -> Result<Vec<u8>, SaveError>
where
    T: Serialize + DeserializeOwned,
{
    let start = bytes.len();
    let bytes =
        postcard::to_extend(content, bytes).expect("plain data of known length always serializes");
    if bytes.len() - start > SURELY_READABLE {
        decode::<T>(&bytes[start..])?;
    }
    Ok(bytes)
}

/// Reads content that fills `bytes`.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, SaveError> {
    match decode_first(bytes)? {
        (content, []) => Ok(content),
        _ => Err(MALFORMED),
    }
}

/// Reads content from the start of `bytes`, and gives the rest too.
pub(crate) fn decode_first<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), SaveError> {
    let budget = Budget::memory();
    let mut reader = postcard::Deserializer::from_bytes(bytes);
    let content = T::deserialize(Metered::new(&mut reader, &budget));
    budget.check()?;
    content.ok().zip(reader.finalize().ok()).ok_or(MALFORMED)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a value can be read within a budget.
    fn fits<T: Serialize + DeserializeOwned>(value: &T, limit: usize) -> bool {
        let bytes = postcard::to_allocvec(value).unwrap();
        let mut reader = postcard::Deserializer::from_bytes(&bytes);
        T::deserialize(Metered::new(&mut reader, &Budget::new("", limit))).is_ok()
    }

    #[test]
    fn what_lies_within_a_value_counts_once_and_what_is_boxed_counts_too() {
        let inline = vec![((0u64, Some([0u64; 30])),); 100];
        assert!(fits(&inline, 26_000) && !fits(&inline, 25_000));
        let boxed = vec![(0u64, Box::new([0u64; 30])); 100];
        assert!(fits(&boxed, 26_000) && !fits(&boxed, 25_000));
    }
}
