//! The figures of a run.

use std::collections::BTreeMap;

use spellwire::{AbilityId, Named, Rules, Seed, Team, Time};

use super::lineup::Lineup;
use super::tally::{AbilityTally, Tally};
use super::{Curve, Estimate};

/// What a run of fights came to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// Every fight, in order.
    pub fights: Vec<FightResult>,
    /// The length of a fight, in seconds.
    pub length: Estimate,
    /// The share of fights that ran for the whole `duration` with no winner.
    pub timeout_rate: f64,
    /// The actors, in written order.
    pub actors: Vec<ActorSummary>,
    /// How many `error` events the rules raised. Each is something that they failed to do.
    pub errors: u64,
    /// The message of the first.
    pub first_error: Option<String>,
}

/// How one fight went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FightResult {
    /// What [`Simulation::replay`](super::Simulation::replay) plays it again from.
    pub seed: Seed,
    /// How long it lasted: at least one tick.
    pub length: Time,
    /// The one team that was left.
    pub winner: Option<Team>,
    /// Whether several teams were left.
    pub timed_out: bool,
    /// Each actor's damage over the fight's length, in written order.
    pub dps: Vec<f64>,
}

/// One actor's figures. Counts and amounts are means for one fight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorSummary {
    /// Its name.
    pub name: String,
    /// Its team.
    pub team: Team,
    /// The mean of its damage per second in each fight.
    pub dps: Estimate,
    /// The share of fights that its team won.
    pub win_rate: Estimate,
    /// The length, in seconds, of the fights that its team won.
    pub time_to_kill: Option<Estimate>,
    /// The share of fights in which it was not defeated.
    pub survival_rate: f64,
    /// The damage that it dealt to others.
    pub damage: f64,
    /// What it lost of the damage attribute, by its own hand too.
    pub damage_taken: f64,
    /// The activations that its client predicted and took back. Zero without a network.
    pub corrections: f64,
    /// What it listed or used, by falling damage.
    pub abilities: Vec<AbilitySummary>,
    /// For each lasting effect, the share of its time in the fight for which it held one.
    pub uptimes: BTreeMap<String, f64>,
    /// For each resource, the seconds for which it stood idle only because it could not pay.
    pub starved: BTreeMap<String, f64>,
    /// The damage attribute, and those that its listed abilities cost, over time.
    pub resources: Vec<Curve>,
}

/// What one actor did with one ability. Counts and amounts are means for one fight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilitySummary {
    /// Absent for the damage that goes back to no ability, such as an aura's that it spawned with.
    pub name: Option<String>,
    /// Its activations.
    pub uses: f64,
    /// The times that it did damage. Each tick of an effect that it applied is one.
    pub hits: f64,
    /// Its damage, and that of the effects that it applied.
    pub damage: f64,
    /// Its share of the actor's damage.
    pub damage_share: f64,
    /// For each context flag, the share of its hits that had it.
    pub flags: BTreeMap<String, f64>,
}

impl Summary {
    /// The actor with this name.
    pub fn actor(&self, name: &str) -> Option<&ActorSummary> {
        self.actors.iter().find(|actor| actor.name == name)
    }

    pub(super) fn new(lineup: &Lineup, tally: Tally) -> Self {
        let timeouts = tally.results.iter().filter(|fight| fight.timed_out).count();
        Self {
            length: Estimate::of_all(tally.results.iter().map(|fight| fight.length.seconds())),
            timeout_rate: timeouts as f64 / tally.results.len() as f64,
            actors: (0..tally.actors.len())
                .map(|slot| ActorSummary::new(lineup, &tally, slot))
                .collect(),
            fights: tally.results,
            errors: tally.errors,
            first_error: tally.first_error,
        }
    }
}

impl FightResult {
    /// 1 if the team won, and otherwise 0.
    pub(super) fn score(&self, team: Team) -> f64 {
        f64::from(self.winner == Some(team))
    }
}

impl ActorSummary {
    /// The ability with this name, if the actor listed or used it.
    pub fn ability(&self, name: &str) -> Option<&AbilitySummary> {
        self.abilities
            .iter()
            .find(|ability| ability.name.as_deref() == Some(name))
    }

    fn new(lineup: &Lineup, all: &Tally, slot: usize) -> Self {
        let actor = &lineup.actors()[slot];
        let tally = &all.actors[slot];
        let fights = all.results.len() as f64;
        let wins = || {
            all.results
                .iter()
                .filter(|fight| fight.winner == Some(actor.team))
        };
        let mut abilities: BTreeMap<_, _> = tally.abilities.iter().cloned().collect();
        let damage = abilities
            .values()
            .fold(0.0, |sum, ability| sum + ability.damage);

        for entry in &actor.priority {
            abilities.entry(Some(entry.ability())).or_default();
        }
        let summarise = |(id, tally)| AbilitySummary::new(lineup, id, &tally, fights, damage);
        let mut abilities: Vec<_> = abilities.into_iter().map(summarise).collect();
        abilities.sort_by(|a, b| b.damage.total_cmp(&a.damage));
        Self {
            name: actor.name.clone(),
            team: actor.team,
            dps: Estimate::of_all(all.results.iter().map(|fight| fight.dps[slot])),
            win_rate: Estimate::of_rate(wins().count(), all.results.len()),
            time_to_kill: Estimate::of(wins().map(|fight| fight.length.seconds())),
            survival_rate: (fights - tally.defeats as f64) / fights,
            damage: damage / fights,
            damage_taken: tally.damage_taken / fights,
            corrections: tally.corrections as f64 / fights,
            abilities,
            uptimes: by_name(&lineup.rules, &tally.uptimes, tally.time_in_fight),
            starved: by_name(&lineup.rules, &tally.starved, fights),
            resources: all.curves.of_slot(lineup, slot),
        }
    }
}

impl AbilitySummary {
    fn new(
        lineup: &Lineup,
        id: Option<AbilityId>,
        tally: &AbilityTally,
        fights: f64,
        all_damage: f64,
    ) -> Self {
        let flag = |(place, &flag)| {
            let count = tally
                .flagged
                .get(place)
                .map_or(0.0, |&count: &u64| count as f64);
            (
                lineup.rules.name(flag).to_owned(),
                share(count, tally.hits as f64),
            )
        };
        Self {
            name: id.map(|id| lineup.rules.name(id).to_owned()),
            uses: tally.uses as f64 / fights,
            hits: tally.hits as f64 / fights,
            damage: tally.damage / fights,
            damage_share: share(tally.damage, all_damage),
            flags: lineup.flags.iter().enumerate().map(flag).collect(),
        }
    }
}

fn by_name<Id: Named>(
    rules: &Rules,
    totals: &BTreeMap<Id, f64>,
    whole: f64,
) -> BTreeMap<String, f64> {
    let present = totals.iter().filter(|&(_, &total)| total > 0.0);
    present
        .map(|(&id, &total)| (rules.name(id).to_owned(), share(total, whole)))
        .collect()
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
