//! Collects faults while loading goes on, so that one pass finds them all.

mod lines;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashSet};

pub(super) use self::lines::Lines;

use super::diagnostic::{Diagnostic, LoadError, Severity};
use super::document::Span;
use super::limits::MAX_DIAGNOSTICS;

/// A fault on its way to becoming a [`Diagnostic`].
pub(super) struct Fault {
    at: Location,
    message: String,
    hint: Option<String>,
    related: Vec<(Span, String)>,
}

enum Location {
    Text(Span),
    File(String),
}

impl Fault {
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

/// The faults so far. It is shared by every part of the loader, hence the cells.
#[derive(Default)]
pub(super) struct Report {
    errors: RefCell<Vec<Fault>>,
    warnings: RefCell<Vec<Fault>>,
    errors_not_shown: Cell<usize>,
    seen: RefCell<HashSet<(Span, String)>>,
    muted: RefCell<BTreeSet<Span>>,
    lacks_definitions: Cell<bool>,
    pub suggestion_work: Cell<usize>,
}

impl Report {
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

    pub fn error(&self, fault: Fault) {
        if matches!(fault.at, Location::Text(span) if self.is_muted(span)) {
            return;
        }
        if self.is_full() {
            self.errors_not_shown.update(|count| count + 1);
        } else if self.is_new(&fault) {
            self.errors.borrow_mut().push(fault);
        }
    }

    /// Reports an error where a value was wanted.
    pub fn fail<T>(&self, fault: Fault) -> Option<T> {
        self.error(fault);
        None
    }

    pub fn warn(&self, fault: Fault) {
        if !self.is_full_of_warnings() && self.is_new(&fault) {
            self.warnings.borrow_mut().push(fault);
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

    /// Text that is compiled for several owners, like `[all_abilities]`, is reported once.
    fn is_new(&self, fault: &Fault) -> bool {
        match fault.at {
            Location::Text(span) => self.seen.borrow_mut().insert((span, fault.message.clone())),
            Location::File(_) => true,
        }
    }

    /// Takes the faults out: the warnings if that is all there is.
    pub fn finish(&self, lines: &Lines) -> Result<Vec<Diagnostic>, LoadError> {
        let failed = self.has_errors();
        let errors = self.errors.take().into_iter().map(|f| (Severity::Error, f));
        let warnings = self
            .warnings
            .take()
            .into_iter()
            .map(|f| (Severity::Warning, f));
        let mut faults: Vec<_> = errors.chain(warnings).collect();
        faults.sort_by_key(|(_, fault)| match fault.at {
            Location::Text(span) => Some(span),
            Location::File(_) => None,
        });
        let diagnostics = faults
            .into_iter()
            .map(|(severity, fault)| lines.locate(severity, fault))
            .collect();
        if failed {
            Err(LoadError {
                diagnostics,
                errors_not_shown: self.errors_not_shown.get(),
            })
        } else {
            Ok(diagnostics)
        }
    }
}
