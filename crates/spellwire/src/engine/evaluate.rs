//! Asking a formula for a value, a truth, a time or a count.

use super::scope::Scope;
use super::{Engine, Frame};
use crate::formula::{Capture, Expr, Formula, Who, tolerance, truth};
use crate::{ActorId, FaultKind, Time};

impl Engine<'_> {
    /// A formula's value. There is none if it is not finite, which raises an `error` event, or
    /// if a client lacks an input, which marks the frame.
    #[inline(always)]
    pub fn value(&mut self, formula: &Formula, frame: &mut Frame) -> Option<f64> {
        match formula.expr {
            Expr::Number(value) if value.is_finite() => Some(value),
            _ => self.computed_value(formula, frame),
        }
    }

    #[inline(never)]
    fn computed_value(&mut self, formula: &Formula, frame: &mut Frame) -> Option<f64> {
        let value = match self.banks(frame) {
            Some(banks) => self.run_program(&formula.program, &[], &banks, frame),
            None => self.raw_value(&formula.expr, frame)?,
        };
        if value.is_finite() {
            // Adding zero turns -0 into 0, so that equal values have equal bits.
            return Some(value + 0.0);
        }
        self.bad_value(formula, frame.holder, value);
        None
    }

    #[cold]
    pub(super) fn bad_value(&mut self, formula: &Formula, actor: ActorId, value: f64) {
        let message = format!(
            "the formula {:?} of {} gave {value}",
            formula.text,
            formula.place.escape_debug()
        );
        self.fault(actor, FaultKind::BadValue, message);
    }

    /// An expression's value, finite or not, unless a client lacks an input.
    #[inline(never)]
    pub(super) fn raw_value(&mut self, expr: &Expr, frame: &mut Frame) -> Option<f64> {
        let mut scope = Scope {
            engine: self,
            frame,
            lacking: false,
        };
        let value = expr.evaluate(&mut scope);
        let lacking = scope.lacking;
        frame.lacking |= lacking;
        (!lacking).then_some(value)
    }

    /// Whether a condition has a value, and that is true.
    pub fn holds(&mut self, condition: &Formula, frame: &mut Frame) -> bool {
        if let Some(gate) = condition.gate.as_ref().filter(|it| it.who == Who::Holder) {
            let value = self.reader().read_valid(frame.holder, gate.reading, None);
            // On a client, NaN is what it lacks, which only a tree takes note of.
            if !value.is_nan() {
                return gate.admits(value);
            }
        }
        self.value(condition, frame).is_some_and(truth)
    }

    /// As [`Engine::holds`], but true without a condition.
    #[inline]
    pub fn allows(&mut self, condition: Option<&Formula>, frame: &mut Frame) -> bool {
        condition.is_none_or(|condition| self.holds(condition, frame))
    }

    pub fn time(&mut self, formula: &Formula, frame: &mut Frame) -> Option<Time> {
        self.value(formula, frame).map(Time::from_seconds)
    }

    /// A count, rounded down, or `otherwise` without a formula.
    #[inline]
    pub fn count(
        &mut self,
        formula: Option<&Formula>,
        otherwise: u32,
        frame: &mut Frame,
    ) -> Option<u32> {
        formula.map_or(Some(otherwise), |formula| {
            self.value(formula, frame).map(tolerance::count)
        })
    }

    /// Fills the frame's snapshots. One that a client cannot know is left as NaN.
    #[inline]
    pub fn capture<'a>(
        &mut self,
        captures: impl IntoIterator<Item = &'a Capture>,
        frame: &mut Frame,
    ) {
        let was_lacking = frame.lacking;
        for capture in captures {
            let value = self
                .raw_value(&capture.expr, frame)
                .filter(|value| !value.is_nan());
            self.store.values[(frame.vars, capture.slot)] =
                value.map_or(f64::NAN, |value| value + 0.0);
        }
        frame.lacking = was_lacking;
    }
}
