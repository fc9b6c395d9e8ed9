//! How much TOML a text holds, counted before the parser spends memory on it.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::source::limits::{
    MAX_FILE_TABLES, MAX_FILE_TOKENS, MAX_RULESET_TABLES, MAX_RULESET_TOKENS,
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    /// Whatever may open a table, on each of which the parser spends a kilobyte.
    tables: usize,
    tokens: usize,
}

/// The limit that an [`Extent`] is past.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Excess {
    #[error("the limit of {0} brackets and dots outside strings")]
    Tables(usize),
    #[error("the limit of {0} keys, values, signs and spaces")]
    Tokens(usize),
}

impl Extent {
    pub fn of_file(text: &str) -> Result<Self, Excess> {
        let mut extent = Self::default();
        for token in Source::new(text).lex().take(MAX_FILE_TOKENS + 1) {
            extent.tokens += 1;
            extent.tables += usize::from(matches!(
                token.kind(),
                TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket | TokenKind::Dot
            ));
        }
        extent.check(MAX_FILE_TABLES, MAX_FILE_TOKENS)?;
        Ok(extent)
    }

    /// Adds a file to a ruleset's total.
    pub fn add(&mut self, file: Self) -> Result<(), Excess> {
        self.tables += file.tables;
        self.tokens += file.tokens;
        self.check(MAX_RULESET_TABLES, MAX_RULESET_TOKENS)
    }

    fn check(self, tables: usize, tokens: usize) -> Result<(), Excess> {
        if self.tables > tables {
            Err(Excess::Tables(tables))
        } else if self.tokens > tokens {
            Err(Excess::Tokens(tokens))
        } else {
            Ok(())
        }
    }
}
