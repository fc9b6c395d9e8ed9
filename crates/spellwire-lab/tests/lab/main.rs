//! The scenario runner and the simulator, through their public API.

mod cookbook;
mod heroes;
mod scenarios;
mod simulation;
mod watching;
