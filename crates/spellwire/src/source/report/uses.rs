//! How loading came to a piece of text that is written once and used in many places.

use std::collections::BTreeSet;

use super::{Diagnostics, Location, Problem};
use crate::source::span::{Heir, Span, Word};

/// Of a longer chain of uses, this many of the innermost are shown, and the outermost.
const USES_SHOWN: usize = 3;
/// How many links of a cycle are named.
const LINKS_NAMED: usize = 24;

#[derive(Default)]
pub(super) struct Uses {
    /// The routines and named formulas that are being expanded, outermost first.
    open: Vec<(Span, String)>,
    /// Each definition that extends another, at its `extends`.
    heirs: Vec<(Span, String)>,
    /// By name and kind.
    abstracts: BTreeSet<(String, &'static str)>,
}

impl Diagnostics {
    /// Runs `expand`, and shows this use of a name with each problem that it finds.
    pub fn through<T>(&self, name: Word, expand: impl FnOnce() -> T) -> T {
        let used = (name.span, name.text.to_owned());
        self.uses.borrow_mut().open.push(used);
        let expanded = expand();
        self.uses.borrow_mut().open.pop();
        expanded
    }

    /// A mark for what `name` inherits through the `extends` at this place.
    pub fn heir(&self, name: &str, extends: Span) -> Heir {
        let heirs = &mut self.uses.borrow_mut().heirs;
        heirs.push((extends, name.to_owned()));
        Heir(heirs.len() as u32)
    }

    pub fn note_abstract(&self, kind: &'static str, name: &str) {
        self.uses
            .borrow_mut()
            .abstracts
            .insert((name.to_owned(), kind));
    }

    /// Whether `name` is abstract, and of a kind that `wanted` speaks of.
    pub fn is_abstract(&self, wanted: &str, name: &str) -> bool {
        let abstracts = &self.uses.borrow().abstracts;
        let from_name = abstracts.range((name.to_owned(), "")..);
        from_name
            .take_while(|(known, _)| known == name)
            .any(|(_, kind)| wanted.contains(kind))
    }

    pub(super) fn with_uses(&self, mut problem: Problem) -> Problem {
        let (Location::Text(place), uses) = (&problem.at, self.uses.borrow()) else {
            return problem;
        };
        let outermost = uses.open.first().map_or(*place, |(span, _)| *span);
        for (depth, (span, name)) in uses.open.iter().enumerate().rev() {
            if depth == 0 || uses.open.len() - depth <= USES_SHOWN {
                problem
                    .related
                    .push((*span, format!("`{name}` is used here")));
            }
        }
        if let Some(heir) = (outermost.heir().0 as usize).checked_sub(1)
            && let Some((extends, name)) = uses.heirs.get(heir)
        {
            problem
                .related
                .push((*extends, format!("`{name}` inherits it here")));
        }
        problem
    }
}

/// "A → B → A".
pub(crate) fn circle(names: &[&str]) -> String {
    let (named, rest) = names.split_at(names.len().min(LINKS_NAMED));
    let more = match rest.len() {
        0 => String::new(),
        count => format!(" → {count} more"),
    };
    format!("{}{more} → {}", named.join(" → "), names[0])
}
