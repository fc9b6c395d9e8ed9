//! Spellwire's scenario runner and balance simulator.
//!
//! # Scenarios
//!
//! A scenario is a designer's test: some actors, and a timeline of actions and checks. A game runs
//! its own from `cargo test`, exactly as `spellwire test` does:
//!
//! ```no_run
//! #[test]
//! fn the_rules_do_what_the_designers_expect() {
//!     spellwire_lab::assert_scenarios_pass("assets/rules/tests");
//! }
//! ```
//!
//! [`Scenario`] gives more control: the game's own extensions, another tick rate or seed, a
//! simulated network and a log.
//!
//! # Simulations
//!
//! A [`Simulation`] plays thousands of fights on the game's own rules, as `spellwire sim` does. Its
//! figures are in the [`simulation`] module.

mod scenario;
pub mod simulation;

pub use scenario::{Moment, Scenario, Verdict, assert_scenarios_pass, find_scenarios};
pub use simulation::Simulation;
