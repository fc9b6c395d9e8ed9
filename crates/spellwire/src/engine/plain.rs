//! The short way for [plain](Plain) effects. They have no formula to evaluate and set nothing
//! off, so they need no scope and no settling, and work on the store alone.
//!
//! Each function here does what the general way would do for such an effect.

mod apply;
mod fire;

use super::{Channel, runs};
use crate::rules::{Constant, Plain, TermId};
use crate::store::{Reader, Row, Store};
use crate::{ActorId, Context, EventKind, PredictionKey, Rules};

/// A living actor that an effect acts on, and who is behind that.
#[derive(Clone, Copy)]
struct Subject {
    on: ActorId,
    row: Row,
    source: ActorId,
    key: Option<PredictionKey>,
}

impl Store {
    /// Only the general way reports changes, and knows what a client must leave alone.
    #[inline(always)]
    fn has_short_way(&self) -> bool {
        !(self.report.changes | self.predicting)
    }

    /// Only the general way keeps the [runs] of an actor with many modifiers.
    #[inline(always)]
    fn has_few_terms(&self, actor: ActorId) -> bool {
        self.actors.holdings(actor).terms.capacity() <= runs::FEW
    }

    #[inline(always)]
    fn execute_plain(
        &mut self,
        rules: &Rules,
        Subject {
            on,
            row,
            source,
            key,
        }: Subject,
        plain: &Plain,
    ) {
        let effect = plain.effect;
        self.events
            .raise(on, key, || EventKind::Executed { effect });
        self.actors.mark_changed(on);
        for it in &plain.executed {
            let bounds = self.bounds(row, &it.plan);
            let before = self.values[(row, it.attribute.base_slot())];
            let result = Channel::execute(before, it.operation, it.value, 1);
            if !result.is_finite() {
                self.overflowed(rules, on, it.attribute);
                continue;
            }
            let after = bounds.hold(result) + 0.0;
            self.set_direct(row, it.attribute, after);
            if self.report.modifiers {
                self.events.raise(on, key, || EventKind::Modified {
                    attribute: it.attribute,
                    change: after - before,
                    context: Context::new().with_instigator(source),
                });
            }
        }
    }

    /// Counts an effect's lasting modifiers once more, or once less.
    #[inline(always)]
    fn count_plain(
        &mut self,
        rules: &Rules,
        Subject { on, row, .. }: Subject,
        plain: &Plain,
        change: i32,
    ) {
        self.actors.mark_changed(on);
        for (term, it) in &plain.lasting {
            let bounds = self.bounds(row, &it.plan);
            let base = self.values[(row, it.attribute.base_slot())];
            let holdings = self.actors.holdings_mut(on);
            let result = match holdings.shift_lone(*term, &it.plan.terms, change) {
                Some(tally) => Channel::single(base, it.operation, it.value, tally),
                None => self.shift_and_fold(rules, on, *term, it, change, base),
            };
            let value = bounds.hold(result);
            if value.is_finite() {
                self.values[(row, it.attribute.current_slot())] = value + 0.0;
            } else {
                self.overflowed(rules, on, it.attribute);
            }
        }
    }

    #[inline(never)]
    fn shift_and_fold(
        &mut self,
        rules: &Rules,
        on: ActorId,
        term: TermId,
        it: &Constant,
        change: i32,
        base: f64,
    ) -> f64 {
        self.actors.holdings_mut(on).shift(term, change);
        let holdings = self.actors.holdings(on);
        let entries = &holdings.terms[holdings.span_of(it.plan.terms.clone())];
        Reader::new(rules, self).fold(entries, base)
    }
}
