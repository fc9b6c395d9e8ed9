//! Reads a timeline's checks.

use super::entry::EntryScope;
use super::{Check, Expected, Measure};
use crate::event::blank_event;
use crate::formula::{Expr, Who};
use crate::lang::loader::TagUse;
use crate::lang::scope::Allowed;
use crate::load::shape::scenario::{EVENTS, REASONS};
use crate::source::span::Word;
use crate::source::table::Field;
use crate::{EventSubject, EventType, Query, Reading};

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
        let mut counted = EventType::ALL.iter().filter(|it| it.is_counted());
        let event = *counted.nth(self.verb.position_in(EVENTS)?)?;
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

    fn subject(&self, event: EventType, name: Word) -> Option<EventSubject> {
        let loader = self.loader;
        match blank_event(event).subject() {
            Some(EventSubject::Effect(_)) => loader.effect(name).map(EventSubject::Effect),
            Some(EventSubject::Ability(_)) => loader.ability(name).map(EventSubject::Ability),
            Some(EventSubject::Tag(_)) => loader.tag(name, TagUse::Other).map(EventSubject::Tag),
            Some(EventSubject::Attribute(_)) => loader.attribute(name).map(EventSubject::Attribute),
            Some(EventSubject::Archetype(_)) => loader.archetype(name).map(EventSubject::Archetype),
            Some(EventSubject::Phase(_)) => loader.phase(name).map(EventSubject::Phase),
            None => {
                loader.error(
                    name.span,
                    format!("`{}` events have no name", event.name()),
                    "count them all, or those `on` one actor",
                );
                None
            }
        }
    }

    fn reason(&self, event: EventType, field: Field) -> Option<&'static str> {
        let reason = REASONS[field.position_in(REASONS)?];
        let possible = (0..)
            .map_while(|at| event.reason_at(at))
            .any(|known| known == reason);
        if !possible {
            let message = format!("no `{}` event has the reason `{reason}`", event.name());
            self.loader.error(
                field.span(),
                message,
                "effects are `refused` and abilities are `rejected` or `cancelled`, each for reasons of their own",
            );
        }
        Some(reason)
    }
}
