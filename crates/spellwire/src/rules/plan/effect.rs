//! What a world needs to know about each effect.

use std::collections::BTreeSet;

use super::{Reach, Secrecy, Wiring};
use crate::formula::{Facts, Slot};
use crate::rules::{Definitions, EffectDef, Lifetime, Modifier, Operation};
use crate::vm::Formula;

use crate::lang::steps::walk;
use crate::{AttributeId, EffectId, Time};

/// A lasting modifier's place among all of the ruleset's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TermId(pub u32);

impl TermId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A lasting modifier, as one term of its attribute's formula.
pub(crate) struct Term {
    pub attribute: AttributeId,
    pub channel: i32,
    pub operation: Operation,
    pub value: TermValue,
    /// It changes only with its instance, so an actor keeps just a count of each value.
    pub pooled: bool,
    /// Its formulas read some actor's state.
    pub reads_actors: bool,
    pub effect: EffectId,
    /// Its position among the effect's modifiers.
    pub modifier: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum TermValue {
    Fixed(f64),
    /// Where an instance keeps the last finite results of the formula and of `when`.
    Live {
        value: Slot,
        when: Option<Slot>,
    },
}

pub(crate) struct EffectPlan {
    pub terms: Vec<TermId>,
    /// How many values an instance keeps.
    pub vars: usize,
    /// What those start as: NaN, but for the parameters whose defaults are constants.
    pub first_vars: Box<[f64]>,
    pub instant: bool,
    /// Some effect's `immune_to` matches it.
    pub blockable: bool,
    /// Stacks count more than once.
    pub scales: bool,
    /// Some scan looks for its instances: for a condition, a handler, an immunity or a grant.
    pub notable: bool,
    /// Its instances are looked up by effect: to stack, to be counted or to be removed.
    pub indexed: bool,
    /// A formula reads its stacks, so an actor keeps their sum.
    pub counted: bool,
    /// Its `remove_if` is the same for all of an actor's instances, so scans see only the oldest.
    pub led_by_oldest: bool,
    /// Nothing but a change of an instance changes who is `strongest` in its group, so the group is
    /// kept in order and never scanned.
    pub ranked: bool,
    /// It can be inhibited.
    pub conditional: bool,
    /// Its conditions read the instance itself: its stacks, level, parameters or source.
    pub introspective: bool,
    pub reach: Reach,
    /// Its `duration` ([`Time::NEVER`] if infinite) and `period`, where they are constants.
    pub duration: Option<Time>,
    pub period: Option<Time>,
    /// Where an instance notes that its inhibition never came to rest.
    pub restless: Option<Slot>,
    /// Where it keeps its last `strongest` value.
    pub strength: Option<Slot>,
    /// For each handler with a cooldown, where it keeps the end of that, in microseconds.
    pub handler_cooldowns: Vec<Option<Slot>>,
    pub secrecy: Secrecy,
    /// Values of lasting modifiers on hidden attributes.
    pub hidden_vars: Vec<Slot>,
}

impl EffectPlan {
    /// How many times so many stacks count.
    #[inline]
    pub fn times(&self, stacks: u32) -> u32 {
        if self.scales { stacks } else { stacks.min(1) }
    }

