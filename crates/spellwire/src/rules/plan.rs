//! What a world needs to know about the definitions, worked out once at load.

mod ability;
mod effect;

mod readers;
mod secrets;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use ability::AbilityPlan;
pub(crate) use effect::{EffectPlan, Term, TermId, TermValue};

pub(crate) use readers::{Reach, Readers, Wiring};
pub(crate) use secrets::Secrecy;

use super::{Definitions, Replicate};
use crate::formula::{Facts, Slot, Slots};
use crate::lang::script::Script;
use crate::lang::steps::Writes;
use crate::vm::Formula;
use crate::{AbilityId, AttributeId, TagId, limits};

pub(crate) struct Plan {
    pub attributes: Vec<AttributePlan>,
    pub effects: Vec<EffectPlan>,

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
    /// The attributes that no client has, sorted.
    pub hidden: Vec<AttributeId>,
    /// The attributes with an `on_change`.
    pub watched: Vec<AttributeId>,
    /// For each tag, the abilities that an event with it triggers, by name.
    pub triggered: Vec<Vec<AbilityId>>,
    /// For how many ticks an actor remembers where it has been. 0 unless the rules need that.
    pub trail_len: usize,
    /// The messages of conditions, sorted, each once.
    pub messages: Vec<Arc<str>>,
    /// What any handler writes.
    handlers_write: Writes,
}

#[derive(Clone)]
pub(crate) struct AttributePlan {
    pub id: AttributeId,
    /// Its place in the dependency order.
    pub rank: u32,
    pub terms: Range<TermId>,
    /// One of those is not [pooled](Term::pooled).
    pub has_unpooled: bool,
    pub min: Bound,
    pub max: Bound,
    pub bounded: bool,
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

impl Plan {
    pub fn new(defs: &Definitions) -> Self {
        let mut ranks = vec![0; defs.attributes.len()];
        for (rank, attribute) in (0..).zip(&defs.live_order) {
            ranks[attribute.index()] = rank;
        }
        let abilities: Vec<_> = defs.abilities.iter().map(AbilityPlan::new).collect();
        let messages = messages(defs, &abilities);
        let wiring = Wiring::new(defs, &ranks);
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
            hidden: attributes
                .iter()
                .filter(|it| it.hidden)
                .map(|it| it.id)
                .collect(),
            watched: watched.map(|(id, _)| AttributeId(id)).collect(),
            attributes,
            effects,
            abilities,
            messages,
            terms,
            wiring,
            row_len: row.count(),
            row_snapshots,
            row_secrets: Vec::new(),
            triggered: triggered_by_tag(defs),
            trail_len: match defs.space.speed.is_some() || defs.facts.contains(Facts::REWINDS) {
                true => defs.tick_rate.tick_at(limits::REWIND).0 as usize,
                false => 0,
            },
            handlers_write: defs
                .effects
                .iter()
                .flat_map(|def| &def.handlers)
                .fold(Writes::NONE, |all, it| all.and(it.steps.script.writes)),
        };
        secrets::mark(defs, &mut plan);

        plan
    }

    /// What a script can change in its frame, through the handlers that it lends that to as well.
    pub fn writes_of(&self, script: &Script) -> Writes {
        script.writes.and(if script.lends {
            self.handlers_write
        } else {
            Writes::NONE
        })
    }

    /// Whether a handler of an event, on whatever actor, can change what the sender lends it.
    pub fn writes_back(&self, defs: &Definitions, event: TagId) -> bool {
        let mut handlers = defs.effects.iter().flat_map(|def| &def.handlers);
        self.handlers_write.reach_sender()
            && handlers.any(|it| {
                defs.tags.is_under(event, it.event)
                    && self.writes_of(&it.steps.script).reach_sender()
            })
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
        bounded: def.min.is_some() || def.max.is_some(),
        has_unpooled: terms[first..end].iter().any(|term| !term.pooled),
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
            .lineage(TagId::from_index(tag))
            .flat_map(|tag| &exact[tag.index()])
            .copied()
            .collect();
        all.sort_unstable();
        all
    };
    (0..exact.len()).map(with_parents).collect()
}

fn messages(defs: &Definitions, plans: &[AbilityPlan]) -> Vec<Arc<str>> {
    let conditions = defs
        .abilities
        .iter()
        .flat_map(|it| it.entry_conditions())
        .map(|it| it.0);
    let waits = plans.iter().flat_map(|it| it.script.waits());
    let filters = waits.filter_map(|wait| wait.target()?.filter.as_ref());
    let messages = conditions
        .chain(filters)
        .filter_map(|it| it.message.clone());
    Vec::from_iter(BTreeSet::from_iter(messages))
}
