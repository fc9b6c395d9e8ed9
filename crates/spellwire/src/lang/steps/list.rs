//! Reads lists of steps, and what all steps have in common.

use super::keys::STEP_OR_TASK;
use super::{Declaration, On, Step, Steps, Verb, VerbFacts, Written};
use crate::formula::{Slots, Who};
use crate::lang::scope::{Allowed, Scope};
use crate::source::table::{Field, Table};

impl Scope<'_> {
    /// A list outside an ability, which has `let` names of its own.
    pub fn steps(&mut self, list: Option<Field>, allowed: Allowed) -> Steps {
        let Some(list) = list else {
            return Steps::default();
        };
        let mut lets = Slots::default();
        self.declare_lets(list.node, &mut lets);
        let mut allowed = allowed | Allowed::TARGETS | Allowed::LETS;
        if uses_amount(list) {
            allowed |= Allowed::AMOUNT;
        }
        let steps = self.list(Some(list), allowed);
        self.lets.clear();
        Steps::new(steps, lets)
    }

    pub fn list(&mut self, list: Option<Field>, allowed: Allowed) -> Vec<Step> {
        self.each(list, |scope, step| scope.step(step, allowed))
    }

    fn step(&mut self, step: Field, mut allowed: Allowed) -> Option<Step> {
        let (table, verb) = step.verb(&STEP_OR_TASK)?;
        let facts = Verb::keywords()
            .find(|it| it.shape.name == verb.key.text)?
            .facts;
        let takes = |key| table.shape.key(key).is_some();
        let on = if takes("on") {
            self.on(table, allowed)
        } else {
            On::Nobody
        };
        if on == On::Targets || facts.contains(VerbFacts::USES_TARGETS) {
            allowed |= Allowed::AIMED;
            self.slips.note_use_of_targets(verb.key.span);
        }
        let when = self.optional(table, "when", allowed);
        self.check_place(verb, facts, allowed)?;
        Some(Step {
            when,
            on,
            by_self: takes("by")
                && table.choice("by", &[("source", false), ("self", true)]) == Some(true),
            verb: Verb::read(&mut Written {
                scope: self,
                table,
                verb,
                allowed,
            })?,
        })
    }

    fn check_place(&self, verb: Field, facts: VerbFacts, allowed: Allowed) -> Option<()> {
        let (message, hint) = if facts.contains(VerbFacts::TASK)
            && !allowed.contains(Allowed::TASKS)
        {
            (
                "is a task, which only an ability can have",
                "time an effect with `duration`, `period` and `on_expire`, or `activate` an ability",
            )
        } else if facts.contains(VerbFacts::WAITS) && !allowed.contains(Allowed::WAITS) {
            (
                "may wait, which these steps cannot",
                "nothing waits in `on_end`, `on_cancel` or an `each`",
            )
        } else if facts.contains(VerbFacts::CHANGES_WORLD) && allowed.contains(Allowed::CUES_ONLY) {
            (
                "changes the world, which a \"local\" ability cannot do",
                "play only cues, or make it `runs = \"predicted\"`",
            )
        } else {
            return Some(());
        };
        self.loader.error(
            verb.key.span,
            format!("`{}` {message}", verb.key.text),
            hint,
        );
        None
    }

    fn on(&self, table: Table, allowed: Allowed) -> On {
        let choices = [
            ("self", On::Holder),
            ("source", self.on_source()),
            ("targets", On::Targets),
            ("other", On::Other),
        ];
        let on = table.choice("on", &choices).unwrap_or_default();
        if on == On::Other
            && let Some(word) = table.word("on")
        {
            self.loader.require(allowed, Allowed::OTHER, word);
        }
        on
    }

    fn on_source(&self) -> On {
        if self.source == Who::Holder {
            On::Holder
        } else {
            On::Source
        }
    }
}

/// Whether a list gives `amount` a value itself, or lends it to something that may.
fn uses_amount(list: Field) -> bool {
    let mut found = false;
    list.node.visit(&mut |step| {
        found |= step
            .entry("set")
            .is_some_and(|set| set.node.as_str() == Some("amount"))
            || step.entry("send").is_some() && step.entry("value").is_none()
            || step.entry("call").is_some();
    });
    found
}
