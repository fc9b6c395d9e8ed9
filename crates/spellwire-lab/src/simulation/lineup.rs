//! What is the same in every fight, worked out once.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use spellwire::internals::{self, script};
use spellwire::{AbilityId, AttributeId, FieldId, FieldKind, Rules, Tick};

use super::{Simulation, SimulationError};

/// Actors are known by their *slot*: their position in the file.
#[derive(Clone)]
pub(super) struct Lineup {
    pub rules: Rules,
    pub script: script::Simulation,
    /// For each slot, the slots of the other teams, nearest first.
    pub enemies: Vec<Vec<usize>>,
    /// For each slot, the damage attribute and then those that its listed abilities cost.
    pub resources: Vec<Vec<AttributeId>>,
    pub flags: Vec<FieldId>,
    /// Its timers fire, but nobody acts on it.
    pub last_tick: Tick,
    pub defeat_follows_clock: bool,
    /// `defeated` is asked after every change, and mostly it is as simple as this.
    pub defeat_range: Option<(AttributeId, RangeInclusive<f64>)>,
}

impl Lineup {
    pub fn new(rules: Rules, script: script::Simulation) -> Result<Self, SimulationError> {
        let actors = &script.actors;
        if actors.len() > Simulation::MAX_ACTORS {
            return Err(SimulationError::TooManyActors(actors.len()));
        }
        if actors.iter().all(|actor| actor.team == actors[0].team) {
            return Err(SimulationError::OneTeam);
        }
        let is_flag = |&field: &FieldId| rules.field_kind(field) == Some(FieldKind::Flag);
        Ok(Self {
            enemies: actors.iter().map(|actor| enemies(actor, actors)).collect(),
            resources: actors
                .iter()
                .map(|actor| resources(actor, &rules, script.damage))
                .collect(),
            flags: rules.all().filter(is_flag).collect(),
            last_tick: rules.tick_rate().tick_at(script.duration),
            defeat_follows_clock: internals::follows_clock(&script.defeated),
            defeat_range: internals::as_range(&script.defeated),
            rules,
            script,
        })
    }

    pub fn actors(&self) -> &[script::Actor] {
        &self.script.actors
    }

    /// Whether an ability is paid with the attribute that damage is counted in.
    pub fn costs_life(&self, ability: AbilityId) -> bool {
        internals::costs(&self.rules, ability).any(|cost| cost == self.script.damage)
    }

    pub fn name(&self, slot: usize) -> &str {
        &self.actors()[slot].name
    }
}

fn enemies(actor: &script::Actor, all: &[script::Actor]) -> Vec<usize> {
    let distance = |slot: usize| actor.position.distance(all[slot].position);
    let mut slots: Vec<_> = (0..all.len())
        .filter(|&slot| all[slot].team != actor.team)
        .collect();
    slots.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    slots
}

fn resources(actor: &script::Actor, rules: &Rules, damage: AttributeId) -> Vec<AttributeId> {
    let costs = actor
        .priority
        .iter()
        .flat_map(|entry| internals::costs(rules, entry.ability()));
    let others: BTreeSet<_> = costs.filter(|&cost| cost != damage).collect();
    [damage].into_iter().chain(others).collect()
}
