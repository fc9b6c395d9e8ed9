//! Attributes: their modifiers, their values, and what follows from a change.

mod aggregate;

mod modify;
mod partial_sums;
mod react;
mod settle;
mod stale;
mod value;

pub(crate) use modify::Change;
pub(crate) use settle::{Shift, insert_sorted};
pub(crate) use stale::Stale;
pub(crate) use value::Bounds;
