//! The language: formulas and steps, from their [source](crate::source) to their compiled form.

pub mod loader;
pub mod names;
pub mod scope;
pub mod step;
pub mod syntax;
