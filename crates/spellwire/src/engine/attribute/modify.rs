//! Executing one modifier: on a base, or on a meta attribute that takes it instead.

use crate::engine::{Engine, Frame};
use crate::formula::Channel;
use crate::rules::AttributePlan;
use crate::store::Row;
use crate::{ActorId, AttributeId, EventKind, Operation};

/// An executed modifier whose value is known.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    attribute: AttributeId,
    operation: Operation,
    value: f64,
}

impl Change {
    #[inline]
    pub fn new(attribute: AttributeId, operation: Operation, value: f64) -> Self {
        Self {
            attribute,
            operation,
            value,
        }
    }
}

/// A base as it is, and as a modifier is about to leave it.
#[derive(Clone, Copy)]
struct Move<'r> {
    on: ActorId,
    row: Row,
    attribute: AttributeId,
    plan: &'r AttributePlan,
    before: f64,
    after: f64,
}

impl<'r> Engine<'r> {
    /// A client leaves hidden and meta attributes to the server, and a cut chain does nothing.
    #[inline]
    pub fn can_modify(&self, attribute: AttributeId) -> bool {
        !(self.work.budget.cut
            || self.store.predicting && self.plan.attributes[attribute.index()].hidden)
    }

    /// Executes a modifier on the frame's holder. A `resolve` shares the frame's context.
    pub fn modify(&mut self, change: Change, count: u32, frame: &mut Frame) {
        let Some(it) = self.move_unless_meta(frame.holder, frame.source, change, count, frame)
        else {
            return;
        };
        let mut scope = frame.resolving(it.on, frame.source, it.after, frame.context.instigator);
        scope.stacks = frame.stacks;
        self.resolve(it, &mut scope);
        frame.context = scope.context;
    }

    /// Executes the modifier of a step, whose `resolve` gets a copy of the frame's context.
    #[inline(never)]
    pub fn modify_other(&mut self, on: ActorId, source: ActorId, change: Change, frame: &Frame) {
        let Some(it) = self.move_unless_meta(on, source, change, 1, frame) else {
            return;
        };
        let mut scope = frame.resolving(on, source, it.after, Some(source));
        self.resolve(it, &mut scope);
    }

    /// Gives the move back if it is a meta attribute's, which must resolve it.
    #[inline(always)]
    fn move_unless_meta(
        &mut self,
        on: ActorId,
        source: ActorId,
        change: Change,
        count: u32,
        frame: &Frame,
    ) -> Option<Move<'r>> {
        let it = self.outcome(on, change, count)?;
        self.report_move(it, source, frame);
        if it.plan.meta {
            return Some(it);
        }
        self.move_base(it);
        None
    }

    /// There is none if the result is not finite.
    #[inline(always)]
    fn outcome(&mut self, on: ActorId, change: Change, count: u32) -> Option<Move<'r>> {
        let attribute = change.attribute;
        let plan = &self.plan.attributes[attribute.index()];
        let row = self.store.actors.row_of(on);
        let before = if plan.meta {
            0.0
        } else {
            self.store.values[(row, attribute.base_slot())]
        };
        let result = Channel::execute(before, change.operation, change.value, count);
        if !result.is_finite() {
            self.store.overflowed(self.rules, on, attribute);
            return None;
        }
        let after = self.store.bounds_if_any(row, plan).hold(result) + 0.0;
        Some(Move {
            on,
            row,
            attribute,
            plan,
            before,
            after,
        })
    }

    #[inline(always)]
    fn report_move(&mut self, it: Move<'r>, source: ActorId, frame: &Frame) {
        if self.store.report.modifiers {
            self.store
                .events
                .raise(it.on, frame.key_for(it.on), || EventKind::Modified {
                    attribute: it.attribute,
                    change: it.after - it.before,
                    context: frame.told_context(Some(source)),
                });
        }
    }

    #[inline(always)]
    fn move_base(&mut self, it: Move<'r>) {
        if it.after == it.before {
            return;
        }
        // Reactions that are still due run after any change, followed or not.
        if !it.plan.direct || self.work.unsettled || !self.work.reacting.is_empty() {
            return self.move_followed_base(it.on, it.attribute, it.after);
        }
        self.store.set_direct(it.row, it.attribute, it.after);
        self.store.actors.mark_changed(it.on);
        self.report_value(it.on, it.attribute, it.before, it.after);
        if it.plan.announced.is_some() {
            self.react_to_change(it.on, it.attribute);
        }
    }

    #[inline(never)]
    fn move_followed_base(&mut self, on: ActorId, attribute: AttributeId, base: f64) {
        self.write_base(on, attribute, base);
        self.touch(on, attribute);
        self.settle(on);
    }

    #[inline(always)]
    fn resolve(&mut self, it: Move<'r>, scope: &mut Frame) {
        let def = &self.defs.attributes[it.attribute.index()];
        let reading = (it.row, it.attribute.current_slot());
        let outer = std::mem::replace(&mut self.store.values[reading], it.after);
        self.nested(it.on, &def.name, |engine| {
            engine.run_steps(&def.resolve, scope)
        });
        self.close(scope);
        self.store.values[reading] = outer;
    }
}