    /// Its duration and its period, if both are constants.
    #[inline]
    pub fn fixed_times(&self) -> Option<(Time, Time)> {
        self.duration.zip(self.period)
    }
}

pub(super) fn plan_effects(defs: &Definitions, wiring: &Wiring) -> (Vec<EffectPlan>, Vec<Term>) {
    let mut terms = Vec::new();
    let scanned_groups: BTreeSet<_> = defs
        .effects
        .iter()
        .filter_map(|def| {
            let strongest = def.strongest.as_ref()?;
            (def.active_if.is_some() || !is_the_instances_own(&strongest.value))
                .then_some(strongest.group)
        })
        .collect();
    let mut plans: Vec<_> = (0..)
        .zip(&defs.effects)
        .map(|(id, def)| {
            let ranked = def
                .strongest
                .as_ref()
                .is_some_and(|it| !scanned_groups.contains(&it.group));
            plan_effect(EffectId(id), def, ranked, &mut terms)
        })
        .collect();
    terms.sort_by_key(|term| (term.attribute, term.channel));
    for (id, term) in (0..).zip(&terms) {
        plans[term.effect.index()].terms.push(TermId(id));
    }
    for (plan, readers) in plans.iter_mut().zip(&wiring.effects) {
        plan.indexed |= !readers.is_empty();
    }
    for effect in &defs.counted {
        let plan = &mut plans[effect.index()];
        (plan.counted, plan.indexed) = (true, true);
    }
    for list in defs.lists() {
        walk(list, &mut |_, parts| {
            if let Some(effect) = parts.looks_up {
                plans[effect.index()].indexed = true;
            }
        });
    }
    let barred: BTreeSet<_> = defs.effects.iter().flat_map(|def| &def.immune_to).collect();
    for (plan, def) in plans.iter_mut().zip(&defs.effects) {
        let mut tags = def
            .tags
            .iter()
            .chain(&def.grants)
            .flat_map(|&tag| defs.tags.lineage(tag));
        plan.blockable = tags.any(|tag| barred.contains(&tag));
    }
    (plans, terms)
}

/// Whether a formula reads nothing but the instance that it belongs to.
fn is_the_instances_own(formula: &Formula) -> bool {
    (Facts::SCOPE | Facts::ACTIVATION | Facts::POINT).contains(formula.facts)
}

fn plan_effect(
    effect: EffectId,
    def: &EffectDef,
    ranked: bool,
    terms: &mut Vec<Term>,
) -> EffectPlan {
    let mut slots = def.slots;
    for (position, modifier) in def.lasting_modifiers().iter().enumerate() {
        let value = match (modifier.value.constant(), &modifier.when) {
            (Some(value), None) if value.is_finite() => TermValue::Fixed(value),
            (_, when) => TermValue::Live {
                value: slots.fresh(),
                when: when.as_ref().map(|_| slots.fresh()),
            },
        };
        terms.push(Term {
            attribute: modifier.attribute,
            channel: modifier.channel,
            operation: modifier.operation,
            value,
            pooled: modifier.formulas().all(is_the_instances_own)
                && modifier.operation != Operation::Override,
            reads_actors: modifier
                .formulas()
                .any(|it| it.facts.contains(Facts::ACTOR)),
            effect,
            modifier: position,
        });
    }
    let reach = Reach::of(
        def.lasting_modifiers()
            .iter()
            .flat_map(Modifier::formulas)
            .chain(def.conditions()),
    );
    let conditional = def.active_if.is_some() || def.strongest.is_some();
    let is_introspective = |it: &Formula| it.facts.intersects(Facts::SCOPE | Facts::FOREIGN);
    let is_removed_alone = def
        .remove_if
        .as_ref()
        .is_some_and(|it| is_introspective(it) || it.facts.contains(Facts::GAME));
    let notable = is_removed_alone
        || conditional && !ranked
        || reach.foreign
        || reach.clock
        || def.aura.is_some()
        || !def.handlers.is_empty()
        || !def.immune_to.is_empty()
        || !def.ability_modifiers.is_empty()
        || def.body.is_some()
        || def.grants_abilities();
    let led_by_oldest = def.remove_if.is_some() && !notable;
    let restless = conditional.then(|| slots.fresh());
    let strength = def.strongest.as_ref().map(|_| slots.fresh());
    let handler_cooldowns = def
        .handlers
        .iter()
        .map(|handler| handler.cooldown.as_ref().map(|_| slots.fresh()))
        .collect();
    EffectPlan {
        blockable: false,

        introspective: if ranked {
            is_removed_alone
        } else {
            def.conditions().any(is_introspective)
        },
        terms: Vec::new(),
        vars: slots.count(),
        first_vars: first_vars(def, slots.count()),
        instant: matches!(def.lifetime, Lifetime::Instant),
        scales: def.stacking.as_ref().is_some_and(|stacking| stacking.scale),
        notable,
        indexed: def.stacking.is_some() || led_by_oldest,
        counted: false,
        led_by_oldest,
        ranked,
        conditional,
        reach,
        duration: match &def.lifetime {
            Lifetime::Timed(duration) => fixed_time(duration, Time::from_seconds),
            Lifetime::Instant | Lifetime::Infinite => Some(Time::NEVER),
        },
        period: def
            .period
            .as_ref()
            .map_or(Some(Time::NEVER), |it| fixed_time(it, Time::in_series)),
        restless,
        strength,
        handler_cooldowns,
        secrecy: Secrecy::Public,
        hidden_vars: Vec::new(),
    }
}

fn first_vars(def: &EffectDef, count: usize) -> Box<[f64]> {
    let default = |slot| def.params.get::<usize>(slot)?.default.as_ref()?.constant();
    (0..count)
        .map(|slot| {
            default(slot)
                .filter(|it| it.is_finite())
                .unwrap_or(f64::NAN)
        })
        .collect()
}

fn fixed_time(formula: &Formula, round: fn(f64) -> Time) -> Option<Time> {
    formula
        .constant()
        .filter(|seconds| seconds.is_finite())
        .map(round)
        .filter(|&time| time > Time::ZERO)
}
