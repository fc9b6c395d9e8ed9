//! Evaluates the formulas of something that is not running.

use super::Rounded;
use crate::formula::{Binary, Expr, Facts, Slots};
use crate::query::Asking;
use crate::store::Instance;
use crate::vm::{Formula, Program};
use crate::{Subjects, View, World};

/// A text shows the range of a formula with up to this many rolls. Each doubles the work.
const ROLLS_SHOWN: u32 = 6;

pub(super) struct Reader<'a> {
    world: &'a World,
    view: &'a dyn View,
    subjects: Subjects<'a>,
    pub instance: Option<&'a Instance>,
    /// Its parameters, snapshots and `let` names, by slot, as far as they can be told.
    pub kept: Vec<Option<f64>>,
}

impl<'a> Reader<'a> {
    pub fn new(world: &'a World, view: &'a dyn View, subjects: Subjects<'a>) -> Self {
        Self {
            world,
            view,
            subjects,
            instance: None,
            kept: Vec::new(),
        }
    }

    pub fn keep_slots(&mut self, slots: Slots, value: Option<f64>) {
        self.kept = vec![value; slots.count()];
    }

    pub fn number(&self, formula: &Formula) -> Option<f64> {
        let value = if formula.facts.contains(Facts::SCOPE) {
            self.value(&formula.expr)
        } else {
            self.run(&formula.program)
        };
        value.filter(|it| it.is_finite())
    }

    pub fn value(&self, expr: &Expr) -> Option<f64> {
        let mut expr = expr.clone();
        self.fill_in(&mut expr)?;
        self.run(&Program::of(&expr))
    }

    /// A formula's value as a text shows it.
    pub fn shown(&self, formula: &Formula) -> String {
        let Some((low, high)) = self.extremes(formula) else {
            return "?".into();
        };
        match [low, high].map(|it| Rounded(it).to_string()) {
            [low, high] if low == high => low,
            [low, high] => format!("{low}–{high}"),
        }
    }

    /// Its least and greatest value, with each roll at either of its ends.
    fn extremes(&self, formula: &Formula) -> Option<(f64, f64)> {
        let mut rolls = 0;
        formula.expr.visit(&mut |node| {
            rolls += u32::from(matches!(node, Expr::Chance(_) | Expr::Random(_)))
        });
        let mut ends = 0..1u32 << Some(rolls).filter(|&it| it <= ROLLS_SHOWN)?;
        ends.try_fold(
            (f64::INFINITY, f64::NEG_INFINITY),
            |(low, high), mut ends| {
                let mut expr = formula.expr.clone();
                fix_rolls(&mut expr, &mut ends);
                self.value(&expr).map(|it| (low.min(it), high.max(it)))
            },
        )
    }

    fn run(&self, program: &Program) -> Option<f64> {
        let mut asking =
            Asking::foreseeing(self.world.view(), self.view, self.subjects).within(self.instance);
        asking
            .run(program)
            .filter(|it| !it.is_nan())
            .map(|it| it + 0.0)
    }

    /// Puts numbers in the place of what only a running effect or ability would have.
    fn fill_in(&self, expr: &mut Expr) -> Option<()> {
        if let Expr::Var(slot) | Expr::Let(slot) = *expr {
            *expr = Expr::Number((*self.kept.get(slot.index())?)?);
        } else if self.instance.is_none()
            && matches!(expr, Expr::Call(it, _) if it.words == "stacks")
        {
            *expr = Expr::Number(1.0);
        }
        expr.children_mut()
            .iter_mut()
            .try_for_each(|it| self.fill_in(it))
    }
}

/// Gives each roll the end that the next bit of `ends` picks.
fn fix_rolls(expr: &mut Expr, ends: &mut u32) {
    expr.children_mut()
        .iter_mut()
        .for_each(|it| fix_rolls(it, ends));
    let is_high = *ends & 1 == 1;
    *expr = if let Expr::Random(range) = expr {
        range[usize::from(is_high)].clone()
    } else if let Expr::Chance(odds) = expr {
        // A certain or impossible outcome has only one end.
        let (test, bound) = if is_high {
            (Binary::Greater, 0.0)
        } else {
            (Binary::GreaterOrEqual, 1.0)
        };
        Expr::Binary(test, Box::new([(**odds).clone(), Expr::Number(bound)]))
    } else {
        return;
    };
    *ends >>= 1;
}
