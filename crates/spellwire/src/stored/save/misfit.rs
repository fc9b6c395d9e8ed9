//! The report of what a save has and the rules no longer take.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::ActorId;

/// Something that was dropped or altered to suit changed rules. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit {
    kind: MisfitKind,
    name: String,
    outcome: &'static str,
    actors: Vec<ActorId>,
}

/// What a [`Misfit`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum MisfitKind {
    /// An attribute.
    Attribute,
    /// A tag that the game or an archetype gave.
    Tag,
    /// An effect, on an actor or on its way there.
    Effect,
    /// A parameter of an effect, named as `Effect.Parameter`.
    Parameter,
    /// A granted ability.
    Ability,
    /// A running or queued ability.
    Activation,
    /// The cooldown of an ability.
    Cooldown,
    /// A shot or a displacement under way.
    Motion,
    /// A field of a context.
    Field,
    /// The current phase.
    Phase,
    /// A phase's task, named by its text.
    Task,
    /// The events that a reload found undrained, named by their number.
    Events,
}

impl Misfit {
    /// The kind of thing.
    pub fn kind(&self) -> MisfitKind {
        self.kind
    }

    /// Its name when it was saved.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The actors that had it, in order. Empty for what belongs to the whole world.
    pub fn actors(&self) -> &[ActorId] {
        &self.actors
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            MisfitKind::Attribute => "attribute",
            MisfitKind::Tag => "tag",
            MisfitKind::Effect => "effect",
            MisfitKind::Parameter => "parameter",
            MisfitKind::Ability => "ability",
            MisfitKind::Activation => "use of",
            MisfitKind::Cooldown => "cooldown of",
            MisfitKind::Motion => "motion of a",
            MisfitKind::Field => "context field",
            MisfitKind::Phase => "phase",
            MisfitKind::Task => "task",
            MisfitKind::Events => return write!(f, "{} {}", self.name, self.outcome),
        };
        write!(f, "the {kind} {:?} {}", self.name, self.outcome)?;
        match self.actors[..] {
            [] => Ok(()),
            [actor] => write!(f, " (actor {actor})"),
            _ => write!(f, " ({} actors)", self.actors.len()),
        }
    }
}

/// Gathers misfits, so that one which many actors share is told once.
#[derive(Default)]
pub(crate) struct Misfits(BTreeMap<(MisfitKind, String, &'static str), BTreeSet<ActorId>>);

impl Misfits {
    pub const GONE: &str = "was dropped: the rules no longer have it";

    pub fn add(
        &mut self,
        actor: Option<ActorId>,
        kind: MisfitKind,
        name: &str,
        outcome: &'static str,
    ) {
        let actors = self.0.entry((kind, name.to_owned(), outcome)).or_default();
        actors.extend(actor);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_list(self) -> Vec<Misfit> {
        let misfit = |((kind, name, outcome), actors)| Misfit {
            kind,
            name,
            outcome,
            actors: Vec::from_iter(actors),
        };
        self.0.into_iter().map(misfit).collect()
    }
}
