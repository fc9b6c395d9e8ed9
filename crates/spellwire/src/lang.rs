//! The language: formulas and steps, from their [source](crate::source) to their compiled form.

pub mod functions;
pub mod loader;
pub mod names;
pub mod scope;
pub mod script;
pub mod steps;
pub mod syntax;
pub mod template;
