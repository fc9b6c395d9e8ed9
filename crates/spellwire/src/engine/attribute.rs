//! Attributes: their modifiers, their values, and what follows from a change.

mod aggregate;

mod modify;
mod partial_sums;
mod react;
mod settle;
mod value;

pub(crate) use modify::Change;
pub(crate) use settle::insert_sorted;
pub(crate) use value::Bounds;
