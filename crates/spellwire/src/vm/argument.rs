//! Keeps the value of a named formula's argument while that formula runs.
//!
//! Most arguments are written into the formula at load. The few that cannot be get a host of
//! their own, so that no other formula pays for them.

use super::{Address, Bank, Halt, Host, Program, Scope, run};
use crate::formula::{ArgumentId, Function, Quantity, Reading, Slot, Who};

#[inline(never)]
pub(super) fn run_with(
    id: ArgumentId,
    value: f64,
    body: &Program,
    outer: &mut dyn Host,
) -> Result<f64, Halt> {
    run(body, Address::START, &mut WithArgument { id, value, outer })
}

struct WithArgument<'a> {
    id: ArgumentId,
    value: f64,
    outer: &'a mut dyn Host,
}

impl Host for WithArgument<'_> {
    fn argument(&self, id: ArgumentId) -> f64 {
        if id == self.id {
            self.value
        } else {
            self.outer.argument(id)
        }
    }

    fn scope(&mut self) -> Scope<'_> {
        self.outer.scope()
    }

    fn absent(&mut self, bank: Bank, slot: Slot) -> Result<f64, Halt> {
        self.outer.absent(bank, slot)
    }

    fn read(&mut self, who: Who, reading: Reading, by: Option<Who>) -> Result<f64, Halt> {
        self.outer.read(who, reading, by)
    }

    fn modified(&mut self, quantity: Quantity, x: f64) -> Result<f64, Halt> {
        self.outer.modified(quantity, x)
    }

    fn roll(&mut self) -> Result<f64, Halt> {
        self.outer.roll()
    }

    fn call(&mut self, function: &Function, arguments: &[f64]) -> Result<f64, Halt> {
        self.outer.call(function, arguments)
    }

    fn count_actors(&mut self, condition: &Program) -> Result<f64, Halt> {
        self.outer.count_actors(condition)
    }
}
