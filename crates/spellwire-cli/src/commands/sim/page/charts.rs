//! The charts of the page.

use maud::Markup;
use plotters::prelude::{Circle, Color, LineSeries, PathElement, Rectangle};
use spellwire::Time;
use spellwire_lab::simulation::{AbilitySummary, Curve, Span, SpanKind, Sweep};

use super::canvas::{Axis, BLUE, GREEN, ORANGE, bar, lanes, plot};
use crate::commands::sim::figures::NO_ABILITY;

const MOST_BINS: usize = 30;
/// The narrowest mark on a timeline, as a share of its length: about two pixels.
const THINNEST: f64 = 1.0 / 200.0;

pub fn distribution(dps: &[f64]) -> anyhow::Result<Markup> {
    let x = Axis::over("damage per second", dps.iter().copied());
    let mut bins = vec![0.0; dps.len().isqrt().clamp(9, MOST_BINS)];
    let low = x.range.start;
    let width = (x.range.end - x.range.start) / bins.len() as f64;
    let last = bins.len() - 1;
    for value in dps {
        bins[(((value - low) / width) as usize).min(last)] += 100.0 / dps.len() as f64;
    }
    let y = Axis::over(
        "% of fights",
        bins.iter().map(|share| share * 1.05).chain([0.0]),
    );
    let column = |(bin, &share): (usize, &f64)| {
        let left = low + bin as f64 * width;
        Rectangle::new(
            [(left + 0.08 * width, share), (left + 0.92 * width, 0.0)],
            BLUE.filled(),
        )
    };
    plot(x, y, |chart| {
        chart.draw_series(
            bins.iter()
                .enumerate()
                .filter(|(_, share)| **share > 0.0)
                .map(column),
        )?;
        Ok(())
    })
}

pub fn breakdown(abilities: &[AbilitySummary]) -> anyhow::Result<Markup> {
    let dealers = || abilities.iter().filter(|ability| ability.damage > 0.0);
    let names: Vec<_> = dealers()
        .map(|ability| ability.name.as_deref().unwrap_or(NO_ABILITY))
        .collect();
    lanes(Axis::over("% of damage", [0.0, 100.0]), &names, |chart| {
        chart.draw_series(
            dealers()
                .enumerate()
                .map(|(lane, it)| bar(lane, 0.0, 100.0 * it.damage_share, BLUE)),
        )?;
        Ok(())
    })
}

pub fn resource(curve: &Curve) -> anyhow::Result<Markup> {
    let x = Axis::over("seconds", curve.points.iter().map(|point| point.0));
    let y = Axis::over(
        "",
        curve.points.iter().map(|point| point.1 * 1.05).chain([0.0]),
    );
    plot(x, y, |chart| {
        chart.draw_series(LineSeries::new(
            curve.points.iter().copied(),
            GREEN.stroke_width(2),
        ))?;
        Ok(())
    })
}

pub fn sweep(sweep: &Sweep) -> anyhow::Result<Markup> {
    let means = || sweep.points.iter().map(|it| (it.value, it.dps.mean));
    let doubted = sweep.points.iter().filter(|it| it.dps.ci95.is_finite());
    let whiskers: Vec<_> = doubted
        .map(|it| [-it.dps.ci95, it.dps.ci95].map(|by| (it.value, it.dps.mean + by)))
        .collect();
    let x = Axis::over(&sweep.attribute, means().map(|point| point.0));
    let y = Axis::over(
        "DPS",
        means()
            .chain(whiskers.iter().flatten().copied())
            .map(|point| point.1),
    );
    plot(x, y, |chart| {
        chart.draw_series(LineSeries::new(means(), BLUE.stroke_width(2)))?;
        chart.draw_series(whiskers.iter().map(|&ends| PathElement::new(ends, BLUE)))?;
        chart.draw_series(means().map(|point| Circle::new(point, 3, BLUE.filled())))?;
        Ok(())
    })
}

/// One actor's spans, which come in order of starting.
pub fn timeline(spans: &[&Span], length: Time) -> anyhow::Result<Markup> {
    let mut keys: Vec<_> = spans
        .iter()
        .map(|span| (span.kind, span.name.as_str()))
        .collect();
    keys.sort_unstable();
    keys.dedup();
    let names: Vec<_> = keys.iter().map(|key| key.1).collect();
    lanes(
        Axis::over("seconds", [0.0, length.seconds()]),
        &names,
        |chart| {
            for (lane, &(kind, name)) in keys.iter().enumerate() {
                let colour = match kind {
                    SpanKind::Ability => BLUE,
                    SpanKind::Effect => GREEN,
                    _ => ORANGE,
                };
                let own = spans
                    .iter()
                    .copied()
                    .filter(|span| span.kind == kind && span.name == name);
                chart.draw_series(
                    marks(own, length)
                        .into_iter()
                        .map(|(from, to)| bar(lane, from, to, colour)),
                )?;
            }
            Ok(())
        },
    )
}

/// Widens what would be too thin to see, and joins what then overlaps, so a long fight stays small.
fn marks<'a>(spans: impl Iterator<Item = &'a Span>, length: Time) -> Vec<(f64, f64)> {
    let least = length.seconds() * THINNEST;
    let mut marks: Vec<(f64, f64)> = Vec::new();
    for span in spans {
        let from = span.start.seconds().min(length.seconds() - least);
        let to = span.end.seconds().max(from + least);
        match marks.last_mut() {
            Some(last) if from < last.1 => last.1 = last.1.max(to),
            _ => marks.push((from, to)),
        }
    }
    marks
}
