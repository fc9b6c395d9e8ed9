//! Parses TOML as far as that is possible, and words its errors for designers.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{KeyValue, Node, Text, Value};
use crate::source::limits::{MAX_RECOVERED_BYTES, MAX_TABLE_DEPTH};
use crate::source::report::{Diagnostics, Problem};
use crate::source::span::Span;

/// The text's [`Extent`](super::extent::Extent) must have been checked.
pub(crate) fn parse(file: usize, text: &str, report: &Diagnostics) -> Node {
    let parser = Parser { file, text, report };
    let (table, errors) = if text.len() <= MAX_RECOVERED_BYTES {
        DeTable::parse_recoverable(text)
    } else {
        match DeTable::parse(text) {
            Ok(table) => (table, Vec::new()),
            Err(first) => {
                report.note_missing_definitions();
                (Spanned::new(0..0, DeTable::new()), vec![first])
            }
        }
    };
    errors.iter().for_each(|error| parser.syntax_error(error));
    Node {
        span: Span::new(file, 0..0),
        value: parser.table(table.into_inner(), 0),
    }
}

struct Parser<'a> {
    file: usize,
    text: &'a str,
    report: &'a Diagnostics,
}

impl Parser<'_> {
    fn written(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or("")
    }

    fn line_around(&self, span: Span) -> Span {
        let (before, after) = self
            .text
            .split_at(self.text.floor_char_boundary(span.range().start));
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        Span::new(
            self.file,
            start..before.len() + after.find('\n').unwrap_or(after.len()),
        )
    }

    fn syntax_error(&self, error: &toml::de::Error) {
        let span = Span::new(self.file, error.span().unwrap_or(0..0));
        if self.report.is_muted(span) {
            return;
        }
        let (message, written) = (error.message(), self.written(span));
        let around = self.line_around(span);
        let line = self.written(around);
        let invalid = Problem::new(span, format!("invalid TOML: {message}"));
        self.report.error(if message.starts_with("duplicate key") {
            self.duplicate(span)
        } else if message.contains("recurs") {
            too_deep(span)
        } else if line.trim_end_matches('\r').contains('\r') || message.contains("carriage") {
            invalid.hint("a line ends in a carriage return alone; save the file with LF or CRLF")
        } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
            invalid
                .hint("this line has an unusual space, as in text from a web page; type it again")
        } else if !written.is_empty() && !message.contains("key") && !message.contains("escape") {
            invalid.hint("names, times and formulas go in quotes, as in \"5s\"")
        } else {
            invalid.hint("look for a missing comma, quote or bracket, here or just before")
        });
        self.report.mute(around);
        if !message.starts_with("duplicate key") && !message.contains("must be quoted") {
            self.report.note_missing_definitions();
        }
    }

    /// The parser does not say where the first one is. It is the nearest that was written the same
    /// way from the start of its line, or else the nearest key of that name.
    fn duplicate(&self, key: Span) -> Problem {
        let name = self.written(key);
        let problem = Problem::new(key, format!("`{name}` is defined twice"))
            .hint("remove or rename one of them");
        if self.report.is_full() || name.is_empty() {
            return problem;
        }
        let before = &self.text[..key.range().start];
        let lead_in = self.text[self.line_around(key).range().start..key.range().end].trim_start();
        let is_key = |start: usize, end: usize| {
            !self.text[..start].ends_with(char::is_alphanumeric)
                && self.text[end..].trim_start().starts_with(['=', ']', '.'])
        };
        let end_of = |text: &str| {
            let mut ranges = before
                .rmatch_indices(text)
                .map(|(start, _)| (start, start + text.len()));
            ranges
                .find(|&(start, end)| is_key(start, end))
                .map(|(_, end)| end)
        };
        match end_of(lead_in).or_else(|| end_of(name)) {
            Some(end) => problem.related(
                Span::new(self.file, end - name.len()..end),
                "first defined here",
            ),
            None => problem,
        }
    }

    fn table(&self, table: DeTable, depth: usize) -> Value {
        let entry = |(key, value): (Spanned<toml::de::DeString>, _)| KeyValue {
            key_span: Span::new(self.file, key.span()),
            key: key.into_inner().into(),
            node: self.node(value, depth + 1),
        };
        let mut entries: Box<[KeyValue]> = table.into_iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.key_span);
        Value::Table(entries)
    }

    fn node(&self, value: Spanned<DeValue>, depth: usize) -> Node {
        let span = Span::new(self.file, value.span());
        let value = match value.into_inner() {
            // The parser's own limits on brackets and on dotted keys multiply.
            deep if depth > MAX_TABLE_DEPTH => {
                if !self.report.is_muted(span) {
                    self.report.error(too_deep(span));
                    self.report.mute(self.line_around(span));
                }
                dismantle(deep);
                Value::Broken
            }
            DeValue::String(text) => {
                Value::Text(Text::new(&text, self.written(span), span.range().start))
            }
            DeValue::Integer(whole) => {
                let number = i64::from_str_radix(whole.as_str(), whole.radix());
                self.number(span, number.ok().map(|whole| whole as f64))
            }
            DeValue::Float(number) => self.number(span, number.as_str().parse().ok()),
            DeValue::Boolean(truth) => Value::Bool(truth),
            DeValue::Datetime(_) => self.number(span, None),
            DeValue::Array(items) => Value::List(
                items
                    .into_iter()
                    .map(|item| self.node(item, depth + 1))
                    .collect(),
            ),
            DeValue::Table(table) => self.table(table, depth),
        };
        Node { span, value }
    }

    fn number(&self, span: Span, number: Option<f64>) -> Value {
        let finite = number.filter(|number| number.is_finite());
        if finite.is_none() {
            let message = format!(
                "`{}` is not a number that rules can use",
                self.written(span)
            );
            self.report.error(
                Problem::new(span, message).hint("write a finite number, or a time such as \"5s\""),
            );
        }
        finite.map_or(Value::Broken, Value::Number)
    }
}

fn too_deep(span: Span) -> Problem {
    Problem::new(
        span,
        format!("tables and lists are nested past the limit of {MAX_TABLE_DEPTH} deep"),
    )
    .hint("move some of the steps into an ability of their own")
}

/// Drops a value that is too deep to be dropped by recursion.
fn dismantle(value: DeValue) {
    let mut parts = vec![value];
    while let Some(part) = parts.pop() {
        match part {
            DeValue::Array(items) => parts.extend(items.into_iter().map(Spanned::into_inner)),
            DeValue::Table(table) => {
                parts.extend(table.into_iter().map(|(_, value)| value.into_inner()))
            }
            _ => {}
        }
    }
}
