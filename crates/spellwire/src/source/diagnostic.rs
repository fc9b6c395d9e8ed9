//! Errors and warnings as the user sees them.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// Whether a [`Diagnostic`] stops a ruleset from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
}

/// One error or warning about a ruleset.
///
/// It displays as the Rust compiler's do: the user's line, a mark under the word, and a hint.
/// The alternate form (`{:#}`) adds terminal colours.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
    pub(crate) place: Excerpt,
    /// Other places that explain it, each with its label.
    pub(crate) related: Vec<(Excerpt, String)>,
}

/// A place in a file, with enough of its line to show it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Excerpt {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub text: String,
    pub mark: Range<usize>,
}

impl Diagnostic {
    /// Whether it is an error, and not a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The likely fix.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.place.file
    }

    /// The line, from 1, unless the problem is with the file as a whole.
    pub fn line(&self) -> Option<usize> {
        Some(self.place.line).filter(|&line| line > 0)
    }

    /// The column in characters, from 1, unless the problem is with the file as a whole.
    pub fn column(&self) -> Option<usize> {
        self.line().map(|_| self.place.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if self.place.line > 0 {
            group = group.element(self.place.snippet(AnnotationKind::Primary, None));
        }
        for (place, label) in &self.related {
            group = group.element(place.snippet(AnnotationKind::Context, Some(label)));
        }
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.message(hint));
        }
        let renderer = if f.alternate() {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        // The renderer counts columns from the start of the excerpt, which may not be the line's.
        let Excerpt {
            file,
            line,
            column,
            text,
            mark,
        } = &self.place;
        let in_excerpt = text[..mark.start].chars().count() + 1;
        let [counted, actual] =
            [in_excerpt, *column].map(|column| format!("{file}:{line}:{column}"));
        f.write_str(&renderer.render(&[group]).replacen(&counted, &actual, 1))
    }
}

impl Excerpt {
    fn snippet<'a>(
        &'a self,
        kind: AnnotationKind,
        label: Option<&'a str>,
    ) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        Snippet::source(&self.text)
            .path(&self.file)
            .line_start(self.line)
            .annotation(kind.span(self.mark.clone()).label(label))
    }
}

/// Why a ruleset did not load: every error that was found, and the warnings beside them.
///
/// It displays them all, in the order of the files. The alternate form (`{:#}`) adds terminal
/// colours. `Debug` gives the same text, so that `unwrap` and `?` in `main` are readable.
#[derive(Clone, PartialEq)]
pub struct LoadError {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) errors_not_shown: usize,
    pub(crate) searched: BTreeSet<PathBuf>,
}

impl LoadError {
    /// The errors. There is at least one.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|found| found.is_error())
    }

    /// As [`Rules::searched_folders`](crate::Rules::searched_folders): a new file in one of these
    /// may be what was missing.
    pub fn searched_folders(&self) -> impl Iterator<Item = &Path> {
        self.searched.iter().map(|it| &**it)
    }

    /// The warnings.
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|found| !found.is_error())
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for diagnostic in &self.diagnostics {
            diagnostic.fmt(f)?;
            f.write_str("\n\n")?;
        }
        match (self.errors().count(), self.errors_not_shown) {
            (1, 0) => write!(f, "found 1 error"),
            (shown, 0) => write!(f, "found {shown} errors"),
            (shown, more) => write!(
                f,
                "found {shown} errors, and at least {more} more that are not shown"
            ),
        }
    }
}

impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl std::error::Error for LoadError {}
