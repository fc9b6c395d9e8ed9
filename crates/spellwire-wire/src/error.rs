//! Why a value could not be written or read.

/// Why a value could not be written or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WireError {
    /// The bytes ended in the middle of a value.
    #[error("the message is cut short")]
    Truncated,
    /// Something other than zero padding follows the last value.
    #[error("the message goes on after its last field")]
    Trailing,
    /// A value lies outside the range of its field.
    #[error("a value is out of its field's range")]
    OutOfRange,
    /// A list, text or byte string is longer than its field allows.
    #[error("a length of {length} is over the limit of {limit}")]
    TooLong {
        /// The length that was asked for.
        length: u64,
        /// The most that the field takes.
        limit: usize,
    },
    /// The bits are well formed but mean nothing; the text says why.
    #[error("{0}")]
    Invalid(&'static str),
}
