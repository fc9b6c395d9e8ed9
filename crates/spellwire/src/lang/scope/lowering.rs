//! Turns a formula's terms into an expression.

use super::{Allowed, Scope, WRONG};
use crate::formula::{Expr, Unary};
use crate::lang::loader::Loader;
use crate::lang::syntax::{self, Operator, Segment, Term, TermKind};
use crate::source::document::Node;
use crate::source::limits::MAX_FORMULA_HEIGHT;
use crate::source::report::Problem;
use crate::source::span::Word;

/// One formula on its way from a tree of terms to a tree of ids.
pub(super) struct Lowering<'s, 'a> {
    pub scope: &'s mut Scope<'a>,
    pub loader: &'a Loader<'a>,
    pub node: &'s Node,
}

impl Lowering<'_, '_> {
    pub fn whole(&mut self, text: &str, allowed: Allowed) -> Expr {
        match syntax::parse(text) {
            Ok(term) if self.scope.reuse.height + term.height() <= MAX_FORMULA_HEIGHT => {
                if self.scope.grow(term.nodes(), self.node.span) {
                    self.scope.reuse.height += term.height();
                    let expr = self.term(&term, allowed);
                    self.scope.reuse.height -= term.height();
                    return expr;
                }
            }
            Ok(_) => self.too_high(),
            Err(error) => {
                let message = format!("{} in the formula `{text}`", error.message);
                self.loader
                    .report
                    .error(Problem::new(self.node.span_of(error.range), message).hint(error.hint));
            }
        }
        WRONG
    }

    pub fn too_high(&self) {
        self.loader.error(
            self.node.span,
            format!("this formula chains more operations than the limit of {MAX_FORMULA_HEIGHT}"),
            "group them in brackets, or name a part with `let` or `derive`",
        );
    }

    pub fn term(&mut self, term: &Term, allowed: Allowed) -> Expr {
        match &term.kind {
            TermKind::Number(number) => Expr::Number(*number),
            TermKind::Name(path) => (self.reused_name(path, allowed))
                .or_else(|| self.name(path, allowed))
                .unwrap_or(WRONG),
            TermKind::Call(path, arguments) => (self.reused_call(path, arguments, allowed))
                .or_else(|| self.call(path, arguments, allowed))
                .unwrap_or(WRONG),
            TermKind::Negate(inner) => {
                Expr::Unary(Unary::Negate, Box::new(self.term(inner, allowed)))
            }
            TermKind::Not(inner) => Expr::Unary(Unary::Not, Box::new(self.term(inner, allowed))),
            TermKind::Chain(first, links) => {
                let first = self.term(first, allowed);
                links.iter().fold(first, |left, (operator, right)| {
                    join(*operator, left, self.term(right, allowed))
                })
            }
        }
    }

    pub fn word<'t>(&self, segment: &Segment<'t>) -> Word<'t> {
        Word {
            text: segment.text,
            span: self.node.span_of(segment.range.clone()),
        }
    }

    /// A dotted name as one word, for `use_it`.
    pub fn joined<T>(&self, path: &[Segment], use_it: impl FnOnce(Word) -> T) -> T {
        let text = path
            .iter()
            .map(|segment| segment.text)
            .collect::<Vec<_>>()
            .join(".");
        let span = self
            .node
            .span_of(path[0].range.start..path[path.len() - 1].range.end);
        use_it(Word { text: &text, span })
    }
}

fn join(operator: Operator, left: Expr, right: Expr) -> Expr {
    let pair = Box::new([left, right]);
    match operator {
        Operator::Or => Expr::Or(pair),
        Operator::And => Expr::And(pair),
        Operator::Binary(operator) => Expr::Binary(operator, pair),
    }
}
