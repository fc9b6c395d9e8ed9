//! What a world needs to know about the definitions, worked out once at load.

mod ability;
mod effect;
mod plain;
mod readers;
mod secrets;

use std::ops::Range;

pub(crate) use ability::{AbilityPlan, Instruction, Op};
pub(crate) use effect::{EffectPlan, Term, TermId, TermValue};
pub(crate) use plain::{Constant, Plain};
pub(crate) use readers::{Reach, Readers, Wiring};
pub(crate) use secrets::Secrecy;

use super::{Definitions, Replicate};
use crate::formula::{Formula, Slot, Slots};
use crate::{AbilityId, AttributeId, EffectId};

pub(crate) struct Plan {
    pub attributes: Vec<AttributePlan>,
    pub effects: Vec<EffectPlan>,
    /// By effect.
    pub plain: Vec<Option<Plain>>,
    pub abilities: Vec<AbilityPlan>,
    /// Every lasting modifier, by attribute, then channel, then effect, then written order.
    pub terms: Vec<Term>,
    pub wiring: Wiring,
    /// How many values an actor keeps: see [`ActorState::values`](crate::state::ActorState).
    pub row_len: usize,
    /// Where in those the attributes' snapshots are.
    pub row_snapshots: Range<usize>,
    /// The values that an actor's owner is not told.
    pub row_secrets: Vec<Slot>,
    /// The attributes with an `on_change`.
    pub watched: Vec<AttributeId>,
    /// For each tag, the abilities that an event with it triggers, by name.
    pub triggered: Vec<Vec<AbilityId>>,
}

#[derive(Clone)]
pub(crate) struct AttributePlan {
    pub id: AttributeId,
    /// Its place in the dependency order.
    pub rank: u32,
    pub terms: Range<TermId>,
    pub min: Bound,
    pub max: Bound,
    /// For `keep_ratio`: the maximum that the stored base was last scaled to.
    pub scaled_to: Option<Slot>,
    /// For `on_change`: the value that its last run began with.
    pub announced: Option<Slot>,
    /// No live formula and no `on_change` follows it, so a change needs no settling.
    pub isolated: bool,
    /// It has no lasting modifiers and no live formula follows it, so its base is its value.
    pub direct: bool,
    pub meta: bool,
    pub hidden: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Bound {
    /// Infinite if there is no bound.
    Fixed(f64),
    /// Where the formula's last finite value is kept.
    Live(Slot),
}

impl Bound {
    fn new(formula: Option<&Formula>, open: f64, row: &mut Slots) -> Self {
        match formula.map(Formula::constant) {
            None => Self::Fixed(open),
            Some(Some(value)) if value.is_finite() => Self::Fixed(value),
            Some(_) => Self::Live(row.fresh()),
        }
    }

    pub fn slot(self) -> Option<Slot> {
        match self {
            Self::Fixed(_) => None,
            Self::Live(slot) => Some(slot),
        }
    }
}

impl AttributeId {
    #[inline]
    pub(crate) fn current_slot(self) -> Slot {
        Slot(2 * self.0)
    }

    #[inline]
    pub(crate) fn base_slot(self) -> Slot {
        Slot(2 * self.0 + 1)
    }
}

impl Plan {
    pub fn new(defs: &Definitions) -> Self {
        let mut ranks = vec![0; defs.attributes.len()];
        for (rank, attribute) in (0..).zip(&defs.live_order) {
            ranks[attribute.index()] = rank;
        }
        let abilities: Vec<_> = defs
            .abilities
            .iter()
            .map(|def| AbilityPlan::new(def, defs))
            .collect();
        let wiring = Wiring::new(defs, &abilities, &ranks);
        let (effects, terms) = effect::plan_effects(defs, &wiring);
        let pairs = 2 * defs.attributes.len();
        let row_snapshots = pairs..pairs + defs.actor_slots.count();
        let mut row = Slots(row_snapshots.end as u32);
        let attributes: Vec<_> = (0..)
            .zip(ranks)
            .map(|(id, rank)| {
                plan_attribute(defs, AttributeId(id), rank, &terms, &wiring, &mut row)
            })
            .collect();
        let watched = (0..)
            .zip(&attributes)
            .filter(|(_, plan)| plan.announced.is_some());

        let mut plan = Self {
            plain: Vec::new(),
            watched: watched.map(|(id, _)| AttributeId(id)).collect(),
            attributes,
            effects,
            abilities,
            terms,
            wiring,
            row_len: row.count(),
            row_snapshots,
            row_secrets: Vec::new(),
            triggered: triggered_by_tag(defs),
        };
        secrets::mark(defs, &mut plan);
        let plain = |(id, def)| Plain::of(EffectId(id), def, &plan);
        plan.plain = (0..).zip(&defs.effects).map(plain).collect();
        plan
    }
}

fn plan_attribute(
    defs: &Definitions,
    id: AttributeId,
    rank: u32,
    terms: &[Term],
    wiring: &Wiring,
    row: &mut Slots,
) -> AttributePlan {
    let def = &defs.attributes[id.index()];
    let first = terms.partition_point(|term| term.attribute < id);
    let end = terms.partition_point(|term| term.attribute <= id);
    let min = Bound::new(def.min.as_ref(), f64::NEG_INFINITY, row);
    let max = Bound::new(def.max.as_ref(), f64::INFINITY, row);
    let announced = (!def.on_change.steps.is_empty()).then(|| row.fresh());
    let is_read = !wiring.current[id.index()].is_empty() || !wiring.base[id.index()].is_empty();
    AttributePlan {
        id,
        rank,
        terms: TermId(first as u32)..TermId(end as u32),
        min,
        max,
        scaled_to: (def.keep_ratio && def.derive.is_none() && max.slot().is_some())
            .then(|| row.fresh()),
        announced,
        isolated: !is_read && announced.is_none(),
        direct: !is_read && first == end,
        meta: def.meta,
        hidden: def.meta || def.replicate == Replicate::None,
    }
}

fn triggered_by_tag(defs: &Definitions) -> Vec<Vec<AbilityId>> {
    let mut exact = vec![Vec::new(); defs.tags.names().len()];
    for (id, ability) in (0..).zip(&defs.abilities) {
        if let Some(tag) = ability.trigger {
            exact[tag.index()].push(AbilityId(id));
        }
    }
    let with_parents = |tag| {
        let mut all: Vec<_> = defs
            .tags
            .lineage(crate::TagId::from_index(tag))
            .flat_map(|tag| &exact[tag.index()])
            .copied()
            .collect();
        all.sort_unstable();
        all
    };
    (0..exact.len()).map(with_parents).collect()
}
