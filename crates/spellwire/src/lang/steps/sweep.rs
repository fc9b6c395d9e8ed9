//! What shots and displacements share: whom they hit on their way, and what follows as they stop.

use std::mem;
use std::sync::Arc;

use super::effects::EffectUse;
use super::keys::{BY, STEPS, TEAMS, WHERE, WITH};
use super::targeting::Side;
use super::{Parts, Step, Written};
use crate::formula::Slots;
use crate::lang::scope::Allowed;
use crate::lang::script::Script;
use crate::source::shape::{Key, Kind, key};
use crate::vm::Formula;
use crate::{ShotKind, limits};

#[rustfmt::skip]
pub const SWEEP: [Key; 8] = [
    key("effect", Kind::Text, "Lands once on each actor that it hits."),
    key("hits", Kind::Formula, "It stops on touching this many actors, or \"all\" never stops it. Default: 1 with an `effect`, else 0, which hits nobody."),
    key("team", TEAMS, "Whom it hits, judged from the source's team. Default: enemy."),
    key("through", Kind::Bool, "It ignores walls."),
    key("on_stop", STEPS, "Run wherever it ends. The point is that place, and `blocked` is whether a wall stopped it."),
    WITH, WHERE, BY,
];

#[derive(Debug)]
pub(crate) struct Sweep {
    /// Names the step in a save and in a packet.
    pub digest: u64,
    /// Absent for a displacement.
    pub kind: Option<ShotKind>,
    pub effect: Option<EffectUse>,
    pub hits: Hits,
    pub team: Side,
    pub filter: Option<Formula>,
    pub through: bool,
    on_stop: Vec<Step>,
    pub script: Script,
    /// How many of its scope's values it takes along.
    pub lets: usize,
    pub vars: usize,
    pub in_ability: bool,
    /// It is written in the effect or the ability that is its cause, not in a `resolve`.
    pub is_in_its_cause: bool,
}

#[derive(Debug)]
pub(crate) enum Hits {
    Fixed(u32),
    Counted(Formula),
}

impl Sweep {
    pub(super) fn read(step: &mut Written, kind: Option<ShotKind>) -> Option<Arc<Self>> {
        let (table, loader) = (step.table, step.scope.loader);
        let effect = table.get("effect").map(|name| EffectUse::read(step, name));
        let hits = match table.get("hits") {
            Some(field) if field.node.as_str() == Some("all") => Hits::Fixed(limits::HITS),
            Some(field) => Hits::Counted(step.scope.formula(field, step.allowed)),
            None => Hits::Fixed(effect.is_some().into()),
        };
        // It runs later, on a copy of the names, and with targets of its own.
        let (before, slips) = (
            mem::take(&mut step.scope.slots_read),
            step.scope.slips.pause_targets(),
        );
        let filter = step.for_each_actor("where");
        let later =
            (step.allowed | Allowed::AIMED | Allowed::STOPPED) - Allowed::WAITS - Allowed::TASKS;
        let on_stop = step.scope.list(table.get("on_stop"), later);
        let (script, scope) = (
            Script::of_list(&on_stop, &mut Slots::default()),
            &mut *step.scope,
        );
        let params = scope
            .params
            .filter(|_| !on_stop.is_empty())
            .map_or(0, |params| params.names().len());
        let (lets, vars) = (
            scope.slots_read.lets.max(script.lets_set),
            scope.slots_read.vars.max(params),
        );
        (scope.slots_read.lets, scope.slots_read.vars) =
            (lets.max(before.lets), vars.max(before.vars));
        scope.slips.resume_targets(slips);

        let names = scope
            .lets
            .iter()
            .filter(|(_, slot)| slot.index() < lets)
            .map(|(name, slot)| format!("{name}={}", slot.0));
        let names: Vec<_> = names
            .chain(
                scope
                    .params
                    .iter()
                    .flat_map(|it| it.names().take(vars))
                    .map(String::from),
            )
            .collect();
        let mut digest = xxhash_rust::xxh3::xxh3_64(
            format!("{} {lets} {vars} {}", scope.path(), names.join(" ")).as_bytes(),
        );
        let mut all = loader.sweeps.borrow_mut();
        while all.contains_key(&digest) {
            digest = xxhash_rust::xxh3::xxh3_64(&digest.to_le_bytes());
        }
        let sweep = Arc::new(Self {
            digest,
            kind,
            effect: effect.map_or(Some(None), |effect| effect.map(Some))?,
            hits,
            team: Side::read(table).unwrap_or(Side::Enemy),
            filter,
            through: table.bool("through").unwrap_or(false),
            on_stop,
            script,
            lets,
            vars,
            in_ability: scope.ability.is_some(),
            is_in_its_cause: scope.ability.is_some() || scope.params.is_some(),
        });
        all.insert(digest, sweep.clone());
        Some(sweep)
    }

    pub(super) fn parts(&self) -> Parts<'_> {
        Parts {
            makes: self.effect.as_ref(),
            lists: vec![&self.on_stop],
            ..Parts::default()
        }
    }
}
