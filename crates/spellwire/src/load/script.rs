//! Loading scenarios and simulations.

use std::path::Path;

use super::builder::{Loaded, RulesBuilder};
use super::read::{self, Disk};
pub use super::scenario::{
    Act, Actor, Aim, Check, Deed, Entry, Expected, Measure, Network, PhaseAction, Scenario,
    Simulation, What,
};
use crate::source::diagnostic::Severity;
use crate::source::report::{Lines, Problem};
use crate::{LoadError, Rules};

/// Loads the rules, and the `[scenario]` of the last file that has one.
///
/// # Errors
/// With every mistake in either, or if there is no scenario.
pub fn scenario(builder: RulesBuilder) -> Result<(Rules, Scenario), LoadError> {
    let Loaded { rules, scripts } = builder.load(&Disk)?;
    let scenario = scripts
        .scenario
        .ok_or_else(|| missing(&rules, "scenario"))?;
    Ok((rules, scenario))
}

/// Loads the rules, and the `[simulation]` of the last file that has one.
///
/// # Errors
/// With every mistake in either, or if there is no simulation.
pub fn simulation(builder: RulesBuilder) -> Result<(Rules, Simulation), LoadError> {
    let Loaded { rules, scripts } = builder.load(&Disk)?;
    let simulation = scripts
        .simulation
        .ok_or_else(|| missing(&rules, "simulation"))?;
    Ok((rules, simulation))
}

fn missing(rules: &Rules, table: &str) -> LoadError {
    let file = rules.sources().files().last().map_or("", |(name, _)| name);
    let problem = Problem::in_file(file, format!("`{file}` has no `[{table}]` table")).hint(
        format!("name the {table}'s own file; a folder is read as rules alone"),
    );
    LoadError {
        diagnostics: vec![Lines::new(&[]).locate(Severity::Error, problem)],
        errors_not_shown: 0,
        searched: Default::default(),
    }
}

/// Whether a search for scenarios should take this file. One that is too broken to tell is taken,
/// so that it fails instead of being passed over.
pub fn is_scenario(path: &Path) -> bool {
    let Ok(text) = read::read_text(&Disk, path) else {
        return true;
    };
    let is_header = |line: &str| {
        line.trim_start()
            .strip_prefix("[scenario")
            .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    read::peek(&text).is_some_and(|root| root.entry("scenario").is_some())
        || text.lines().any(is_header)
}
