//! Compiles lists of steps.

mod assign;
mod change;
mod task;

use super::document::Word;
use super::loader::TagUse;
use super::scope::{Scope, Site};
use super::shape::step::{STEP_OR_TASK, TASKS};
use super::table::{Field, Table};
use crate::formula::{Slots, Who};
use crate::rules::{Area, Around, On, Side, Step, Steps, Verb};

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
    pub fn steps(&mut self, list: Option<Field>, site: Site) -> Steps {
        let Some(list) = list else {
            return Steps::default();
        };
        let mut lets = Slots::default();
        self.declare_lets(list.node, &mut lets);
        let mut site = site | Site::TARGETS | Site::LETS;
        if uses_amount(list) {
            site |= Site::AMOUNT;
        }
        let steps = self.list(Some(list), site);
        self.lets.clear();
        Steps::new(steps, lets)
    }

    pub fn list(&mut self, list: Option<Field>, site: Site) -> Vec<Step> {
        self.each(list, |scope, step| scope.step(step, site))
    }

    fn step(&mut self, step: Field, mut site: Site) -> Option<Step> {
        let (table, verb) = step.verb(&STEP_OR_TASK)?;
        let takes = |key| table.shape.key(key).is_some();
        let on = if takes("on") {
            self.on(table, site)
        } else {
            On::Holder
        };
        if on == On::Targets || verb.key.text == "emit" {
            site |= Site::AIMED;
        }
        if site.contains(Site::CUES_ONLY) && CHANGES.contains(&verb.key.text) {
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
            when: self.optional(table, "when", site),
            on,
            by_self: takes("by")
                && table.choice("by", &[("source", false), ("self", true)]) == Some(true),
            verb: match TASKS.iter().any(|task| task.name == verb.key.text) {
                true => self.task(table, verb, site)?,
                false => self.verb(table, verb, site)?,
            },
        })
    }

    fn on(&self, table: Table, site: Site) -> On {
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
            self.loader.require(site, Site::OTHER, word);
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

    fn verb(&mut self, table: Table, verb: Field, site: Site) -> Option<Verb> {
        let loader = self.loader;
        Some(match verb.key.text {
            "let" => self.name_value(table, verb, site)?,
            "set" => self.set(verb.word()?, table.get("value")?, site)?,
            "modify" => self.modify(table, verb, site)?,
            "apply" => self.apply(table, verb, site)?,
            "emit" => self.emit(table, verb, site)?,
            "remove" => self.remove(table, verb, site)?,
            "modify_cooldown" => self.modify_cooldown(table, verb, site)?,
            "dispel" => Verb::Dispel {
                limit: self.optional(table, "limit", site),
                tag: loader.tag(verb.word()?, TagUse::MatchesEffects)?,
            },
            "send" => Verb::Send {
                value: self.optional(table, "value", site),
                event: loader.tag(verb.word()?, TagUse::Sent)?,
            },
            "cue" => Verb::Cue {
                value: self.optional(table, "value", site),
                cue: loader.tag(verb.word()?, TagUse::Other)?,
            },
            "activate" => Verb::Activate(loader.ability(verb.word()?)?),
            "interrupt" => Verb::Interrupt(loader.tag(verb.word()?, TagUse::MatchesAbilities)?),
            "area" => self.area(table, verb, site),
            "each" => self.each_target(table, site),
            "call" => self.call(verb)?,
            "stop" if verb.is_true() => Verb::Stop,
            _ => verb.expected("`true`, with `when` for a condition")?,
        })
    }

    fn area(&mut self, table: Table, verb: Field, site: Site) -> Verb {
        let centres = [
            ("self", Around::Holder),
            ("point", Around::Point),
            ("target", Around::Target),
        ];
        Verb::Area(Box::new(Area {
            radius: self.formula(verb, site),
            around: table.choice("around", &centres).unwrap_or(Around::Holder),
            team: side(table).unwrap_or(Side::Enemy),
            filter: self.optional(table, "where", site | Site::AIMED),
            distinct: table.bool("distinct").unwrap_or(false),
            limit: self.optional(table, "limit", site),
        }))
    }

    fn each_target(&mut self, table: Table, site: Site) -> Verb {
        table.choice("each", &[("targets", ())]);
        let inside = (site | Site::AIMED | Site::INDEX) - Site::WAITS;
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

pub(super) fn side(table: Table) -> Option<Side> {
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
