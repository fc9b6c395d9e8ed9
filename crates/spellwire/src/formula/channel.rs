//! The formula that turns a base and the modifiers of one channel into a value.

use super::tolerance::{left_of, truth};
use crate::Operation;
use crate::id::Age;

/// The sums and the product of one channel.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    add: f64,
    increase: f64,
    divide: f64,
    multiply: f64,
    add_final: f64,
    replacement: Option<(Rank, f64)>,
}

/// Of two overrides in a channel the greater wins: by priority, application and written order.
type Rank = (i32, Age, u32);

impl Channel {
    pub const EMPTY: Self = Self {
        add: 0.0,
        increase: 0.0,
        divide: 0.0,
        multiply: 1.0,
        add_final: 0.0,
        replacement: None,
    };

    /// What an executed modifier makes of a base.
    #[inline]
    pub fn execute(base: f64, operation: Operation, value: f64, count: u32) -> f64 {
        let result = Self::single(base, operation, value, count);
        match operation {
            Operation::Add | Operation::AddFinal => left_of(base, result),
            Operation::Increase | Operation::Divide | Operation::Multiply | Operation::Override => {
                result
            }
        }
    }

    /// What one modifier, counted `count` times, makes of `input`.
    #[inline]
    pub fn single(input: f64, operation: Operation, value: f64, count: u32) -> f64 {
        if operation == Operation::Add {
            return input + value * f64::from(count);
        }
        Self::single_other(input, operation, value, count)
    }

    #[inline(never)]
    fn single_other(input: f64, operation: Operation, value: f64, count: u32) -> f64 {
        let mut channel = Self::EMPTY;
        channel.include(operation, value, count);
        channel.result(input)
    }

    #[inline]
    pub fn include(&mut self, operation: Operation, value: f64, count: u32) {
        let times = f64::from(count);
        match operation {
            Operation::Add => self.add += value * times,
            Operation::Increase => self.increase += value * times,
            Operation::Divide => self.divide += (value - 1.0) * times,
            Operation::Multiply if count == 1 => self.multiply *= value,
            Operation::Multiply => self.multiply *= libm::pow(value, times),
            Operation::AddFinal => self.add_final += value * times,
            Operation::Override => self.replacement = Some((Rank::default(), value)),
        }
    }

    #[inline]
    pub fn replace(&mut self, replacement: Option<(Rank, f64)>) {
        if replacement.map(|it| it.0) > self.replacement.map(|it| it.0) {
            self.replacement = replacement;
        }
    }

    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.add += other.add;
        self.increase += other.increase;
        self.divide += other.divide;
        self.multiply *= other.multiply;
        self.add_final += other.add_final;
        self.replace(other.replacement);
    }

    #[inline]
    pub fn result(&self, input: f64) -> f64 {
        let scaled = (input + self.add) * (1.0 + self.increase);
        let divisor = 1.0 + self.divide;
        let divided = if !truth(divisor) && !divisor.is_nan() || divisor == 1.0 {
            scaled
        } else {
            scaled / divisor
        };
        self.replacement
            .map_or(divided * self.multiply + self.add_final, |(_, value)| value)
    }
}
