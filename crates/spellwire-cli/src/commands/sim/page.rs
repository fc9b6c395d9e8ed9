//! A study as one self-contained page. Every name passes through the template's escaping.

mod canvas;
mod charts;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use spellwire_lab::simulation::ActorSummary;

use super::study::{Build, Study};
use super::tables::{self, Table};
use crate::terminal::Plain;

const STYLE: &str = concat!(
    include_str!("../../page.css"),
    include_str!("page/style.css")
);
/// The page runs nothing and fetches nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

const GENERATOR: &str = "spellwire sim";

pub fn is_start_of_report(start: &str) -> bool {
    start.contains(&html! { meta name="generator" content=(GENERATOR); }.into_string())
}

pub fn render(study: &Study) -> anyhow::Result<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(GENERATOR);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (Plain(study.first.title())) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                @if let Some(comparison) = tables::comparison(study) {
                    h1 { "Comparison" }
                    (table(&comparison))
                }
                @for build in study.builds() { (self::build(study, build)?) }
                @if !study.sweeps.is_empty() { (sweeps(study)?) }
            }
        }
    };
    Ok(page.into_string())
}

fn build(study: &Study, build: &Build) -> anyhow::Result<Markup> {
    let actors = &build.summary.actors;
    let lead = actors
        .iter()
        .position(|actor| actor.damage > 0.0)
        .unwrap_or(0);
    let [_, median, _] = build.notable_fights(lead);
    let sample = build.simulation.replay(median.seed)?;
    Ok(html! {
        h1 { (Plain(build.title())) }
        p { (tables::headline(study, build)) }
        (table(&tables::results(build)))
        @if let Some(cost) = tables::net_cost(build) { (table(&cost)) }
        @for (seat, actor) in actors.iter().enumerate() { (self::actor(build, seat, actor)?) }
        h2 { "A sample fight" }
        p { "The median fight of " (Plain(&actors[lead].name)) ". Read its log with " code { "--replay " (median.seed.0) } "." }
        p.legend { span.ability { "Ability running" } span.effect { "Effect held" } span.starved { "Starved" } }
        .cards {
            @for (seat, actor) in actors.iter().enumerate() {
                @let spans = sample.timeline.iter().filter(|span| span.actor == seat).collect::<Vec<_>>();
                @if !spans.is_empty() { (figure(&actor.name, charts::timeline(&spans, median.length)?)) }
            }
        }
        (table(&tables::seeds(build)))
    })
}

fn actor(build: &Build, seat: usize, actor: &ActorSummary) -> anyhow::Result<Markup> {
    let dps: Vec<_> = build
        .summary
        .fights
        .iter()
        .map(|fight| fight.dps[seat])
        .collect();
    Ok(html! {
        h2 { (Plain(&actor.name)) }
        .cards {
            @if actor.damage > 0.0 {
                (figure("Damage per second, fight by fight", charts::distribution(&dps)?))
                (figure("Damage by ability", charts::breakdown(&actor.abilities)?))
            }
            @for curve in &actor.resources {
                (figure(&format!("{}: mean of the fights still running", curve.attribute), charts::resource(curve)?))
            }
            (table(&tables::abilities(actor)))
            (table(&tables::states(actor)))
        }
    })
}

fn sweeps(study: &Study) -> anyhow::Result<Markup> {
    Ok(html! {
        h1 { "Sweeps" }
        (table(&tables::weights(&study.sweeps)))
        @for sweep in &study.sweeps {
            .cards {
                (table(&tables::sweep(sweep)))
                (figure(&format!("Damage per second against {}", sweep.attribute), charts::sweep(sweep)?))
            }
        }
    })
}

fn figure(caption: &str, chart: Markup) -> Markup {
    html! { figure { figcaption { (Plain(caption)) } (chart) } }
}

/// On a narrow screen a cell may wrap, but not within its interval.
fn unbroken(cell: &str) -> String {
    Plain(cell).to_string().replace("± ", "±\u{a0}")
}

fn table(table: &Table) -> Markup {
    html! {
        @if !table.rows.is_empty() {
            figure {
                figcaption { (Plain(&table.title)) }
                .scrolls tabindex="0" {
                    table {
                        thead { tr { @for name in &table.header { th scope="col" { (Plain(name)) } } } }
                        tbody { @for row in &table.rows { tr { @for cell in row { td { (unbroken(cell)) } } } } }
                    }
                }
            }
        }
    }
}
