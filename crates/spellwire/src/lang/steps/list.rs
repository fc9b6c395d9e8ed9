//! Reads lists of steps, and what all steps have in common.

use super::flow::Flow;
use super::keys::STEP_OR_TASK;
use super::routine::{gives_amount, routine_of};
use super::{Declaration, On, Step, Steps, Verb, VerbFacts, Written};
use crate::formula::{Slots, Who};
use crate::lang::scope::{Allowed, Scope};
use crate::source::limits::MAX_REUSE_DEPTH;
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
        if self.gives_amount(list) {
            allowed |= Allowed::AMOUNT;
        }
        self.reuse.list_slots = Some(lets);
        let steps = self.list(Some(list), allowed);
        self.lets.clear();
        Steps::new(steps, self.reuse.list_slots.take().unwrap_or(lets))
    }

    /// Whether a list, or a routine that it runs, gives `amount` a value.
    fn gives_amount(&self, list: Field) -> bool {
        let (routines, mut found) = (&self.loader.names.routines, false);
        list.node.visit(&mut |step| {
            let routine = routine_of(step).and_then(|name| routines.position(name));
            found |=
                gives_amount(step) || routine.is_some_and(|at| routines.facts(at).gives_amount);
        });
        found
    }

    pub fn list(&mut self, list: Option<Field>, allowed: Allowed) -> Vec<Step> {
        let Some(field) = list.filter(|it| self.grow(it.node.items().len(), it.span())) else {
            return Vec::new();
        };
        if self.reuse.lists > MAX_REUSE_DEPTH {
            let message =
                format!("lists of steps are nested past the limit of {MAX_REUSE_DEPTH} deep");
            let hint = "move some of the steps into an ability of their own";
            self.loader.error(field.span(), message, hint);
            return Vec::new();
        }
        self.reuse.lists += 1;
        let written = self.each(list, |scope, step| scope.step(step, allowed));
        self.reuse.lists -= 1;
        let mut steps = Vec::with_capacity(written.len());
        for step in written {
            match (&step.verb, &step.when) {
                (Verb::Flow(flow), None) if let Flow::Do(routine) = &**flow => {
                    steps.extend_from_slice(&routine.steps);
                }
                _ => steps.push(step),
            }
        }
        steps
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
        }
        if on == On::Targets {
            self.slips.note_use_of_targets(verb.key.span);
        }
        let when = self.optional(table, "when", allowed);
        self.check_place(verb, facts, allowed)?;
        Some(Step {
            when,
            on,
            by: takes("by").then(|| self.by(table, allowed)).flatten(),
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
                "nothing waits in `on_end`, `on_cancel`, `on_commit` or an `each`",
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
            ("owner", On::Owner),
        ];
        let on = table.choice("on", &choices).unwrap_or_default();
        if on == On::Other
            && let Some(word) = table.word("on")
        {
            self.loader.require(allowed, Allowed::OTHER, word);
        }
        on
    }

    /// Absent for the source, which is the default.
    fn by(&self, table: Table, allowed: Allowed) -> Option<Who> {
        let choices = [
            ("source", None),
            ("self", Some(Who::Holder)),
            ("other", Some(Who::Other)),
            ("owner", Some(Who::Owner)),
        ];
        let by = table.choice("by", &choices)??;
        if by == Who::Other {
            self.loader
                .require(allowed, Allowed::OTHER, table.word("by")?)?;
        }
        Some(by)
    }

    fn on_source(&self) -> On {
        if self.source == Who::Holder {
            On::Holder
        } else {
            On::Source
        }
    }
}
