//! Telling an edit of the rules from a passing state of their files.

use std::fmt;

use toml::de::{DeTable, DeValue};

use crate::save::{Misfit, MisfitKind};
use crate::{Rules, Sources, World};

/// Why changed rules should not go into a running match unasked: see [`World::loss_under`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// The match holds things that the new rules would drop.
    State(Vec<Misfit>),
    /// The file of this name has lost its end, or is gone. Rules that stop early can do harm
    /// without dropping anything: a `max` of 1 that was to be 100 takes 99 health for good.
    CutShort(String),
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State(misfits) => {
                write!(f, "under them")?;
                let mut separators = std::iter::once(" ").chain(std::iter::repeat("; "));
                for (misfit, separator) in misfits.iter().take(3).zip(&mut separators) {
                    write!(f, "{separator}{misfit}")?;
                }
                match misfits.len().saturating_sub(3) {
                    0 => Ok(()),
                    more => write!(f, "; and {more} more"),
                }
            }
            Self::CutShort(file) => write!(f, "{file:?} has lost its end, or is gone"),
        }
    }
}

impl World {
    /// What this world could lose for good by a [reload](Self::reload) with `rules`.
    ///
    /// A file that an editor has emptied, or that a checkout has not reached yet, looks just like
    /// one that was meant so, however long it stays. So whatever reloads on a change of files
    /// should ask this first, and hold back such rules until someone confirms them.
    ///
    /// A running ability that would be cancelled is no loss, since it can be used again.
    pub fn loss_under(&self, rules: &Rules) -> Option<Loss> {
        if rules.hash() == self.rules().hash() {
            return None;
        }
        // Rules that cannot be reloaded at all lose nothing, and the reload says why.
        let mut misfits = self.misfits_under(rules).ok()?;
        misfits.retain(|it| ![MisfitKind::Activation, MisfitKind::Events].contains(&it.kind()));
        if !misfits.is_empty() {
            return Some(Loss::State(misfits));
        }
        let file = cut_short(self.rules().sources(), rules.sources())?;
        Some(Loss::CutShort(file.to_owned()))
    }
}

fn cut_short<'a>(old: &'a Sources, new: &Sources) -> Option<&'a str> {
    let parse = |text| {
        DeTable::parse(text)
            .ok()
            .map(|it| DeValue::Table(it.into_inner()))
    };
    let documents: Vec<_> = new.files().filter_map(|(_, text)| parse(text)).collect();
    let lost_its_end = |&(name, text): &(&str, &'a str)| {
        let now = new.files().find(|file| file.0 == name).map(|file| file.1);
        if now == Some(text) {
            return false;
        }
        let stops_mid_line = now.is_some_and(|now| {
            let rest = text.strip_prefix(now).unwrap_or_default();
            !now.is_empty()
                && !now.ends_with('\n')
                && rest.starts_with(|c: char| !c.is_whitespace())
        });
        // A definition may have moved to another file.
        let is_said = |path: &[Key]| documents.iter().any(|document| has(document, path));
        let last = DeTable::parse(text)
            .ok()
            .and_then(|it| last_statement(it.get_ref(), text));
        stops_mid_line || last.is_some_and(|(_, path)| !is_said(&path))
    };
    let stops_early = |&(name, bytes): &(&str, &[u8])| {
        let now = new.imports().find(|import| import.0 == name);
        let rest = now.and_then(|(_, now)| bytes.strip_prefix(now));
        rest.is_some_and(|rest| !rest.trim_ascii().is_empty())
    };
    let file = old.files().find(lost_its_end).map(|file| file.0);
    file.or_else(|| old.imports().find(stops_early).map(|import| import.0))
}

enum Key {
    Name(String),
    Index(usize),
}

/// Where the last header or `key = value` of a table starts, and its path from that table.
fn last_statement(table: &DeTable, text: &str) -> Option<(usize, Vec<Key>)> {
    let statements = table.iter().map(|(key, value)| {
        let start = key.span().start;
        let is_inline = text[key.span().end..].trim_start().starts_with('=');
        let mut path = vec![Key::Name(key.get_ref().to_string())];
        let inner = match value.get_ref() {
            _ if is_inline => None,
            DeValue::Array(tables) => tables.last().and_then(|last| {
                path.push(Key::Index(tables.len() - 1));
                last.get_ref().as_table()
            }),
            other => other.as_table(),
        };
        let (start, rest) = inner
            .and_then(|inner| last_statement(inner, text))
            .unwrap_or((start, Vec::new()));
        path.extend(rest);
        (start, path)
    });
    statements.max_by_key(|&(start, _)| start)
}

fn has(document: &DeValue, path: &[Key]) -> bool {
    let found = path.iter().try_fold(document, |value, key| {
        let child = match key {
            Key::Name(name) => value.get(name.as_str()),
            Key::Index(index) => value.get(*index),
        };
        child.map(|it| it.get_ref())
    });
    found.is_some()
}
