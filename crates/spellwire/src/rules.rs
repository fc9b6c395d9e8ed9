//! A loaded ruleset: immutable, shared, and addressed by ids.

mod ability;
mod cast;
mod definitions;
mod display;
mod effect;
mod links;
mod plan;

mod lists;
mod tags;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

pub use ability::Runs;
pub(crate) use ability::*;
pub(crate) use definitions::*;
pub use definitions::{FieldKind, Replicate};
pub(crate) use display::Shown;
pub use display::{DisplayTable, DisplayValue};
pub use effect::Operation;
pub(crate) use effect::*;
pub use links::{Definition, Link, LinkKind};
pub(crate) use plan::*;

pub(crate) use tags::Tags;

mod lookup;
pub use lookup::{Named, UnknownName};

use crate::lang::names::Names;
use crate::source::files::ImportUse;
use crate::{Diagnostic, Sources, TickRate};

/// A checked, compiled ruleset. Cloning one is cheap, and shares it.
#[derive(Clone)]
pub struct Rules(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub defs: Definitions,
    pub plan: Plan,
    pub origin: Origin,
}

/// Where a ruleset came from.
pub(crate) struct Origin {
    pub hash: u64,
    pub sources: Sources,
    /// The names of the imports that its files ask for.
    pub imported: BTreeMap<String, ImportUse>,
    /// The folders that an `include` has looked through.
    pub searched: BTreeSet<PathBuf>,
    pub warnings: Vec<Diagnostic>,
    pub names: Names,
    /// Only for the definitions that have something to show.
    pub shown: BTreeMap<Definition, Shown>,
}

impl Rules {
    pub(crate) fn new(defs: Definitions, origin: Origin) -> Self {
        let plan = Plan::new(&defs);
        Self(Arc::new(Compiled { defs, plan, origin }))
    }

    #[inline]
    pub(crate) fn plan(&self) -> &Plan {
        &self.0.plan
    }

    #[inline]
    pub(crate) fn defs(&self) -> &Definitions {
        &self.0.defs
    }

    /// How many ticks a second of game time has.
    pub fn tick_rate(&self) -> TickRate {
        self.defs().tick_rate
    }

    /// Equal for rulesets that say the same, whatever their comments, layout and `display`.
    pub fn hash(&self) -> u64 {
        self.0.origin.hash
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rules({:016x})", self.hash())
    }
}
