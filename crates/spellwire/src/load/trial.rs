//! Scenarios and simulations as plain data, for `spellwire-lab`. Not a stable interface.
#![allow(missing_docs)]

mod read;
mod timeline;

use std::path::Path;

pub(super) use self::read::Drafts;
pub use self::timeline::{
    Act, Check, Deed, Entry, Expected, Measure, Network, PhaseAction, Subject, What,
};
use super::diagnostic::Severity;
use super::document::Span;
use super::report::{Fault, Lines};
use super::{Diagnostic, LoadError, RulesBuilder, disk, files};
pub use crate::priority::{Pause, as_range, costs, follows_clock};
use crate::{ActorSpec, AttributeId, Priority, Query, Rules, Team, Time, Vec3};

/// An actor of a scenario or a simulation.
#[derive(Clone, Debug)]
pub struct Actor {
    pub name: String,
    /// Complete: the next three are in it too.
    pub spec: ActorSpec,
    pub player: bool,
    pub team: Team,
    pub position: Vec3,
    /// Its archetype's list, and then its own.
    pub priority: Vec<Priority>,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub title: Option<String>,
    /// In written order. Entries and formulas refer to them by position.
    pub actors: Vec<Actor>,
    /// In written order.
    pub timeline: Vec<Entry>,
    span: Span,
}

#[derive(Clone, Debug)]
pub struct Simulation {
    pub title: Option<String>,
    /// In written order.
    pub actors: Vec<Actor>,
    pub duration: Time,
    /// Ask it with `Subjects::of(actor)`.
    pub defeated: Query,
    pub damage: AttributeId,
}

pub(super) struct Loaded {
    pub rules: Rules,
    pub drafts: Drafts,
}

/// Loads the rules, and the `[scenario]` of the last file that has one.
///
/// # Errors
/// With every mistake in either, or if there is no scenario.
pub fn scenario(builder: RulesBuilder) -> Result<(Rules, Scenario), LoadError> {
    let Loaded { rules, drafts } = builder.load()?;
    let scenario = drafts.scenario.ok_or_else(|| missing(&rules, "scenario"))?;
    Ok((rules, scenario))
}

/// Loads the rules, and the `[simulation]` of the last file that has one.
///
/// # Errors
/// With every mistake in either, or if there is no simulation.
pub fn simulation(builder: RulesBuilder) -> Result<(Rules, Simulation), LoadError> {
    let Loaded { rules, drafts } = builder.load()?;
    let simulation = drafts
        .simulation
        .ok_or_else(|| missing(&rules, "simulation"))?;
    Ok((rules, simulation))
}

fn missing(rules: &Rules, table: &str) -> LoadError {
    let file = rules.sources().files().last().map_or("", |(name, _)| name);
    let fault = Fault::in_file(file, format!("`{file}` has no `[{table}]` table")).hint(format!(
        "name the {table}'s own file; a folder is read as rules alone"
    ));
    LoadError {
        diagnostics: vec![Lines::new(&[]).locate(Severity::Error, fault)],
        errors_not_shown: 0,
    }
}

/// Whether a search for scenarios should take this file. One that is too broken to tell is taken,
/// so that it fails instead of being passed over.
pub fn is_scenario(path: &Path) -> bool {
    let Ok(text) = disk::read_text(path) else {
        return true;
    };
    let is_header = |line: &str| {
        line.trim_start()
            .strip_prefix("[scenario")
            .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    files::peek(&text).is_some_and(|root| root.entry("scenario").is_some())
        || text.lines().any(is_header)
}

impl Scenario {
    /// An error that points at the whole scenario. `rules` are those that it was loaded with.
    pub fn failure(&self, rules: &Rules, message: String) -> Diagnostic {
        Lines::new(&rules.sources().files).locate(Severity::Error, Fault::new(self.span, message))
    }
}

impl Entry {
    /// An error that points at this entry. `rules` are those that it was loaded with.
    pub fn failure(&self, rules: &Rules, message: String, hint: Option<String>) -> Diagnostic {
        let fault = hint
            .into_iter()
            .fold(Fault::new(self.span, message), Fault::hint);
        Lines::new(&rules.sources().files).locate(Severity::Error, fault)
    }
}
