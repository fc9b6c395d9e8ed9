//! Walking a formula, and folding its constants.

use std::ops::RangeInclusive;
use std::slice;

use super::tolerance::{highest, lowest};
use super::{Binary, Expr, Facts, Local, Reading, Unary, Who, clamp, nth, truth};

impl Expr {
    pub fn children(&self) -> &[Expr] {
        match self {
            Self::Unary(_, x)
            | Self::Curve(_, x)
            | Self::Chance(x)
            | Self::Actors(x)
            | Self::Modified(_, x) => slice::from_ref(x),
            Self::Binary(_, pair)
            | Self::And(pair)
            | Self::Or(pair)
            | Self::Random(pair)
            | Self::With(_, pair) => &pair[..],
            Self::If(three) | Self::Clamp(three) => &three[..],
            Self::Call(_, arguments) | Self::Nth(arguments) => arguments,
            Self::Number(_)
            | Self::Read(..)
            | Self::ReadFrom { .. }
            | Self::Local(_)
            | Self::Var(_)
            | Self::Argument(_)
            | Self::Let(_) => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Unary(_, x)
            | Self::Curve(_, x)
            | Self::Chance(x)
            | Self::Actors(x)
            | Self::Modified(_, x) => slice::from_mut(x),
            Self::Binary(_, pair)
            | Self::And(pair)
            | Self::Or(pair)
            | Self::Random(pair)
            | Self::With(_, pair) => &mut pair[..],
            Self::If(three) | Self::Clamp(three) => &mut three[..],
            Self::Call(_, arguments) | Self::Nth(arguments) => arguments,
            Self::Number(_)
            | Self::Read(..)
            | Self::ReadFrom { .. }
            | Self::Local(_)
            | Self::Var(_)
            | Self::Argument(_)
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

    /// How many nodes deep it is.
    pub fn height(&self) -> usize {
        1 + self.children().iter().map(Self::height).max().unwrap_or(0)
    }

    /// Whether `test` holds for this node or any below it.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    /// The facts of this node and of all below it.
    pub fn facts(&self) -> Facts {
        let mut facts = Facts::empty();
        self.visit(&mut |node| facts |= node.own_facts());
        facts
    }

    fn own_facts(&self) -> Facts {
        let of_reading = |who, reading| {
            let mut facts = Facts::ACTOR;
            facts.set(Facts::POSITION, matches!(reading, Reading::Facing(_)));
            facts.set(Facts::FOREIGN, who != Who::Holder);
            facts.set(
                Facts::CLOCK,
                matches!(reading, Reading::Remaining(_) | Reading::Cooldown(_)),
            );
            facts
        };
        match *self {
            Self::Read(who, reading) => of_reading(who, reading),
            Self::ReadFrom { who, reading, .. } => of_reading(who, reading) | Facts::SCOPE,
            Self::Local(_) | Self::Var(_) | Self::Let(_) => Facts::SCOPE,
            Self::Chance(_) | Self::Random(_) => Facts::ROLLS,
            Self::Call(ref function, _) => function.facts,
            Self::Modified(..) => Facts::MODIFIED,
            Self::Number(_)
            | Self::Unary(..)
            | Self::Binary(..)
            | Self::And(_)
            | Self::Or(_)
            | Self::If(_)
            | Self::Clamp(_)
            | Self::Curve(..)
            | Self::Nth(_)
            | Self::With(..)
            | Self::Argument(_)
            | Self::Actors(_) => Facts::empty(),
        }
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(value) = *self {
            Some(value)
        } else {
            None
        }
    }

    /// Whose state this node reads, and what of it.
    pub fn as_reading(&self) -> Option<(Who, Reading)> {
        if let Self::Read(who, reading) | Self::ReadFrom { who, reading, .. } = *self {
            Some((who, reading))
        } else {
            None
        }
    }

    /// If it compares something with a constant: that thing, and the values that pass.
    pub fn as_range(&self) -> Option<(&Self, RangeInclusive<f64>)> {
        let Self::Binary(operator, pair) = self else {
            return None;
        };
        let bound = pair[1].as_number().filter(|it| it.is_finite())?;
        let (low, high, all) = (lowest(bound), highest(bound), f64::INFINITY);
        let ranges = [
            (Binary::Less, -all..=low.next_down()),
            (Binary::LessOrEqual, -all..=high),
            (Binary::Equal, low..=high),
            (Binary::GreaterOrEqual, low..=all),
            (Binary::Greater, high.next_up()..=all),
        ];
        ranges
            .into_iter()
            .find(|it| it.0 == *operator)
            .map(|it| (&pair[0], it.1))
    }

    /// Whether its value is finite whatever a server's living actors hold.
    pub fn is_always_finite(&self) -> bool {
        self.as_number().is_some_and(f64::is_finite)
            || matches!(self, Self::Binary(operator, _) if operator.is_comparison())
            || matches!(
                self,
                Self::And(_)
                    | Self::Or(_)
                    | Self::Unary(Unary::Not, _)
                    | Self::Let(_)
                    | Self::Local(Local::Flag(_))
                    | Self::Read(Who::Holder, Reading::Has(_))
            )
    }

    pub fn fold(&mut self) {
        self.children_mut().iter_mut().for_each(Self::fold);
        let value = match (&*self, self.children()) {
            (Self::Unary(operator, _), &[Self::Number(x)]) => operator.apply(x),
            (Self::Binary(operator, _), &[Self::Number(a), Self::Number(b)]) => {
                operator.apply(a, b)
            }
            (Self::And(_), &[Self::Number(a), Self::Number(b)]) => f64::from(truth(a) && truth(b)),
            (Self::Or(_), &[Self::Number(a), Self::Number(b)]) => f64::from(truth(a) || truth(b)),
            (Self::If(_), [Self::Number(test), a, b]) => {
                return *self = if truth(*test) { a } else { b }.clone();
            }
            (Self::Nth(_), [Self::Number(position), entries @ ..]) => {
                return *self = nth(*position, entries).map_or(Self::Number(f64::NAN), Self::clone);
            }
            (Self::Clamp(_), &[Self::Number(x), Self::Number(low), Self::Number(high)]) => {
                clamp(x, low, high)
            }
            _ => return,
        };
        *self = Self::Number(value);
    }
}
