//! Many fights, and the figures that the charts show.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use spellwire::RulesBuilder;
use spellwire_lab::Simulation;
use spellwire_lab::simulation::{ActorSummary, Estimate};
use tsify::Tsify;

use crate::lineup;
use crate::project::{self, Project};

const BINS: usize = 24;
/// How often a run tells of its progress, at most.
const REPORTS: u32 = 200;

#[derive(Deserialize, Tsify)]
pub struct BalanceRequest {
    project: Project,
    bout: Bout,
    fights: u32,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Bout {
    /// The path of a simulation.
    File(String),
    /// Two archetypes.
    Duel(String, String),
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Balance {
    fights: usize,
    length: Mean,
    /// The middle of each range of lengths, and how many fights fell in it.
    lengths: Vec<(f64, u32)>,
    timeout_rate: f64,
    fighters: Vec<Fighter>,
    errors: u64,
    first_error: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct Mean {
    mean: f64,
    /// Half the width of the 95% interval, which one fight does not give.
    margin: Option<f64>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Fighter {
    name: String,
    team: i32,
    win_rate: Mean,
    dps: Mean,
    /// Each ability's name, and its damage and uses in one fight.
    abilities: Vec<(String, f64, f64)>,
    /// Each attribute's name, and its mean over time.
    curves: Vec<(String, Vec<(f64, f64)>)>,
}

pub fn run(request: BalanceRequest, report: fn(u32)) -> Result<Balance> {
    let (done, every) = (AtomicU32::new(0), request.fights.div_ceil(REPORTS));
    let summary = Simulation::from_builder(request.builder()?)?
        .with_fights(request.fights)
        .with_threads(NonZeroUsize::MIN)
        .with_progress(move |more| {
            let done = done.fetch_add(more, Ordering::Relaxed) + more;
            if done.is_multiple_of(every) {
                report(done);
            }
        })
        .run()?;
    let lengths: Vec<_> = summary
        .fights
        .iter()
        .map(|it| it.length.seconds())
        .collect();
    Ok(Balance {
        fights: lengths.len(),
        length: summary.length.into(),
        lengths: histogram(&lengths),
        timeout_rate: summary.timeout_rate,
        fighters: summary.actors.into_iter().map(Into::into).collect(),
        errors: summary.errors,
        first_error: summary.first_error,
    })
}

impl BalanceRequest {
    fn builder(&self) -> Result<RulesBuilder> {
        let (first, second) = match &self.bout {
            Bout::File(path) => return Ok(project::builder_of(&self.project.load(path)?)),
            Bout::Duel(first, second) => (first, second),
        };
        let rules = self.project.load(self.project.ruleset())?;
        // Those who cannot walk must start within reach.
        let gap = if rules.has_movement() { 6.0 } else { 1.0 };
        let rival = if first == second {
            format!("{second}2")
        } else {
            second.clone()
        };
        let actor = |name, team, x| lineup::actor(&rules, Some(name), team, [x, 0.0]);
        let actors = lineup::actor_lines(vec![
            (first.clone(), actor(first, 1, -gap / 2.0)),
            (rival, actor(second, 2, gap / 2.0)),
        ]);
        let text = format!("[simulation]\nduration = \"2min\"\n{actors}");
        Ok(project::builder_of(&rules).text("the duel", text))
    }
}

impl From<Estimate> for Mean {
    fn from(estimate: Estimate) -> Self {
        Self {
            mean: estimate.mean,
            margin: Some(estimate.ci95).filter(|it| it.is_finite()),
        }
    }
}

impl From<ActorSummary> for Fighter {
    fn from(actor: ActorSummary) -> Self {
        let abilities = actor.abilities.into_iter();
        let curves = actor.resources.into_iter();
        Self {
            name: actor.name,
            team: actor.team.0,
            win_rate: actor.win_rate.into(),
            dps: actor.dps.into(),
            abilities: (abilities
                .map(|it| (it.name.unwrap_or("Other".into()), it.damage, it.uses)))
            .collect(),
            curves: curves.map(|it| (it.attribute, it.points)).collect(),
        }
    }
}

fn histogram(values: &[f64]) -> Vec<(f64, u32)> {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(least, f64::max);
    let width = ((most - least) / (BINS - 1) as f64).max(0.1);
    let mut bins: Vec<_> = (0..BINS).map(|it| (least + width * it as f64, 0)).collect();
    for value in values {
        bins[((value - least) / width).round() as usize].1 += 1;
    }
    bins
}
