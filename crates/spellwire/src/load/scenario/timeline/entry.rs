//! Reads a timeline, and what all its entries share.

use std::collections::BTreeMap;

use super::{Entry, What};
use crate::Time;
use crate::lang::loader::Loader;
use crate::lang::scope::Scope;
use crate::load::scenario::Actor;
use crate::load::scenario::read::{positions, span_of_time};
use crate::load::shape::scenario::ENTRY;
use crate::source::limits::MAX_SCENARIO_ENTRIES;
use crate::source::report::{Problem, too_many};
use crate::source::span::Word;
use crate::source::table::{Field, Table};

/// One entry that is being read.
pub(super) struct EntryScope<'s, 'a> {
    pub scope: &'s mut Scope<'a>,
    pub loader: &'a Loader<'a>,
    pub table: Table<'s>,
    pub verb: Field<'s>,
    actors: &'s [Actor],
    names: &'s BTreeMap<&'s str, u32>,
}

pub(in crate::load::scenario) fn read(
    loader: &Loader,
    list: Option<Field>,
    actors: &[Actor],
) -> Vec<Entry> {
    let names = positions(actors);
    let entries = Scope::new(loader, "scenario")
        .with_actors(&names)
        .each(list, |scope, item| {
            let (table, verb) = item.verb(&ENTRY)?;
            EntryScope {
                loader: scope.loader,
                scope,
                table,
                verb,
                actors,
                names: &names,
            }
            .entry()
        });
    check_order(loader, &entries);
    check_length(loader, &entries);
    entries
}

fn check_order(loader: &Loader, entries: &[Entry]) {
    let mut first_checks = BTreeMap::new();
    for entry in entries {
        if let What::Check(_) = entry.what {
            first_checks.entry(entry.at).or_insert(entry.span);
        } else if let Some(check) = first_checks.get(&entry.at) {
            let problem = Problem::new(
                entry.span,
                format!(
                    "this action is written after a check that is also at {}",
                    entry.at
                ),
            );
            let hint =
                "a check sees the end of its tick; move the action above it, or to a later time";
            loader
                .report
                .error(problem.related(*check, "the check").hint(hint));
        }
    }
}

fn check_length(loader: &Loader, entries: &[Entry]) {
    let mut total = 0;
    for entry in entries {
        total += entry.times;
        if total > MAX_SCENARIO_ENTRIES {
            loader.report.error(too_many(
                entry.span,
                "actions and checks",
                MAX_SCENARIO_ENTRIES as usize,
            ));
            break;
        }
    }
}

impl EntryScope<'_, '_> {
    fn entry(&mut self) -> Option<Entry> {
        let what = match self.verb.key.text {
            "expect" | "count" => self.check().map(What::Check),
            _ => self.action(),
        };
        let at = self.time("at", Time::ZERO)?;
        let (every, times) = self.repetition(at)?;
        Some(Entry {
            at,
            every,
            times,
            what: what?,
            span: self.table.field.span(),
        })
    }

    fn repetition(&mut self, at: Time) -> Option<(Time, u64)> {
        match (self.table.get("every"), self.table.get("until")) {
            (None, None) => Some((Time::ZERO, 1)),
            (Some(_), Some(_)) => {
                let every = self.time("every", Time::from_micros(1));
                let until = self.time("until", at)?;
                Some((every?, 1 + (until - at).micros() / every?.micros()))
            }
            (Some(lone), None) | (None, Some(lone)) => {
                self.loader.error(
                    lone.key.span,
                    "`every` and `until` go together",
                    "add the other one",
                );
                None
            }
        }
    }

    pub fn time(&mut self, key: &str, least: Time) -> Option<Time> {
        span_of_time(self.scope, self.table.get(key)?, least)
    }

    pub fn actor(&self, name: Word) -> Option<usize> {
        let position = self.names.get(name.text).map(|&position| position as usize);
        position.or_else(|| {
            self.loader
                .report
                .unknown(name.span, "actor", name.text, self.names.keys().copied())
        })
    }

    pub fn player(&self, name: Word) -> Option<usize> {
        let actor = self.actor(name)?;
        if !self.actors[actor].player {
            let message = format!("`{}` is not a player, so it has no client", name.text);
            self.loader
                .error(name.span, message, "give the actor `player = true`");
        }
        Some(actor)
    }

    /// `on` and `by`, of which each defaults to the other.
    pub fn parties(&self) -> Option<(usize, usize)> {
        let (on, by) = (self.table.get("on"), self.table.get("by"));
        if on.or(by).is_none() && !self.table.has_unknown_keys() {
            self.loader.error(
                self.table.field.span(),
                "this entry names no actor",
                "add `on` or `by`",
            );
        }
        let [on, by] = [on.or(by), by.or(on)].map(|field| self.actor(field?.word()?));
        on.zip(by)
    }
}
