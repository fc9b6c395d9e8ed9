//! What every chart shares: its size, its axes and its colours.

use std::ops::Range;

use maud::{Markup, PreEscaped};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::terminal::Plain;

// The style sheet finds these colours, and replaces each with its light or dark form.
pub const BLUE: RGBColor = RGBColor(0x2a, 0x6f, 0xd6);
pub const GREEN: RGBColor = RGBColor(0x1a, 0x93, 0x6f);
pub const ORANGE: RGBColor = RGBColor(0xd9, 0x6c, 0x1e);
const INK: RGBColor = RGBColor(0x55, 0x5d, 0x6b);
const GRID: RGBColor = RGBColor(0xe1, 0xe4, 0xea);

const WIDTH: u32 = 440;
const HEIGHT: u32 = 230;
const MARGIN: u32 = 12;
const AXIS_HEIGHT: u32 = 40;
const LANE_HEIGHT: u32 = 24;
const LANE_NAME_WIDTH: u32 = 110;
const LANE_NAME_CHARS: usize = 15;
/// An axis cannot be divided up beyond this.
const LARGEST: f64 = 1e100;

pub type Chart<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub struct Axis<'a> {
    title: &'a str,
    pub range: Range<f64>,
}

impl<'a> Axis<'a> {
    /// An axis that holds every value, and has some length even if they are all the same.
    pub fn over(title: &'a str, values: impl IntoIterator<Item = f64>) -> Self {
        let drawable = values.into_iter().filter(|value| value.abs() < LARGEST);
        let ends = drawable
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or_default();
        let range = match high.abs().max(low.abs()) {
            ..1e-9 => 0.0..1.0,
            size if high - low < size * 1e-6 => low - size / 10.0..high + size / 10.0,
            _ => low..high,
        };
        Self { title, range }
    }
}

/// A chart with two numbered axes.
pub fn plot(
    x: Axis,
    y: Axis,
    draw: impl FnOnce(&mut Chart) -> anyhow::Result<()>,
) -> anyhow::Result<Markup> {
    frame(HEIGHT, 56, x, Some(y.title), y.range, |chart, _| {
        draw(chart)
    })
}

/// A chart with a named lane for each thing. Lane `n` runs from `-n` down to `-n - 1`.
pub fn lanes(
    x: Axis,
    names: &[&str],
    draw: impl FnOnce(&mut Chart) -> anyhow::Result<()>,
) -> anyhow::Result<Markup> {
    let height = names.len() as u32 * LANE_HEIGHT + AXIS_HEIGHT + 2 * MARGIN;
    let left = x.range.start;
    frame(
        height,
        LANE_NAME_WIDTH,
        x,
        None,
        -(names.len() as f64)..0.0,
        |chart, area| {
            let style = label_style().pos(Pos::new(HPos::Right, VPos::Center));
            for (lane, name) in names.iter().enumerate() {
                let (x, y) = chart.backend_coord(&(left, -(lane as f64) - 0.5));
                area.draw_text(&shortened(name), &style, (x - 8, y))?;
            }
            draw(chart)
        },
    )
}

pub fn bar(lane: usize, from: f64, to: f64, colour: RGBColor) -> Rectangle<(f64, f64)> {
    let top = -(lane as f64);
    Rectangle::new([(from, top - 0.2), (to, top - 0.8)], colour.filled())
}

fn frame(
    height: u32,
    label_width: u32,
    x: Axis,
    y_title: Option<&str>,
    y: Range<f64>,
    draw: impl FnOnce(
        &mut Chart,
        &DrawingArea<SVGBackend, plotters::coord::Shift>,
    ) -> anyhow::Result<()>,
) -> anyhow::Result<Markup> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(MARGIN)
            .margin_right(2 * MARGIN)
            .x_label_area_size(AXIS_HEIGHT)
            .y_label_area_size(label_width)
            .build_cartesian_2d(x.range, y)?;
        chart
            .configure_mesh()
            .x_desc(Plain(x.title).to_string())
            .y_desc(y_title.unwrap_or_default())
            .x_labels(7)
            .y_labels(if y_title.is_some() { 6 } else { 0 })
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(INK)
            .label_style(label_style())
            .draw()?;
        draw(&mut chart, &area)?;
        area.present()?;
    }
    // The SVG backend escapes the text that it is given.
    Ok(PreEscaped(svg))
}

fn label_style() -> TextStyle<'static> {
    ("sans-serif", 16).into_font().color(&INK)
}

fn tick(&value: &f64) -> String {
    let rounded = |value: f64| (value * 1e4).round() / 1e4 + 0.0;
    match value.abs() {
        1e9.. => format!("{value:.2e}"),
        1e6.. => format!("{}M", rounded(value / 1e6)),
        1e4.. => format!("{}k", rounded(value / 1e3)),
        _ => rounded(value).to_string(),
    }
}

fn shortened(name: &str) -> String {
    let name = Plain(name).to_string();
    if name.chars().count() <= LANE_NAME_CHARS {
        return name;
    }
    name.chars()
        .take(LANE_NAME_CHARS - 1)
        .chain(['…'])
        .collect()
}
