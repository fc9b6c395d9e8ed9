//! Splits a formula into numbers, names and signs.

use std::ops::Range;

use super::{Operator, Parsed, Segment, SyntaxError};
use crate::formula::Binary;
use crate::source::limits::MAX_FORMULA_TOKENS;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Name(Vec<Segment<'a>>),
    Operator(Operator),
    Not,
    Open,
    Close,
    Comma,
    End,
}

const fn binary(operator: Binary) -> Token<'static> {
    Token::Operator(Operator::Binary(operator))
}

/// Each sign stands before those that it begins with.
const SIGNS: [(&str, Token); 14] = [
    ("<=", binary(Binary::LessOrEqual)),
    (">=", binary(Binary::GreaterOrEqual)),
    ("==", binary(Binary::Equal)),
    ("!=", binary(Binary::NotEqual)),
    ("<", binary(Binary::Less)),
    (">", binary(Binary::Greater)),
    ("+", binary(Binary::Add)),
    ("-", binary(Binary::Subtract)),
    ("*", binary(Binary::Multiply)),
    ("/", binary(Binary::Divide)),
    ("^", binary(Binary::Power)),
    ("(", Token::Open),
    (")", Token::Close),
    (",", Token::Comma),
];

pub(super) fn tokens(text: &str) -> Parsed<Vec<(Token<'_>, Range<usize>)>> {
    let mut scanner = Scanner { text, at: 0 };
    let mut tokens = Vec::new();
    loop {
        scanner.take_while(char::is_whitespace);
        let start = scanner.at;
        let Some(first) = scanner.rest().chars().next() else {
            return Ok(tokens);
        };
        let token = scanner.token(first)?;
        if tokens.len() == MAX_FORMULA_TOKENS {
            let message =
                format!("more than the limit of {MAX_FORMULA_TOKENS} names, numbers and signs");
            let hint = "name a part of it with `let` or `derive`";
            return Err(SyntaxError::new(start..scanner.at, message, hint));
        }
        tokens.push((token, start..scanner.at));
    }
}

fn is_word_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn token(&mut self, first: char) -> Parsed<Token<'a>> {
        if starts_with_digit(self.rest().strip_prefix('.').unwrap_or(self.rest())) {
            return self.number();
        }
        if is_word_letter(first) || matches!(first, '\'' | '"') {
            return self.name();
        }
        if let Some((_, token)) = SIGNS.into_iter().find(|(sign, _)| self.take(sign)) {
            return Ok(token);
        }
        let hint = match first {
            '&' => "write `and`",
            '|' => "write `or`",
            '!' => "write `not`",
            '=' => "compare with `==`",
            '%' => "write a percentage as `20%`, and a remainder as `mod(a, b)`",
            '?' | ':' => "write `if(condition, a, b)`",
            _ => "a name that is not a plain word goes in single quotes",
        };
        let range = self.at..self.at + first.len_utf8();
        Err(SyntaxError::new(
            range,
            format!("unexpected `{first}`"),
            hint,
        ))
    }

    fn number(&mut self) -> Parsed<Token<'a>> {
        let start = self.at;
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = self.rest().strip_prefix(['e', 'E'])
            && let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent)
            && starts_with_digit(digits)
        {
            self.at = self.text.len() - digits.len();
            self.take_while(|c| c.is_ascii_digit());
        }
        let number = self.text[start..self.at].parse::<f64>().ok();
        let unit = if self.take("%") {
            "%"
        } else {
            self.take_while(is_word_letter)
        };
        let scaled = number.and_then(|number| match unit {
            "" | "s" => Some(number),
            "%" => Some(number / 100.0),
            "ms" => Some(number / 1000.0),
            "min" => Some(number * 60.0),
            _ => None,
        });
        scaled
            .filter(|number| number.is_finite())
            .map(Token::Number)
            .ok_or_else(|| {
                let message = format!("`{}` is not a number", &self.text[start..self.at]);
                let hint = "numbers look like `5`, `0.25`, `1e3`, `20%`, `1.5s`, `250ms` or `2min`";
                SyntaxError::new(start..self.at, message, hint)
            })
    }

    fn name(&mut self) -> Parsed<Token<'a>> {
        let start = self.at;
        let mut path = vec![self.segment()?];
        while self.take(".") {
            path.push(self.segment()?);
        }
        Ok(match &self.text[start..self.at] {
            "and" => Token::Operator(Operator::And),
            "or" => Token::Operator(Operator::Or),
            "not" => Token::Not,
            "true" => Token::Number(1.0),
            "false" => Token::Number(0.0),
            _ => Token::Name(path),
        })
    }

    fn segment(&mut self) -> Parsed<Segment<'a>> {
        let start = self.at;
        let text = match ["'", "\""].into_iter().find(|quote| self.take(quote)) {
            Some(quote) => {
                let text = self.take_while(|c| !quote.contains(c));
                if !self.take(quote) {
                    return Err(SyntaxError::new(
                        start..start + 1,
                        "unclosed quote",
                        "close it",
                    ));
                }
                text
            }
            None => self.take_while(is_word_letter),
        };
        if text.is_empty() {
            let hint = "names look like `Health`, `source.Health` or `'Fire Bolt'`";
            return Err(SyntaxError::new(start..self.at, "a name is missing", hint));
        }
        Ok(Segment {
            text,
            range: start..self.at,
        })
    }
}
