//! A study as tables of text, which the terminal and the page both show.

use spellwire_lab::simulation::{ActorSummary, Comparison, Difference, Sweep};

use super::figures::NO_ABILITY;
use super::numbers::{amount, interval, percent, signed};
use super::study::{Build, Study};

const NOTHING: &str = "-";

/// The first column holds names, and the others figures.
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    fn new(
        title: impl Into<String>,
        header: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            title: title.into(),
            header: header.iter().map(|&name| name.to_owned()).collect(),
            rows: rows.into_iter().collect(),
        }
    }
}

/// How the fights were played, and how long they took.
pub fn headline(study: &Study, build: &Build) -> String {
    let summary = &build.summary;
    let fights = match (study.seed, summary.fights.len()) {
        (None, _) => format!("The fight with seed {}", summary.fights[0].seed.0),
        (Some(seed), 1) => format!("1 fight from seed {seed}"),
        (Some(seed), fights) => format!("{fights} fights from seed {seed}"),
    };
    let link = study
        .net
        .map(|net| format!(", over a link of {net}"))
        .unwrap_or_default();
    let length = interval(summary.length, amount);
    let timeouts = percent(summary.timeout_rate);
    format!("{fights}{link}. Length {length} s; {timeouts} ran out of time.")
}

pub fn results(build: &Build) -> Table {
    let row = |actor: &ActorSummary| {
        vec![
            actor.name.clone(),
            actor.team.0.to_string(),
            interval(actor.dps, amount),
            interval(actor.win_rate, percent),
            actor
                .time_to_kill
                .map_or(NOTHING.into(), |time| interval(time, amount)),
            percent(actor.survival_rate),
        ]
    };
    let header = [
        "Actor",
        "Team",
        "DPS",
        "Wins",
        "Time to kill (s)",
        "Survives",
    ];
    Table::new(
        "Results, with 95% intervals",
        &header,
        build.summary.actors.iter().map(row),
    )
}

pub fn abilities(actor: &ActorSummary) -> Table {
    let rows = actor.abilities.iter().map(|ability| {
        let name = ability.name.as_deref().unwrap_or(NO_ABILITY).to_owned();
        let figures = [
            amount(ability.uses),
            amount(ability.hits),
            amount(ability.damage),
            percent(ability.damage_share),
        ];
        let flags = ability.flags.values().map(|&rate| {
            if ability.hits > 0.0 {
                percent(rate)
            } else {
                NOTHING.into()
            }
        });
        [name].into_iter().chain(figures).chain(flags).collect()
    });
    let title = format!("{}: abilities, for each fight", actor.name);
    let mut table = Table::new(title, &["Ability", "Uses", "Hits", "Damage", "Share"], rows);
    table.header.extend(
        actor
            .abilities
            .iter()
            .take(1)
            .flat_map(|ability| ability.flags.keys().cloned()),
    );
    table
}

pub fn states(actor: &ActorSummary) -> Table {
    let effects = actor
        .uptimes
        .iter()
        .map(|(effect, &share)| vec![effect.clone(), percent(share)]);
    let starved = actor
        .starved
        .iter()
        .map(|(it, &seconds)| vec![format!("Starved of {it}"), amount(seconds) + " s"]);
    Table::new(
        format!("{}: effects and waiting", actor.name),
        &["State", "Time"],
        effects.chain(starved),
    )
}

pub fn seeds(build: &Build) -> Table {
    let dealers = build
        .summary
        .actors
        .iter()
        .enumerate()
        .filter(|(_, actor)| actor.dps.ci95 > 0.0 && actor.dps.ci95.is_finite());
    let rows = dealers.map(|(seat, actor)| {
        let fights = build
            .notable_fights(seat)
            .map(|fight| format!("{} ({})", fight.seed.0, amount(fight.dps[seat])));
        [actor.name.clone()].into_iter().chain(fights).collect()
    });
    Table::new(
        "Seeds for --replay, with their DPS",
        &["Actor", "Worst", "Median", "Best"],
        rows,
    )
}

pub fn net_cost(build: &Build) -> Option<Table> {
    let mut table = contrast(
        "What the link costs",
        ["Offline", "Online"],
        build.net_cost.as_ref()?,
    );
    for actor in build
        .summary
        .actors
        .iter()
        .filter(|actor| actor.corrections > 0.0)
    {
        let figures = [NOTHING, &amount(actor.corrections), NOTHING, NOTHING].map(str::to_owned);
        table.rows.push(
            [format!("{}: corrections", actor.name)]
                .into_iter()
                .chain(figures)
                .collect(),
        );
    }
    Some(table)
}

pub fn comparison(study: &Study) -> Option<Table> {
    let (second, comparison) = study.second.as_ref()?;
    let title = format!(
        "A: {}, against B: {}",
        study.first.file.display(),
        second.file.display()
    );
    Some(contrast(&title, ["A", "B"], comparison))
}

fn contrast(title: &str, [first, second]: [&str; 2], comparison: &Comparison) -> Table {
    let row = |name: String, it: Difference, show: fn(f64) -> String| {
        let verdict = match (it.is_significant(), it.change.mean) {
            (true, 0.0..) => "higher",
            (true, _) => "lower",
            (false, _) if it.change.ci95 == 0.0 => "the same",
            (false, _) if it.change.ci95.is_infinite() => "unknown",
            (false, _) => "within noise",
        };
        vec![
            name,
            show(it.first),
            show(it.second),
            signed(it.change, show),
            verdict.into(),
        ]
    };
    let actors = comparison.actors.iter().flat_map(|it| {
        let name = if it.name == it.counterpart {
            it.name.clone()
        } else {
            format!("{} / {}", it.name, it.counterpart)
        };
        [
            row(format!("{name}: DPS"), it.dps, amount),
            row(format!("{name}: wins"), it.win_rate, percent),
        ]
    });
    let rows = actors.chain([row("Length (s)".into(), comparison.length, amount)]);
    Table::new(
        title,
        &["Figure", first, second, "Change", &format!("{second} is")],
        rows,
    )
}

pub fn sweep(sweep: &Sweep) -> Table {
    let rows = sweep.points.iter().map(|it| {
        vec![
            amount(it.value),
            interval(it.dps, amount),
            interval(it.win_rate, percent),
        ]
    });
    Table::new(
        format!("{}: sweep of {}", sweep.actor, sweep.attribute),
        &[&sweep.attribute, "DPS", "Wins"],
        rows,
    )
}

pub fn weights(sweeps: &[Sweep]) -> Table {
    let fine_percent = |rate| amount(100.0 * rate) + "%";
    let rows = sweeps.iter().map(|it| {
        vec![
            format!("{}.{}", it.actor, it.attribute),
            signed(it.dps_weight, amount),
            signed(it.win_rate_weight, fine_percent),
        ]
    });
    Table::new(
        "Stat weights, for one point",
        &["Attribute", "DPS", "Wins"],
        rows,
    )
}
