//! Numbers as spreadsheets write them, in either decimal notation.

use super::error::{Fault, Quoted};
use super::table::{Cell, Field, Row};

/// How to read `1,234` and `1.234` when no other cell shows the decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Habit {
    /// JSON and comma-separated files have decimal points.
    Point,
    /// Semicolons stand in for commas because the comma is the decimal mark,
    /// which leaves `1.234` in doubt.
    Comma,
    /// Tabs tell nothing, which leaves `1,234` in doubt.
    Unknown,
}

/// Reads the numbers of one table.
pub(super) struct Notation {
    habit: Habit,
    seen_point: bool,
    seen_comma: bool,
}

impl Notation {
    /// Learns the decimal mark from the cells that can be read in only one way.
    pub(super) fn of<'a>(habit: Habit, cells: impl Iterator<Item = &'a Cell>) -> Self {
        let (mut seen_point, mut seen_comma) = (false, false);
        for cell in cells {
            let (point, comma) = readings(&cell.text);
            seen_point |= point.is_some() && comma.is_none();
            seen_comma |= comma.is_some() && point.is_none();
        }
        Self {
            habit,
            seen_point,
            seen_comma,
        }
    }

    pub(super) fn value(&self, row: &Row, field: &Field) -> Result<f64, Fault> {
        self.read(&field.value.text).map_err(|problem| {
            let (row, heading) = (Quoted(&row.name.text), Quoted(&field.heading.text));
            let message = format!("{problem} (row {row}, column {heading})");
            field.value.fault(message)
        })
    }

    pub(super) fn read(&self, text: &str) -> Result<f64, String> {
        match readings(text) {
            (None, None) if text.is_empty() => Err("a number is missing".into()),
            (None, None) => Err(format!("{} is not a number", Quoted(text))),
            (Some(point), Some(comma)) if point != comma => {
                self.choose(text, point, comma).ok_or_else(|| {
                    let text = Quoted(text);
                    format!(
                        "{text} is ambiguous: it could be {point} or {comma}; \
                         write it without a thousands separator, or with a fourth decimal"
                    )
                })
            }
            (Some(value), _) | (_, Some(value)) => Ok(value),
        }
    }

    fn choose(&self, text: &str, point: f64, comma: f64) -> Option<f64> {
        match (self.seen_point, self.seen_comma, self.habit) {
            (true, true, _) => None,
            (true, false, _) | (false, false, Habit::Point) => Some(point),
            (false, true, _) => Some(comma),
            (false, false, Habit::Comma) => text.contains(',').then_some(comma),
            (false, false, Habit::Unknown) => text.contains('.').then_some(point),
        }
    }
}

pub(super) fn is_number(text: &str) -> bool {
    readings(text) != (None, None)
}

/// The value with a decimal point, and with a decimal comma.
fn readings(text: &str) -> (Option<f64>, Option<f64>) {
    (parse(text, '.', ','), parse(text, ',', '.'))
}

fn parse(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let (text, shift) = match text.strip_suffix('%') {
        Some(percentage) => (percentage.trim_end(), -2),
        None => (text, 0),
    };
    let (sign, text) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = i32::from(exponent.parse::<i16>().ok()?) + shift;
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let whole = ungroup(whole, thousands)?;
    if !all_digits(fraction) {
        return None;
    }
    let value: f64 = format!("{sign}{whole}.{fraction}e{exponent}")
        .parse()
        .ok()?;
    value.is_finite().then_some(value)
}

/// The digits of `1,234,567`, provided that they come in threes.
fn ungroup(whole: &str, thousands: char) -> Option<String> {
    let marks = [thousands, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];
    let groups: Vec<_> = whole.split(marks).collect();
    let well_formed = match groups.as_slice() {
        [] | [_] => true,
        [first, rest @ ..] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && rest.iter().all(|group| group.len() == 3)
        }
    };
    Some(groups.concat()).filter(|digits| well_formed && all_digits(digits))
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
