//! The embedded ruleset's numbers, through the library.

mod abilities;
mod arena;
mod attributes;
mod damage;
