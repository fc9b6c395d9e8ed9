//! Where something was written.

use std::ops::Range;

/// A range of bytes in one of a ruleset's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    file: u32,
    start: u32,
    end: u32,
    heir: Heir,
}

/// The definition that has a copy of some text through `extends`, by its number in the report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Heir(pub(super) u32);

impl Span {
    /// The limits on files keep all three numbers small.
    pub fn new(file: usize, range: Range<usize>) -> Self {
        Self {
            file: file as u32,
            start: range.start as u32,
            end: range.end as u32,
            heir: Heir::default(),
        }
    }

    pub fn heir(self) -> Heir {
        self.heir
    }

    pub fn inherited_by(self, heir: Heir) -> Self {
        Self { heir, ..self }
    }

    /// The place itself, whoever has inherited it.
    pub fn as_written(self) -> Self {
        self.inherited_by(Heir::default())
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
