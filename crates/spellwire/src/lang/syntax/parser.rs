//! Builds the tree of a formula by the ranks of its operators.

use std::ops::Range;

use super::token::{Token, tokens};
use super::{Operator, Parsed, Segment, SyntaxError, Term, TermKind};
use crate::formula::Binary;
use crate::source::limits::MAX_FORMULA_DEPTH;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rank {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
}

impl Operator {
    /// Its own rank, and the loosest that its right side can have without brackets.
    fn ranks(self) -> (Rank, Rank) {
        match self {
            Self::Or => (Rank::Or, Rank::And),
            Self::And => (Rank::And, Rank::Not),
            Self::Binary(Binary::Add | Binary::Subtract) => (Rank::Sum, Rank::Product),
            Self::Binary(Binary::Multiply | Binary::Divide | Binary::Modulo) => {
                (Rank::Product, Rank::Sign)
            }
            // `min` and `max` are calls, so no rank of theirs is ever asked for.
            Self::Binary(Binary::Power | Binary::Min | Binary::Max) => (Rank::Power, Rank::Sign),
            Self::Binary(
                Binary::Less
                | Binary::LessOrEqual
                | Binary::Greater
                | Binary::GreaterOrEqual
                | Binary::Equal
                | Binary::NotEqual,
            ) => (Rank::Comparison, Rank::Sum),
        }
    }
}

pub(crate) fn parse(text: &str) -> Parsed<Term<'_>> {
    let mut rest = tokens(text)?;
    rest.reverse();
    let mut parser = Parser {
        text,
        rest,
        depth: 0,
    };
    let term = parser.term(Rank::Or)?;
    match parser.take() {
        (Token::End, _) => Ok(term),
        (Token::Close, range) => Err(SyntaxError::new(range, "unmatched `)`", "remove it")),
        (_, range) => Err(parser.operator_missing(range)),
    }
}

struct Parser<'a> {
    text: &'a str,
    /// The next token is last.
    rest: Vec<(Token<'a>, Range<usize>)>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self) -> (Token<'a>, Range<usize>) {
        self.rest
            .pop()
            .unwrap_or((Token::End, self.text.len()..self.text.len()))
    }

    fn take_if(&mut self, wanted: &Token<'a>) -> Option<Range<usize>> {
        self.rest
            .pop_if(|(token, _)| token == wanted)
            .map(|(_, range)| range)
    }

    fn next_operator(&self) -> Option<Operator> {
        let (Token::Operator(operator), _) = self.rest.last()? else {
            return None;
        };
        Some(*operator)
    }

    /// The longest term that has no operator looser than `loosest`.
    fn term(&mut self, loosest: Rank) -> Parsed<Term<'a>> {
        let mut term = self.operand(loosest)?;
        while let Some((rank, _)) = self.next_operator().map(Operator::ranks)
            && rank >= loosest
        {
            term = self.chain(term, rank)?;
        }
        Ok(term)
    }

    fn chain(&mut self, first: Term<'a>, rank: Rank) -> Parsed<Term<'a>> {
        let mut range = first.range.clone();
        let mut links = Vec::new();
        while let Some(operator) = self.next_operator().filter(|o| o.ranks().0 == rank) {
            let (_, at) = self.take();
            if rank == Rank::Comparison && !links.is_empty() {
                let hint = "join them with `and`, as in `0 < x and x < 10`";
                return Err(SyntaxError::new(at, "comparisons do not chain", hint));
            }
            let right = match operator {
                Operator::Binary(Binary::Power) => self.nested(at, Rank::Sign)?,
                Operator::Or | Operator::And | Operator::Binary(_) => {
                    self.term(operator.ranks().1)?
                }
            };
            range.end = right.range.end;
            links.push((operator, right));
        }
        Ok(Term {
            range,
            kind: TermKind::Chain(Box::new(first), links),
        })
    }

    fn nested(&mut self, opener: Range<usize>, loosest: Rank) -> Parsed<Term<'a>> {
        if self.depth == MAX_FORMULA_DEPTH {
            let message = format!("nesting past the limit of {MAX_FORMULA_DEPTH} deep");
            return Err(SyntaxError::new(
                opener,
                message,
                "name a part of it with `let` or `derive`",
            ));
        }
        self.depth += 1;
        let term = self.term(loosest);
        self.depth -= 1;
        term
    }

    fn operand(&mut self, loosest: Rank) -> Parsed<Term<'a>> {
        let (token, at) = self.take();
        let (end, kind) = match token {
            Token::Number(number) => (at.end, TermKind::Number(number)),
            Token::Name(path) => match self.take_if(&Token::Open) {
                Some(open) => self.call(path, open)?,
                None => (at.end, TermKind::Name(path)),
            },
            Token::Open => {
                let inner = self.nested(at.clone(), Rank::Or)?;
                (self.close(at.clone())?, inner.kind)
            }
            Token::Operator(Operator::Binary(Binary::Add)) => return self.nested(at, Rank::Sign),
            Token::Operator(Operator::Binary(Binary::Subtract)) => {
                let inner = self.nested(at.clone(), Rank::Sign)?;
                (inner.range.end, TermKind::Negate(Box::new(inner)))
            }
            Token::Not if loosest <= Rank::Not => {
                let inner = self.nested(at.clone(), Rank::Not)?;
                (inner.range.end, TermKind::Not(Box::new(inner)))
            }
            Token::Not => {
                return Err(SyntaxError::new(
                    at,
                    "`not` needs brackets",
                    "write `(not …)`",
                ));
            }
            Token::Operator(_) | Token::Close | Token::Comma | Token::End => {
                return Err(self.value_missing(at));
            }
        };
        Ok(Term {
            range: at.start..end,
            kind,
        })
    }

    fn call(
        &mut self,
        path: Vec<Segment<'a>>,
        open: Range<usize>,
    ) -> Parsed<(usize, TermKind<'a>)> {
        let mut arguments = Vec::new();
        if let Some(close) = self.take_if(&Token::Close) {
            return Ok((close.end, TermKind::Call(path, arguments)));
        }
        loop {
            arguments.push(self.nested(open.clone(), Rank::Or)?);
            if self.take_if(&Token::Comma).is_none() {
                return Ok((self.close(open)?, TermKind::Call(path, arguments)));
            }
        }
    }

    fn close(&mut self, open: Range<usize>) -> Parsed<usize> {
        match self.take() {
            (Token::Close, range) => Ok(range.end),
            (Token::End, _) => Err(SyntaxError::new(open, "unclosed `(`", "add the `)`")),
            (_, range) => Err(self.operator_missing(range)),
        }
    }

    fn value_missing(&self, at: Range<usize>) -> SyntaxError {
        let message = match &self.text[at.clone()] {
            "" => "a value is missing at the end".to_owned(),
            found => format!("a value is missing before `{found}`"),
        };
        SyntaxError::new(at, message, "write a number, a name or a function there")
    }

    fn operator_missing(&self, at: Range<usize>) -> SyntaxError {
        let found = &self.text[at.clone()];
        let hint = match found {
            "," => "decimals take a point, as in `2.5`",
            "s" | "ms" | "min" => "a unit follows its number without a space, as in `5s`",
            _ => "add an operator such as `*` or `and`; a name with a space goes in single quotes",
        };
        SyntaxError::new(at, format!("unexpected `{found}`"), hint)
    }
}
