//! The steps that only abilities have.

use std::mem;

use super::side;
use crate::formula::{Expr, Formula};
use crate::lang::loader::TagUse;
use crate::lang::scope::{Allowed, Scope};
use crate::rules::{Awaited, Halves, OnTimeout, Side, TargetStep, Verb, Wait};
use crate::source::table::{Field, Table};

const TARGET_TIMEOUT_SECONDS: f64 = 10.0;

impl Scope<'_> {
    pub(super) fn task(&mut self, table: Table, verb: Field, allowed: Allowed) -> Option<Verb> {
        self.check_place(verb, allowed)?;
        Some(match verb.key.text {
            "commit" => Verb::Commit(halves(verb)?),
            "repeat" => Verb::Repeat {
                count: (verb.node.as_str() != Some("forever")).then(|| self.formula(verb, allowed)),
                steps: self.list(table.get("steps"), allowed | Allowed::INDEX),
            },
            "race" | "all" => self.fork(verb, allowed)?,
            "wait" => plain_wait(Awaited::Time(self.formula(verb, allowed))),
            "cast" => plain_wait(Awaited::Cast(self.formula(verb, allowed))),
            _ => self.wait_with_timeout(table, verb, allowed)?,
        })
    }

    fn fork(&mut self, verb: Field, allowed: Allowed) -> Option<Verb> {
        let branches = self.each(Some(verb), |scope, branch| {
            Some(scope.list(Some(branch), allowed))
        });
        if branches.is_empty() {
            return verb.expected("at least one branch, as in `[[{ wait = \"1s\" }]]`");
        }
        let race = verb.key.text == "race";
        Some(Verb::Fork { race, branches })
    }

    fn check_place(&self, verb: Field, allowed: Allowed) -> Option<()> {
        let name = verb.key.text;
        let (message, hint) = if !allowed.contains(Allowed::TASKS) {
            (
                "is a task, which only an ability can have",
                "time an effect with `duration`, `period` and `on_expire`, or `activate` an ability",
            )
        } else if !allowed.contains(Allowed::WAITS) && !matches!(name, "commit" | "repeat") {
            (
                "may wait, which these steps cannot",
                "nothing waits in `on_end`, `on_cancel` or an `each`",
            )
        } else {
            return Some(());
        };
        self.loader
            .error(verb.key.span, format!("`{name}` {message}"), hint);
        None
    }

    fn wait_with_timeout(&mut self, table: Table, verb: Field, allowed: Allowed) -> Option<Verb> {
        let outcomes = [
            ("cancel", OnTimeout::Cancel),
            ("stop", OnTimeout::Stop),
            ("continue", OnTimeout::Continue),
        ];
        let on_timeout = table.choice("on_timeout", &outcomes).unwrap_or_default();
        let mut timeout = self.optional(table, "timeout", allowed);
        let awaited = match verb.key.text {
            "target" => {
                let default =
                    || Formula::new(Expr::Number(TARGET_TIMEOUT_SECONDS), "10s", "timeout");
                timeout.get_or_insert_with(default);
                Awaited::Target(self.target(table, allowed)?)
            }
            "wait_event" => Awaited::Event(self.loader.tag(verb.word()?, TagUse::Awaited)?),
            "wait_until" => {
                let of_ability = mem::take(&mut self.captures);
                let condition = self.formula(verb, allowed.live() | Allowed::SNAPSHOTS);
                Awaited::Until(condition, mem::replace(&mut self.captures, of_ability))
            }
            _ => self.input(table, allowed)?,
        };
        if let (None, Some(field)) = (&timeout, table.get("on_timeout")) {
            self.loader.warn(
                field.key.span,
                "`on_timeout` does nothing without a `timeout`",
                "add one",
            );
        }
        Some(Verb::Wait(Box::new(Wait {
            awaited,
            timeout,
            on_timeout,
        })))
    }

    fn target(&mut self, table: Table, allowed: Allowed) -> Option<TargetStep> {
        let checks = &self.loader.extensions.target_checks;
        Some(TargetStep {
            limit: self.optional(table, "limit", allowed),
            keeps_other_pick: false,
            range: self.optional(table, "range", allowed),
            team: side(table).unwrap_or(Side::Any),
            filter: self.optional(table, "where", allowed),
            check: table
                .word("check")
                .and_then(|name| self.registered(name, "registered target check", checks)),
            point: table.choice("target", &[("actor", false), ("point", true)])?,
        })
    }

    fn input(&mut self, table: Table, allowed: Allowed) -> Option<Awaited> {
        let buffer = self.optional(table, "buffer", allowed);
        if table.choice("wait_input", &[("press", true), ("release", false)])? {
            return Some(Awaited::Press { buffer });
        }
        if let Some(field) = table.get("buffer") {
            self.loader.warn(
                field.key.span,
                "`buffer` does nothing for a release",
                "an early release always counts",
            );
        }
        Some(Awaited::Release)
    }
}

fn plain_wait(awaited: Awaited) -> Verb {
    Verb::Wait(Box::new(Wait {
        awaited,
        timeout: None,
        on_timeout: OnTimeout::default(),
    }))
}

fn halves(verb: Field) -> Option<Halves> {
    match verb.node.as_str() {
        None if verb.is_true() => Some(Halves {
            cost: true,
            cooldown: true,
        }),
        None => verb.expected("`true`, \"cost\" or \"cooldown\""),
        Some(_) => {
            let cost = verb.position_in(&["cost", "cooldown"])? == 0;
            Some(Halves {
                cost,
                cooldown: !cost,
            })
        }
    }
}
