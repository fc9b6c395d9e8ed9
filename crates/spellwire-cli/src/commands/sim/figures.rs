//! A study as JSON. The CSV is made from this, so the two cannot differ.

use serde_json::{Map, Value, json};
use spellwire_lab::simulation::{
    AbilitySummary, ActorSummary, Comparison, Contrast, Difference, Sweep, SweepPoint,
};

use super::study::{Build, Study};

/// Stands for the damage that goes back to no ability.
pub const NO_ABILITY: &str = "(no ability)";

pub fn of(study: &Study) -> Value {
    let mut figures = build(&study.first);
    figures["seed"] = json!(study.seed);
    if let Some(net) = study.net {
        figures["net"] = json!(net.to_string());
    }
    if let Some((second, change)) = &study.second {
        figures["compare"] = build(second);
        figures["difference"] = comparison(change);
    }
    if !study.sweeps.is_empty() {
        figures["sweeps"] = study.sweeps.iter().map(sweep).collect();
    }
    if !study.log.is_empty() {
        figures["log"] = json!(study.log);
    }
    figures
}

fn build(build: &Build) -> Value {
    let summary = &build.summary;
    let named = |(seat, it): (usize, &ActorSummary)| {
        (
            it.name.clone(),
            actor(it, build.notable_fights(seat).map(|fight| fight.seed.0)),
        )
    };
    let mut figures = json!({
        "title": build.title(),
        "fights": summary.fights.len(),
        "length": summary.length.mean,
        "length_ci95": summary.length.ci95,
        "timeout_rate": summary.timeout_rate,
        "errors": summary.errors,
        "actors": summary.actors.iter().enumerate().map(named).collect::<Map<_, _>>(),
    });
    if let Some(cost) = &build.net_cost {
        figures["net_cost"] = comparison(cost);
    }
    figures
}

fn actor(actor: &ActorSummary, [worst, median, best]: [u64; 3]) -> Value {
    let curves = actor
        .resources
        .iter()
        .map(|curve| (curve.attribute.clone(), json!(curve.points)));
    json!({
        "team": actor.team.0,
        "dps": actor.dps.mean,
        "dps_ci95": actor.dps.ci95,
        "win_rate": actor.win_rate.mean,
        "win_rate_ci95": actor.win_rate.ci95,
        "time_to_kill": actor.time_to_kill.map(|time| time.mean),
        "time_to_kill_ci95": actor.time_to_kill.map(|time| time.ci95),
        "survival_rate": actor.survival_rate,
        "damage": actor.damage,
        "damage_taken": actor.damage_taken,
        "corrections": actor.corrections,
        "abilities": actor.abilities.iter().map(ability).collect::<Map<_, _>>(),
        "uptimes": actor.uptimes,
        "starved": actor.starved,
        "seeds": { "worst": worst, "median": median, "best": best },
        "resources": curves.collect::<Map<_, _>>(),
    })
}

fn ability(ability: &AbilitySummary) -> (String, Value) {
    let figures = json!({
        "uses": ability.uses,
        "hits": ability.hits,
        "damage": ability.damage,
        "damage_share": ability.damage_share,
        "flags": ability.flags,
    });
    (
        ability.name.as_deref().unwrap_or(NO_ABILITY).to_owned(),
        figures,
    )
}

fn comparison(comparison: &Comparison) -> Value {
    let contrast = |it: &Contrast| {
        let figures = json!({ "counterpart": it.counterpart, "dps": difference(it.dps), "win_rate": difference(it.win_rate) });
        (it.name.clone(), figures)
    };
    json!({
        "length": difference(comparison.length),
        "actors": comparison.actors.iter().map(contrast).collect::<Map<_, _>>(),
    })
}

fn difference(difference: Difference) -> Value {
    json!({
        "first": difference.first,
        "second": difference.second,
        "change": difference.change.mean,
        "change_ci95": difference.change.ci95,
        "significant": difference.is_significant(),
    })
}

fn sweep(sweep: &Sweep) -> Value {
    let point = |it: &SweepPoint| {
        json!({
            "value": it.value,
            "dps": it.dps.mean,
            "dps_ci95": it.dps.ci95,
            "win_rate": it.win_rate.mean,
            "win_rate_ci95": it.win_rate.ci95,
        })
    };
    json!({
        "actor": sweep.actor,
        "attribute": sweep.attribute,
        "dps_weight": sweep.dps_weight.mean,
        "dps_weight_ci95": sweep.dps_weight.ci95,
        "win_rate_weight": sweep.win_rate_weight.mean,
        "win_rate_weight_ci95": sweep.win_rate_weight.ci95,
        "points": sweep.points.iter().map(point).collect::<Vec<_>>(),
    })
}
