//! Collects problems while loading goes on, so that one pass finds them all.

mod lines;
mod uses;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashSet};

pub(crate) use self::lines::Lines;
use self::uses::Uses;
pub(crate) use self::uses::circle;

use super::diagnostic::{Diagnostic, LoadError, Severity};
use super::limits::MAX_DIAGNOSTICS;
use super::span::{Span, Word};

/// A problem on its way to becoming a [`Diagnostic`].
pub(crate) struct Problem {
    at: Location,
    message: String,
    hint: Option<String>,
    related: Vec<(Span, String)>,
}

enum Location {
    Text(Span),
    File(String),
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self::at(Location::Text(span), message.into())
    }

    pub fn in_file(file: &str, message: impl Into<String>) -> Self {
        Self::at(Location::File(file.to_owned()), message.into())
    }

    fn at(at: Location, message: String) -> Self {
        Self {
            at,
            message,
            hint: None,
            related: Vec::new(),
        }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }
}

/// The problems so far. It is shared by every part of the loader, hence the cells.
#[derive(Default)]
pub(crate) struct Diagnostics {
    errors: RefCell<Vec<Problem>>,
    warnings: RefCell<Vec<Problem>>,
    errors_not_shown: Cell<usize>,
    seen: RefCell<HashSet<(Span, String)>>,
    muted: RefCell<BTreeSet<Span>>,
    lacks_definitions: Cell<bool>,
    uses: RefCell<Uses>,
    pub suggestion_work: Cell<usize>,
}

impl Diagnostics {
    /// Drops further errors on a line whose TOML is broken: they would only be its echoes.
    pub fn mute(&self, line: Span) {
        self.muted.borrow_mut().insert(line);
    }

    pub fn is_muted(&self, span: Span) -> bool {
        let start = span.range().start;
        let last_that_starts_here = Span::new(span.file(), start..u32::MAX as usize);
        let muted = self.muted.borrow();
        let line = muted.range(..=last_that_starts_here).next_back();
        line.is_some_and(|line| line.file() == span.file() && start <= line.range().end)
    }

    /// Says that an error may have hidden some definitions, so an unknown name proves little.
    pub fn note_missing_definitions(&self) {
        self.lacks_definitions.set(true);
    }

    pub fn lacks_definitions(&self) -> bool {
        self.lacks_definitions.get()
    }

    pub fn error(&self, problem: Problem) {
        if matches!(problem.at, Location::Text(span) if self.is_muted(span)) {
            return;
        }
        if self.is_full() {
            self.errors_not_shown.update(|count| count + 1);
        } else if self.is_new(&problem) {
            self.errors.borrow_mut().push(self.with_uses(problem));
        }
    }

    /// Reports an error where a value was wanted.
    pub fn fail<T>(&self, problem: Problem) -> Option<T> {
        self.error(problem);
        None
    }

    pub fn warn(&self, problem: Problem) {
        if !self.is_full_of_warnings() && self.is_new(&problem) {
            self.warnings.borrow_mut().push(self.with_uses(problem));
        }
    }

    pub fn has_errors(&self) -> bool {
        self.error_count() > 0
    }

    pub fn error_count(&self) -> usize {
        self.errors.borrow().len() + self.errors_not_shown.get()
    }

    /// Whether further errors are only counted, so that a costly hint would be wasted.
    pub fn is_full(&self) -> bool {
        self.errors.borrow().len() >= MAX_DIAGNOSTICS
    }

    pub fn is_full_of_warnings(&self) -> bool {
        self.warnings.borrow().len() >= MAX_DIAGNOSTICS
    }

    /// Text that is compiled for several owners, like a routine, is reported once.
    fn is_new(&self, problem: &Problem) -> bool {
        match problem.at {
            Location::Text(span) => self
                .seen
                .borrow_mut()
                .insert((span.as_written(), problem.message.clone())),
            Location::File(_) => true,
        }
    }

    /// Takes the problems out: the warnings if that is all there is.
    pub fn finish(&self, lines: &Lines) -> Result<Vec<Diagnostic>, LoadError> {
        let failed = self.has_errors();
        let errors = self.errors.take().into_iter().map(|f| (Severity::Error, f));
        let warnings = self
            .warnings
            .take()
            .into_iter()
            .map(|f| (Severity::Warning, f));
        let mut problems: Vec<_> = errors.chain(warnings).collect();
        problems.sort_by_key(|(_, problem)| match problem.at {
            Location::Text(span) => Some(span),
            Location::File(_) => None,
        });
        let diagnostics = problems
            .into_iter()
            .map(|(severity, problem)| lines.locate(severity, problem))
            .collect();
        if failed {
            Err(LoadError {
                diagnostics,
                errors_not_shown: self.errors_not_shown.get(),
                searched: BTreeSet::new(),
            })
        } else {
            Ok(diagnostics)
        }
    }
}

pub(crate) fn defined_twice(title: &str, name: Word, first: Span) -> Problem {
    Problem::new(
        name.span,
        format!("`{}` is defined twice in `[{title}]`", name.text),
    )
    .related(first, "first defined here")
    .hint("remove or rename one of them")
}

pub(crate) fn too_many(span: Span, things: &str, limit: usize) -> Problem {
    Problem::new(
        span,
        format!("there are more {things} than the limit of {limit}"),
    )
    .hint("remove some, or merge those that differ only in a number")
}
