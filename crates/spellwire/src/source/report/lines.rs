//! Finds the line of a problem, and makes what is shown safe for a terminal.

use std::cell::OnceCell;

use super::{Location, Problem};
use crate::source::diagnostic::{Diagnostic, Excerpt, Severity};
use crate::source::files::SourceFile;
use crate::source::span::Span;

/// How much of a line is kept on each side of a mark, and of a message.
const EXCERPT_BYTES: usize = 1000;

/// Turns spans into lines and columns.
pub(crate) struct Lines<'a> {
    files: Vec<&'a SourceFile>,
    starts: Vec<OnceCell<Vec<usize>>>,
}

impl<'a> Lines<'a> {
    pub fn new(files: impl IntoIterator<Item = &'a SourceFile>) -> Self {
        let files = Vec::from_iter(files);
        Self {
            starts: vec![OnceCell::new(); files.len()],
            files,
        }
    }

    /// The file's name, and the line's number from 1.
    fn line_of(&self, span: Span) -> (&'a str, usize) {
        let line = self
            .starts(span)
            .partition_point(|&start| start <= span.range().start);
        (&self.files[span.file()].name, line)
    }

    fn starts(&self, span: Span) -> &[usize] {
        self.starts[span.file()].get_or_init(|| {
            let breaks = self.files[span.file()].text.match_indices('\n');
            std::iter::once(0)
                .chain(breaks.map(|(at, _)| at + 1))
                .collect()
        })
    }

    pub fn locate(&self, severity: Severity, problem: Problem) -> Diagnostic {
        let place = match problem.at {
            Location::Text(span) => self.place(span),
            Location::File(file) => Excerpt {
                file: printable(&file),
                ..Excerpt::default()
            },
        };
        let related = problem.related.iter();
        Diagnostic {
            severity,
            message: printable(&problem.message),
            hint: problem.hint.as_deref().map(printable),
            place,
            related: related
                .map(|(span, label)| (self.place(*span), printable(label)))
                .collect(),
        }
    }

    fn place(&self, span: Span) -> Excerpt {
        let (file, line) = self.line_of(span);
        let line_start = self.starts(span)[line - 1];
        let text = self.files[span.file()].text[line_start..]
            .lines()
            .next()
            .unwrap_or("");
        let start = text.floor_char_boundary(span.range().start - line_start);
        let end = (span.range().end - line_start).clamp(start, start + EXCERPT_BYTES);
        let end = text.ceil_char_boundary(end);
        let before = &text[text.floor_char_boundary(start.saturating_sub(EXCERPT_BYTES))..start];
        let after = &text[end..text.floor_char_boundary(end + EXCERPT_BYTES)];
        let [before, marked, after] = [before, &text[start..end], after].map(without_controls);
        Excerpt {
            file: printable(file),
            line,
            column: text[..start].chars().count() + 1,
            mark: before.len()..before.len() + marked.len(),
            text: before + &marked + &after,
        }
    }
}

fn without_controls(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}

/// One line of bounded length that cannot command a terminal.
fn printable(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(EXCERPT_BYTES)];
    let mut line = String::with_capacity(kept.len());
    for c in kept.chars() {
        if c.is_control() {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    if kept.len() < text.len() {
        line.push('…');
    }
    line
}
