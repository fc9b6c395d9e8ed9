//! Walking a formula, and folding its constants.

use std::slice;

use super::{Expr, Local, Reading, Unary, Who, clamp, truth};

impl Expr {
    pub fn children(&self) -> &[Expr] {
        match self {
            Self::Unary(_, x) | Self::Curve(_, x) | Self::Chance(x) | Self::Actors(x) => {
                slice::from_ref(x)
            }
            Self::Binary(_, pair) | Self::And(pair) | Self::Or(pair) | Self::Random(pair) => {
                &pair[..]
            }
            Self::If(three) | Self::Clamp(three) => &three[..],
            Self::Call(_, arguments) => arguments,
            Self::Number(_)
            | Self::Read(..)
            | Self::ReadFrom { .. }
            | Self::Local(_)
            | Self::Var(_)
            | Self::Let(_) => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Unary(_, x) | Self::Curve(_, x) | Self::Chance(x) | Self::Actors(x) => {
                slice::from_mut(x)
            }
            Self::Binary(_, pair) | Self::And(pair) | Self::Or(pair) | Self::Random(pair) => {
                &mut pair[..]
            }
            Self::If(three) | Self::Clamp(three) => &mut three[..],
            Self::Call(_, arguments) => arguments,
            Self::Number(_)
            | Self::Read(..)
            | Self::ReadFrom { .. }
            | Self::Local(_)
            | Self::Var(_)
            | Self::Let(_) => &mut [],
        }
    }

    /// Calls `see` with this node and every node below it.
    pub fn visit<'a>(&'a self, see: &mut impl FnMut(&'a Expr)) {
        see(self);
        for child in self.children() {
            child.visit(see);
        }
    }

    /// Whether `test` holds for this node or any below it.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    /// Whether its value is finite whatever a server's living actors hold.
    pub fn is_always_finite(&self) -> bool {
        match self {
            Self::Number(number) => number.is_finite(),
            Self::Binary(operator, _) => operator.is_comparison(),
            Self::And(_)
            | Self::Or(_)
            | Self::Unary(Unary::Not, _)
            | Self::Let(_)
            | Self::Local(Local::Flag(_))
            | Self::Read(Who::Holder, Reading::Has(_)) => true,
            _ => false,
        }
    }

    pub(super) fn fold(&mut self) {
        self.children_mut().iter_mut().for_each(Self::fold);
        let value = match (&*self, self.children()) {
            (Self::Unary(operator, _), &[Self::Number(x)]) => operator.apply(x),
            (Self::Binary(operator, _), &[Self::Number(a), Self::Number(b)]) => {
                operator.apply(a, b)
            }
            (Self::And(_), &[Self::Number(a), Self::Number(b)]) => f64::from(truth(a) && truth(b)),
            (Self::Or(_), &[Self::Number(a), Self::Number(b)]) => f64::from(truth(a) || truth(b)),
            (Self::If(_), &[Self::Number(test), Self::Number(a), Self::Number(b)]) => {
                if truth(test) { a } else { b }
            }
            (Self::Clamp(_), &[Self::Number(x), Self::Number(low), Self::Number(high)]) => {
                clamp(x, low, high)
            }
            _ => return,
        };
        *self = Self::Number(value);
    }
}
