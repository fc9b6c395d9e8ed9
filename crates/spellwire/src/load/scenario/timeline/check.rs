//! Reads a timeline's checks.

use super::entry::EntryScope;
use super::{Check, Expected, Measure, Subject};
use crate::formula::{Expr, Who};
use crate::lang::loader::TagUse;
use crate::lang::scope::Allowed;
use crate::load::shape::scenario::{EVENTS, REASONS};
use crate::source::span::Word;
use crate::source::table::Field;
use crate::{Query, Reading, Refusal, Rejection};

const DEFAULT_TOLERANCE: f64 = 1e-6;

impl EntryScope<'_, '_> {
    pub(super) fn check(&mut self) -> Option<Check> {
        Some(Check {
            is: self.expected(),
            view: self.table.word("view").and_then(|name| self.player(name)),
            net: self.table.bool("net"),
            measure: if self.verb.key.text == "count" {
                self.count()?
            } else {
                self.value()
            },
        })
    }

    fn expected(&mut self) -> Expected {
        let within = self.table.get("within").and_then(|field| {
            let within = Some(self.scope.constant(field)?).filter(|&within| within >= 0.0);
            within.or_else(|| field.expected("a tolerance of 0 or more"))
        });
        match self.scope.optional(self.table, "is", Allowed::CHECK) {
            Some(is) if &*is.text == "false" => Expected::Truth(false),
            Some(is) if &*is.text != "true" => Expected::Value {
                value: Query(is),
                within: within.unwrap_or(DEFAULT_TOLERANCE),
            },
            _ => Expected::Truth(true),
        }
    }

    fn value(&mut self) -> Measure {
        let formula = self.scope.formula(self.verb, Allowed::CHECK);
        let mut reads = Vec::new();
        formula.expr.visit(&mut |expr| {
            if let Expr::Read(Who::Named(actor), Reading::Current(id) | Reading::Base(id)) = *expr {
                reads.push((actor as usize, id));
            }
        });
        reads.sort_unstable();
        reads.dedup();
        Measure::Value {
            formula: Query(formula),
            reads,
        }
    }

    fn count(&self) -> Option<Measure> {
        let on = self.table.word("on").and_then(|name| self.actor(name));
        let event = EVENTS[self.verb.position_in(EVENTS)?];
        Some(Measure::Count {
            event,
            name: self
                .table
                .word("name")
                .and_then(|name| self.subject(event, name)),
            on,
            reason: self
                .table
                .get("reason")
                .and_then(|field| self.reason(event, field)),
        })
    }

    fn subject(&self, event: &str, name: Word) -> Option<Subject> {
        let loader = self.loader;
        match event {
            "applied" | "refused" | "executed" | "expired" | "removed" => {
                loader.effect(name).map(Subject::Effect)
            }
            "cue" | "cue_added" | "cue_removed" => {
                loader.tag(name, TagUse::Other).map(Subject::Cue)
            }
            "phase" => loader.phase(name).map(Subject::Phase),
            "error" => {
                loader.error(
                    name.span,
                    "`error` events have no name",
                    "count them all, or those `on` one actor",
                );
                None
            }
            _ => loader.ability(name).map(Subject::Ability),
        }
    }

    fn reason(&self, event: &str, field: Field) -> Option<&'static str> {
        let reason = REASONS[field.position_in(REASONS)?];
        let possible = match event {
            "refused" => Refusal::ALL.iter().any(|known| known.name() == reason),
            "rejected" => Rejection::ALL.iter().any(|known| known.name() == reason),
            _ => false,
        };
        if !possible {
            let message = format!("no `{event}` event has the reason `{reason}`");
            self.loader.error(
                field.span(),
                message,
                "effects are `refused` and abilities are `rejected`, each for reasons of their own",
            );
        }
        Some(reason)
    }
}
