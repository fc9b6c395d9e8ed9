//! An estimate of the memory that compiled rules take, which a short file can make far more of.

use super::Loader;
use crate::formula::Expr;
use crate::source::limits::MAX_COMPILED_BYTES;
use crate::source::span::Span;
use crate::vm::Formula;

/// A step, a modifier, or any other item of a list, without its formulas.
pub(crate) const ITEM_BYTES: usize = 640;
const FORMULA_BYTES: usize = 300;
const NODE_BYTES: usize = 88;
/// For each byte of a formula. It stands for the time to read it, too.
const TEXT_BYTES: usize = 16;

/// What a formula takes that is known before it is compiled.
pub(crate) fn of_text(text: &str, place: &str) -> usize {
    FORMULA_BYTES + TEXT_BYTES * text.len() + place.len()
}

pub(crate) fn of_nodes(nodes: usize) -> usize {
    NODE_BYTES * nodes
}

pub(crate) fn of_formula(formula: &Formula) -> usize {
    FORMULA_BYTES + of_nodes(count_nodes(&formula.expr))
}

pub(crate) fn count_nodes(expr: &Expr) -> usize {
    let mut nodes = 0;
    expr.visit(&mut |_| nodes += 1);
    nodes
}

impl Loader<'_> {
    /// Whether the rules may grow by this much. The first refusal is reported.
    pub fn afford(&self, bytes: usize, span: Span) -> bool {
        let before = self.compiled_bytes.get();
        let after = before.saturating_add(bytes);
        self.compiled_bytes.set(after);
        if before <= MAX_COMPILED_BYTES && after > MAX_COMPILED_BYTES {
            let limit = MAX_COMPILED_BYTES >> 20;
            let message = format!("the compiled rules grow past the limit of {limit} MiB");
            let hint = "use fewer steps or shorter formulas; \
                        `[all_abilities]` counts once for each ability";
            self.error(span, message, hint);
        }
        after <= MAX_COMPILED_BYTES
    }
}
