//! Guesses which name was meant.

use super::limits::{MAX_NAME_BYTES, MAX_SUGGESTION_WORK};
use super::report::{Diagnostics, Problem};
use super::span::Span;

/// Up to this many known names are listed when none is near.
const LISTED: usize = 30;
/// Only this many of the names that look most alike are compared letter by letter.
const COMPARED: usize = 200;

/// The known name that is fewest slips away from `word`, if it is near enough to be meant.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_NAME_BYTES {
        return None;
    }
    let mut known: Vec<_> = known.into_iter().collect();
    if known.len() > COMPARED {
        known.sort_by_cached_key(|name| differing_middle(word, name));
        known.truncate(COMPARED);
    }
    let word = word.to_lowercase();
    let allowed = (word.chars().count() / 3).max(1);
    known
        .into_iter()
        .filter_map(|name| {
            let lower = name.to_lowercase();
            let slips = strsim::osa_distance(&word, &lower);
            let is_part = word.len().min(lower.len()) >= 4
                && (lower.contains(&word) || word.contains(&lower));
            (slips <= allowed || is_part).then_some((slips, name))
        })
        .min()
        .map(|(_, name)| name)
}

/// How much is left of the longer name without the start and the end that the two share.
fn differing_middle(a: &str, b: &str) -> usize {
    let same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
    let start = a.bytes().zip(b.bytes()).take_while(same).count();
    let end = a
        .bytes()
        .rev()
        .zip(b.bytes().rev())
        .take_while(same)
        .count();
    a.len().max(b.len()) - (start + end).min(a.len().min(b.len()))
}

/// "`a`, `b` or `c`".
pub(crate) fn alternatives(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => format!("`{only}`"),
        [first @ .., last] => format!("`{}` or `{last}`", first.join("`, `")),
    }
}

impl Diagnostics {
    /// As [`nearest`], for names of the user's, which may be many and long.
    pub fn suggest<'a>(&self, word: &str, known: &[&'a str]) -> Option<&'a str> {
        if !self.can_suggest() {
            return None;
        }
        let letters = known.len() + 64 * known.len().min(COMPARED);
        let work = letters * (32 + word.len().min(MAX_NAME_BYTES));
        self.suggestion_work.update(|done| done + work);
        nearest(word, known.iter().copied())
    }

    pub fn can_suggest(&self) -> bool {
        self.suggestion_work.get() < MAX_SUGGESTION_WORK
    }

    /// Reports that `word` is no known `kind`, and what may have been meant.
    pub fn unknown<'a, T>(
        &self,
        span: Span,
        kind: &str,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<T> {
        if self.is_abstract(kind, word) {
            let problem = Problem::new(
                span,
                format!("`{word}` is abstract, so it is not in the game"),
            );
            return self
                .fail(problem.hint("name a definition that extends it, or remove its `abstract`"));
        }
        let problem = Problem::new(span, format!("unknown {kind} `{word}`"));
        if self.is_full() || !self.can_suggest() {
            return self.fail(problem);
        }
        let known: Vec<_> = known.into_iter().collect();
        self.fail(problem.hint(match self.suggest(word, &known) {
            Some(name) => format!("did you mean `{name}`?"),
            None if self.lacks_definitions() => return None,
            None if known.is_empty() => format!("no {kind} is defined"),
            None if known.len() <= LISTED => format!("expected {}", alternatives(&known)),
            None => format!("no {kind} has a name like it"),
        }))
    }
}
