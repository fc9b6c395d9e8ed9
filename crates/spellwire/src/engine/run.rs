//! Running formulas and lists of steps on the world.

mod evaluate;
mod extension;
mod frame;
mod host;
mod reasons;

pub(crate) use evaluate::InFrame;
pub(crate) use frame::{Frame, append_few};
pub(crate) use reasons::describe_formula;
