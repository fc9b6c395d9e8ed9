//! Running totals over some fights.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use spellwire::{AbilityId, AttributeId, EffectId};

use super::FightResult;
use super::curves::Curves;
use super::lineup::Lineup;

pub(super) struct Tally {
    pub results: Vec<FightResult>,
    /// By slot.
    pub actors: Vec<ActorTally>,
    pub curves: Curves,
    pub errors: u64,
    pub first_error: Option<String>,
}

/// Times are in seconds.
#[derive(Clone, Default)]
pub(super) struct ActorTally {
    /// An actor uses few, so a list is quickest. `None` holds the damage that goes back to none.
    pub abilities: Vec<(Option<AbilityId>, AbilityTally)>,
    pub uptimes: BTreeMap<EffectId, f64>,
    pub starved: BTreeMap<AttributeId, f64>,
    pub time_in_fight: f64,
    pub damage_taken: f64,
    pub defeats: u64,
    pub corrections: u64,
}

#[derive(Clone, Default)]
pub(super) struct AbilityTally {
    pub uses: u64,
    pub hits: u64,
    pub damage: f64,
    /// The hits with each of the lineup's flags. Empty until there is a hit.
    pub flagged: Vec<u64>,
}

impl Tally {
    pub fn new(lineup: &Lineup) -> Self {
        Self {
            results: Vec::new(),
            actors: vec![ActorTally::default(); lineup.actors().len()],
            curves: Curves::new(lineup),
            errors: 0,
            first_error: None,
        }
    }

    /// Adds the fights that follow its own.
    pub fn append(&mut self, later: Self) {
        self.results.extend(later.results);
        for (actor, later) in self.actors.iter_mut().zip(later.actors) {
            *actor += later;
        }
        self.curves.append(later.curves);
        self.errors += later.errors;
        self.first_error = self.first_error.take().or(later.first_error);
    }
}

impl ActorTally {
    #[inline]
    pub fn ability(&mut self, ability: Option<AbilityId>) -> &mut AbilityTally {
        let found = self.abilities.iter().position(|it| it.0 == ability);
        let at = found.unwrap_or_else(|| {
            self.abilities.push((ability, AbilityTally::default()));
            self.abilities.len() - 1
        });
        &mut self.abilities[at].1
    }
}

impl AddAssign for ActorTally {
    fn add_assign(&mut self, other: Self) {
        for (ability, tally) in other.abilities {
            *self.ability(ability) += tally;
        }
        add_by_key(&mut self.uptimes, other.uptimes);
        add_by_key(&mut self.starved, other.starved);
        self.time_in_fight += other.time_in_fight;
        self.damage_taken += other.damage_taken;
        self.defeats += other.defeats;
        self.corrections += other.corrections;
    }
}

impl AddAssign for AbilityTally {
    fn add_assign(&mut self, other: Self) {
        self.uses += other.uses;
        self.hits += other.hits;
        self.damage += other.damage;
        self.flagged
            .resize(self.flagged.len().max(other.flagged.len()), 0);
        for (count, more) in self.flagged.iter_mut().zip(other.flagged) {
            *count += more;
        }
    }
}

fn add_by_key<K: Ord, V: AddAssign + Default>(totals: &mut BTreeMap<K, V>, more: BTreeMap<K, V>) {
    for (key, value) in more {
        *totals.entry(key).or_default() += value;
    }
}
