//! Everything that a ruleset defines, checked and with names resolved.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{AbilityDef, EffectDef, Tags};
use crate::formula::{Curve, Facts, Slots};
use crate::lang::loader::Abilities;
use crate::lang::steps::Steps;
use crate::lang::steps::sweep::Sweep;
use crate::space::Walls;
use crate::vm::{Captures, Formula};
use crate::{
    AbilityId, ActorSpec, AttributeId, EffectId, Extensions, PhaseId, Priority, TickRate, Time,
};

/// Attributes, effects, abilities, archetypes and fields are sorted by name, so the order of
/// their ids is the order "by name" that the format asks for.
#[derive(Debug)]
pub(crate) struct Definitions {
    pub tick_rate: TickRate,
    pub tags: Tags,
    pub curves: Vec<Curve>,
    /// Includes `Level`.
    pub attributes: Vec<AttributeDef>,
    /// Every attribute, each after all that its current value can depend on.
    pub live_order: Vec<AttributeId>,
    /// Every attribute, each after all that its `base`, `derive`, bounds and snapshots read.
    pub spawn_order: Vec<AttributeId>,
    /// The slots of all attributes' snapshots, which every actor keeps.
    pub actor_slots: Slots,
    pub effects: Vec<EffectDef>,
    pub abilities: Vec<AbilityDef>,
    /// One name for each cooldown: a `group`, or else the ability's own.
    pub cooldown_groups: Vec<String>,
    pub fields: Vec<FieldDef>,
    pub archetypes: Vec<ArchetypeDef>,
    pub phases: PhasesDef,
    pub space: SpaceDef,
    pub extensions: Extensions,
    /// `[all_abilities] on_reach`.
    pub on_reach: Steps,
    /// Those of all the ruleset's formulas.
    pub facts: Facts,
    /// The effects whose `stacks` some formula reads.
    pub counted: Vec<EffectId>,
}

impl Definitions {
    pub fn is_among(&self, ability: AbilityId, abilities: Abilities) -> bool {
        match abilities {
            Abilities::Named(named) => named == ability,
            Abilities::Tagged(tag) => self
                .tags
                .any_under(&self.abilities[ability.index()].tags, tag),
        }
    }

    /// Whether one ability, by running, keeps another from starting.
    pub fn blocks(&self, running: AbilityId, ability: AbilityId) -> bool {
        let (tags, blocked) = (
            &self.abilities[ability.index()].tags,
            &self.abilities[running.index()].blocks,
        );
        running != ability && self.tags.any_under_any(tags, blocked)
    }
}

#[derive(Debug, Default)]
pub(crate) struct AttributeDef {
    pub name: String,
    /// Absent: 0.
    pub base: Option<Formula>,
    pub derive: Option<Formula>,
    pub min: Option<Formula>,
    pub max: Option<Formula>,
    pub keep_ratio: bool,
    /// The snapshots in `derive`, `min` and `max`.
    pub captures: Captures,
    pub on_change: Steps,
    /// [`Replicate::None`] for a meta attribute.
    pub replicate: Replicate,
    pub precision: Option<f64>,
    pub meta: bool,
    pub resolve: Steps,
}

/// Who is told an attribute's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replicate {
    /// Everyone who sees the actor.
    #[default]
    All,
    /// Only the player who owns the actor.
    Owner,
    /// Nobody: it stays on the server.
    None,
}

#[derive(Debug)]
pub(crate) struct FieldDef {
    pub name: String,
    pub kind: FieldKind,
    /// For a flag, its position among the flags, below 64.
    pub bit: u8,
}

/// The type of a field in `[context]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldKind {
    /// Set or clear.
    Flag,
    /// A finite number.
    Number,
    /// A position or a direction.
    Vector,
    /// One of the ruleset's tags.
    Tag,
}

#[derive(Debug, Default)]
pub(crate) struct SpaceDef {
    pub walls: Walls,
    /// Present with `[movement]`.
    pub speed: Option<Formula>,
    /// Every step that fires a shot or displaces, by its digest.
    pub sweeps: BTreeMap<u64, Arc<Sweep>>,
    pub shot_names: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct ArchetypeDef {
    pub name: String,
    pub spec: ActorSpec,
    pub priority: Vec<Priority>,
}

#[derive(Debug)]
pub(crate) struct PhasesDef {
    /// `order`, and then `Abort`.
    pub phases: Vec<PhaseDef>,
    pub restart: PhaseId,
    pub check_every: Option<Time>,
}

impl PhasesDef {
    pub fn abort(&self) -> PhaseId {
        PhaseId::from_index(self.phases.len() - 1)
    }
}

#[derive(Debug, Default)]
pub(crate) struct PhaseDef {
    pub name: String,
    /// Whether `hold` lists it.
    pub hold: bool,
    pub duration: Option<Formula>,
    pub until: Option<Formula>,
    /// The snapshots in `until`, each in the slot of its position.
    pub captures: Captures,
    pub on_enter: Steps,
    pub next: Vec<(PhaseId, Option<Formula>)>,
}
