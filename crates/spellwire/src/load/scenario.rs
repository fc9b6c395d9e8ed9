//! Scenarios and simulations as plain data.
#![allow(missing_docs)]

mod read;
mod timeline;

pub(super) use self::read::Scripts;
pub use self::timeline::{
    Act, Aim, Check, Deed, Entry, Expected, Measure, Network, PhaseAction, What,
};
use crate::source::diagnostic::Severity;
use crate::source::report::{Lines, Problem};
use crate::source::span::Span;
use crate::{ActorSpec, AttributeId, Diagnostic, Priority, Query, Rules, Team, Time, Vec3};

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

impl Scenario {
    /// An error that points at the whole scenario. `rules` are those that it was loaded with.
    pub fn failure(&self, rules: &Rules, message: String) -> Diagnostic {
        Lines::new(&rules.sources().files).locate(Severity::Error, Problem::new(self.span, message))
    }
}

impl Entry {
    /// An error that points at this entry. `rules` are those that it was loaded with.
    pub fn failure(&self, rules: &Rules, message: String, hint: Option<String>) -> Diagnostic {
        let problem = hint
            .into_iter()
            .fold(Problem::new(self.span, message), Problem::hint);
        Lines::new(&rules.sources().files).locate(Severity::Error, problem)
    }
}
