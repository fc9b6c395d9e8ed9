//! The grammar of formulas: text becomes a tree whose names mean nothing yet.

mod parser;
mod token;

pub(crate) use self::parser::parse;

use std::ops::Range;

use self::token::{Token, tokens};
use crate::formula::Binary;

/// A part of a formula, and where it stands in the formula's text.
#[derive(Debug, PartialEq)]
pub(crate) struct Term<'a> {
    pub range: Range<usize>,
    pub kind: TermKind<'a>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum TermKind<'a> {
    Number(f64),
    Name(Vec<Segment<'a>>),
    Call(Vec<Segment<'a>>, Vec<Term<'a>>),
    Negate(Box<Term<'a>>),
    Not(Box<Term<'a>>),
    /// Operators of one rank, left to right. It is flat, so that a long sum is not a deep tree.
    Chain(Box<Term<'a>>, Vec<(Operator, Term<'a>)>),
}

impl Term<'_> {
    /// About how many nodes it compiles to. `max(a, b, c)` is two operations.
    pub fn nodes(&self) -> usize {
        let with_operation = |term: &Self| 1 + term.nodes();
        match &self.kind {
            TermKind::Number(_) | TermKind::Name(_) => 1,
            TermKind::Negate(inner) | TermKind::Not(inner) => with_operation(inner),
            TermKind::Call(_, arguments) => arguments.iter().map(with_operation).sum(),
            TermKind::Chain(first, links) => {
                let rest = links.iter().map(|(_, term)| with_operation(term));
                first.nodes() + rest.sum::<usize>()
            }
        }
    }

    /// At least the height of the tree that it compiles to.
    pub fn height(&self) -> usize {
        match &self.kind {
            TermKind::Number(_) | TermKind::Name(_) => 0,
            TermKind::Negate(inner) | TermKind::Not(inner) => 1 + inner.height(),
            TermKind::Call(_, arguments) => {
                let halvings = arguments.len().next_power_of_two().ilog2().max(1) as usize;
                halvings + arguments.iter().map(Self::height).max().unwrap_or(0)
            }
            TermKind::Chain(first, links) => {
                links.iter().fold(first.height(), |left, (_, right)| {
                    1 + left.max(right.height())
                })
            }
        }
    }
}

/// One part of a dotted name, without its quotes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Segment<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Binary(Binary),
}

#[derive(Debug, PartialEq)]
pub(crate) struct SyntaxError {
    pub range: Range<usize>,
    pub message: String,
    pub hint: &'static str,
}

impl SyntaxError {
    fn new(range: Range<usize>, message: impl Into<String>, hint: &'static str) -> Self {
        Self {
            range,
            message: message.into(),
            hint,
        }
    }
}

type Parsed<T> = Result<T, SyntaxError>;

/// The dotted names in a text that may or may not be a formula.
pub(crate) fn names(text: &str) -> impl Iterator<Item = Vec<Segment<'_>>> {
    tokens(text).into_iter().flatten().filter_map(|(token, _)| {
        let Token::Name(path) = token else {
            return None;
        };
        Some(path)
    })
}
