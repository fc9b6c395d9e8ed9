//! The one interpreter. Every formula and every list of steps compiles to a [`Program`], and
//! [`run`] runs it for a [`Host`]: a server's world, a client's, or a read-only view.

mod argument;
mod capture;
mod compile;
mod host;
mod op;
#[cfg(test)]
mod oracle;
mod run;

use std::sync::Arc;

pub(crate) use capture::{Capture, Captures};
pub(crate) use compile::{Compiler, Jumps};
pub(crate) use host::{Halt, Host, Scope};
pub(crate) use op::{ActionIndex, Address, Bank, Control, Counter, Op, Position, Program, Request};
pub(crate) use run::{roll, run};

use crate::formula::{Expr, Facts};

/// A quantity, a time in seconds or a condition, with where the designer wrote it.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// The tree, which analyses read.
    pub expr: Expr,
    pub program: Program,
    /// Those of all its nodes.
    pub facts: Facts,
    pub text: Arc<str>,
    /// The key's path, such as `effects.Burn.duration`.
    pub place: Arc<str>,
    /// What a player is told when it fails as a condition.
    pub message: Option<Arc<str>>,
}

/// What an error says of a formula.
#[derive(Clone, Debug)]
pub(crate) struct Citation {
    pub text: Arc<str>,
    pub place: Arc<str>,
}

impl Formula {
    /// Folds the constants in `expr`, and compiles it.
    pub fn new(mut expr: Expr, text: impl Into<Arc<str>>, place: impl Into<Arc<str>>) -> Self {
        expr.fold();
        Self {
            program: Program::of(&expr),
            facts: expr.facts(),
            expr,
            text: text.into(),
            place: place.into(),
            message: None,
        }
    }

    #[inline]
    pub fn constant(&self) -> Option<f64> {
        self.expr.as_number()
    }

    pub fn citation(&self) -> Citation {
        Citation {
            text: self.text.clone(),
            place: self.place.clone(),
        }
    }
}
