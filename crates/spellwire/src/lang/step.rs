//! Compiles lists of steps.

mod assign;
mod change;
pub(crate) mod shape;
mod task;

use self::shape::{STEP_OR_TASK, TASKS};
use super::loader::TagUse;
use super::scope::{Allowed, Scope};
use crate::formula::{Slots, Who};
use crate::rules::{Area, Around, On, Side, Step, Steps, Verb};
use crate::source::span::Word;
use crate::source::table::{Field, Table};

/// The verbs that a `"local"` ability cannot have.
const CHANGES: [&str; 10] = [
    "modify",
    "apply",
    "remove",
    "dispel",
    "send",
    "activate",
    "interrupt",
    "modify_cooldown",
    "emit",
    "call",
];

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
        let takes = |key| table.shape.key(key).is_some();
        let on = if takes("on") {
            self.on(table, allowed)
        } else {
            On::Holder
        };
        if on == On::Targets || verb.key.text == "emit" {
            allowed |= Allowed::AIMED;
        }
        self.note_targets(table, verb, on);
        if allowed.contains(Allowed::CUES_ONLY) && CHANGES.contains(&verb.key.text) {
            let message = format!(
                "`{}` changes the world, which a \"local\" ability cannot do",
                verb.key.text
            );
            self.loader.error(
                verb.key.span,
                message,
                "play only cues, or make it `runs = \"predicted\"`",
            );
        }
        Some(Step {
            when: self.optional(table, "when", allowed),
            on,
            by_self: takes("by")
                && table.choice("by", &[("source", false), ("self", true)]) == Some(true),
            verb: match TASKS.iter().any(|task| task.name == verb.key.text) {
                true => self.task(table, verb, allowed)?,
                false => self.verb(table, verb, allowed)?,
            },
        })
    }

    fn note_targets(&self, table: Table, verb: Field, on: On) {
        let (slips, span) = (&self.slips, verb.key.span);
        match verb.key.text {
            "target" => slips.note_target_step(),
            "area" => {
                if table
                    .get("around")
                    .is_some_and(|it| it.node.as_str() != Some("self"))
                {
                    slips.note_use_of_targets(span);
                }
                slips.note_targets_replaced();
            }
            "each" | "emit" => slips.note_use_of_targets(span),
            _ if on == On::Targets => slips.note_use_of_targets(span),
            _ => {}
        }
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

    fn verb(&mut self, table: Table, verb: Field, allowed: Allowed) -> Option<Verb> {
        let loader = self.loader;
        Some(match verb.key.text {
            "let" => self.name_value(table, verb, allowed)?,
            "set" => self.set(verb.word()?, table.get("value")?, allowed)?,
            "modify" => self.modify(table, verb, allowed)?,
            "apply" => self.apply(table, verb, allowed)?,
            "emit" => self.emit(table, verb, allowed)?,
            "remove" => self.remove(table, verb, allowed)?,
            "modify_cooldown" => self.modify_cooldown(table, verb, allowed)?,
            "dispel" => Verb::Dispel {
                limit: self.count(table, "limit", allowed),
                tag: loader.tag(verb.word()?, TagUse::MatchesEffects)?,
            },
            "send" => Verb::Send {
                value: self.optional(table, "value", allowed),
                event: loader.tag(verb.word()?, TagUse::Sent)?,
            },
            "cue" => Verb::Cue {
                value: self.optional(table, "value", allowed),
                cue: loader.tag(verb.word()?, TagUse::Other)?,
            },
            "activate" => Verb::Activate(loader.ability(verb.word()?)?),
            "interrupt" => Verb::Interrupt(loader.tag(verb.word()?, TagUse::MatchesAbilities)?),
            "area" => self.area(table, verb, allowed),
            "each" => self.each_target(table, allowed),
            "call" => self.call(verb)?,
            "stop" if verb.is_true() => Verb::Stop,
            _ => verb.expected("`true`, with `when` for a condition")?,
        })
    }

    fn area(&mut self, table: Table, verb: Field, allowed: Allowed) -> Verb {
        let centres = [
            ("self", Around::Holder),
            ("point", Around::Point),
            ("target", Around::Target),
        ];
        Verb::Area(Box::new(Area {
            radius: self.formula(verb, allowed),
            around: table.choice("around", &centres).unwrap_or(Around::Holder),
            team: side(table).unwrap_or(Side::Enemy),
            filter: self.optional(table, "where", allowed | Allowed::AIMED),
            distinct: table.bool("distinct").unwrap_or(false),
            limit: self.count(table, "limit", allowed),
        }))
    }

    fn each_target(&mut self, table: Table, allowed: Allowed) -> Verb {
        table.choice("each", &[("targets", ())]);
        let inside = (allowed | Allowed::AIMED | Allowed::INDEX) - Allowed::WAITS;
        Verb::Each(self.list(table.get("steps"), inside))
    }

    fn call(&self, verb: Field) -> Option<Verb> {
        let steps = &self.loader.extensions.steps;
        self.registered(verb.word()?, "registered step", steps)
            .map(Verb::Call)
    }

    /// The position of something that the game registered.
    fn registered<T>(&self, name: Word, kind: &str, among: &[(String, T)]) -> Option<usize> {
        let known = among.iter().map(|(name, _)| name.as_str());
        let position = known.clone().position(|known| known == name.text);
        position.or_else(|| {
            self.loader
                .report
                .unknown(name.span, kind, name.text, known)
        })
    }
}

pub(crate) fn side(table: Table) -> Option<Side> {
    table.choice(
        "team",
        &[
            ("enemy", Side::Enemy),
            ("ally", Side::Ally),
            ("any", Side::Any),
        ],
    )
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
