//! Snapshots, lowered to slots that are filled once.

use super::Program;
use crate::formula::{Expr, Slot, Slots, Who};

#[derive(Clone, Debug)]
pub(crate) struct Capture {
    pub slot: Slot,
    pub expr: Expr,
    pub program: Program,
}

impl Capture {
    fn new(slot: Slot, expr: Expr) -> Self {
        Self {
            slot,
            program: Program::of(&expr),
            expr,
        }
    }
}

/// The snapshots of one effect, attribute or condition.
#[derive(Clone, Debug, Default)]
pub(crate) struct Captures {
    /// Reads of the source, taken when an effect is made.
    pub launch: Vec<Capture>,
    /// Whole snapshots, taken as it arrives, inner ones first.
    pub arrival: Vec<Capture>,
}

impl Captures {
    /// Lowers `snapshot(inner)`, and gives the expression that stands for it. What `is_launched`
    /// reads its source earlier than the rest.
    pub fn snapshot(&mut self, mut inner: Expr, is_launched: bool, slots: &mut Slots) -> Expr {
        if is_launched {
            self.take_source_reads(&mut inner, slots);
        }
        if let Expr::Var(slot) = inner
            && self
                .launch
                .binary_search_by_key(&slot, |it| it.slot)
                .is_ok()
        {
            return inner;
        }
        let slot = slots.fresh();
        self.arrival.push(Capture::new(slot, inner));
        Expr::Var(slot)
    }

    fn take_source_reads(&mut self, expr: &mut Expr, slots: &mut Slots) {
        if let Expr::Read(Who::Source, _)
        | Expr::ReadFrom {
            who: Who::Source,
            by: Who::Source,
            ..
        } = expr
        {
            let slot = slots.fresh();
            let expr = std::mem::replace(expr, Expr::Var(slot));
            self.launch.push(Capture::new(slot, expr));
        } else {
            for child in expr.children_mut() {
                self.take_source_reads(child, slots);
            }
        }
    }

    /// Every capture, in the order of taking.
    pub fn iter(&self) -> impl Iterator<Item = &Capture> {
        self.launch.iter().chain(&self.arrival)
    }
}
