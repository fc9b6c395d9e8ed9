//! Where something was written.

use std::ops::Range;

/// A range of bytes in one of a ruleset's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    file: u32,
    start: u32,
    end: u32,
}

impl Span {
    /// The limits on files keep all three numbers small.
    pub fn new(file: usize, range: Range<usize>) -> Self {
        Self {
            file: file as u32,
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub fn file(self) -> usize {
        self.file as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A name as the user wrote it, in a key, a string or a formula.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}
