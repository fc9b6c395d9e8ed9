//! Putting a refusal into words, with the values behind it.

use std::fmt::Write;

use crate::engine::Obstacle;
use crate::engine::effect::Bar;
use crate::engine::{Engine, Frame};
use crate::formula::{Expr, Facts, Local, Who};
use crate::state::Cause;
use crate::vm::{Formula, Program};
use crate::{Rules, limits};

impl Engine<'_> {
    pub fn describe_bar(&mut self, bar: &Bar<'_>, frame: &mut Frame) -> String {
        match *bar {
            Bar::Immune(shield) => format!(
                "{:?} makes the target immune",
                self.rules.name(self.store.instances[shield].effect)
            ),
            Bar::Condition(formula) => self.describe(formula, frame),
            Bar::Duration(formula) => format!(
                "{}, which is no time above zero",
                self.describe(formula, frame)
            ),
            Bar::Full(stacks) => format!("the stack is full, at {stacks}"),
        }
    }

    pub fn describe_obstacle(&mut self, obstacle: &Obstacle<'_>, frame: &mut Frame) -> String {
        match *obstacle {
            Obstacle::NotGranted => "the actor does not have the ability".into(),
            Obstacle::NotAllowed => {
                "a player cannot ask for a server-only, passive or triggered ability".into()
            }
            Obstacle::Running => "it is running already, and `retrigger` is \"reject\"".into(),
            Obstacle::Full => crate::engine::FULL.into(),
            Obstacle::TooMany => format!(
                "{} abilities are running already",
                limits::ACTIVATIONS_PER_ACTOR
            ),
            Obstacle::BlockedBy(other) => {
                format!("{:?} is running, and blocks it", self.rules.name(other))
            }
            Obstacle::Condition(formula) => self.describe(formula, frame),
            Obstacle::Cooldown(ready_at) => {
                format!("its cooldown has {} to go", ready_at - self.store.now)
            }
            Obstacle::Cost(attribute, formula) => {
                let held = self.view().purse(frame.holder, attribute);
                format!(
                    "{}, but the actor has {held} {}",
                    self.describe(formula, frame),
                    self.rules.name(attribute).escape_debug()
                )
            }
        }
    }

    /// A formula's place and text, and the value of each name in it. Nothing is rolled.
    fn describe(&mut self, formula: &Formula, frame: &mut Frame) -> String {
        let mut text = format!("{} is {:?}", formula.place.escape_debug(), formula.text);
        let mut names: Vec<(String, &Expr)> = Vec::new();
        formula.expr.visit(&mut |expr| {
            if let Some(name) = name_of(expr, self.rules, frame)
                .filter(|name| names.iter().all(|known| known.0 != *name))
            {
                names.push((name, expr));
            }
        });
        for (at, (name, expr)) in names.into_iter().enumerate() {
            let value = self.evaluate(&Program::of(expr), frame).unwrap_or(f64::NAN);
            let _ = write!(
                text,
                "{} {} = {value}",
                if at == 0 { ", with" } else { "," },
                name.escape_debug()
            );
        }
        frame.lacking = false;
        text
    }
}

fn name_of(expr: &Expr, rules: &Rules, frame: &Frame) -> Option<String> {
    let word = |who| match who {
        Who::Holder | Who::Named(_) => "self",
        Who::Source => "source",
        Who::Target => "target",
        Who::Other => "other",
        Who::Owner => "owner",
    };
    let prefix = |who| {
        if who == Who::Holder {
            String::new()
        } else {
            format!("{}.", word(who))
        }
    };
    Some(match *expr {
        Expr::Read(who, reading) => prefix(who) + &reading.words(rules),
        Expr::ReadFrom { who, reading, by } => format!(
            "{}{}, {})",
            prefix(who),
            reading.words(rules).trim_end_matches(')'),
            word(by)
        ),
        Expr::Local(local) => local_name(local, rules),
        Expr::Var(slot) => match frame.cause {
            Some(Cause::Effect(effect))
                if let Some(param) = rules.defs().effects[effect.index()]
                    .params
                    .get(slot.index()) =>
            {
                format!("param.{}", param.name)
            }
            _ => format!("snapshot {}", slot.0 + 1),
        },
        Expr::Call(ref function, ref values)
            if values.is_empty() && !function.facts.contains(Facts::GAME) =>
        {
            function.words.clone()
        }
        Expr::Call(..)
        | Expr::Number(_)
        | Expr::Let(_)
        | Expr::Unary(..)
        | Expr::Binary(..)
        | Expr::And(_)
        | Expr::Or(_)
        | Expr::If(_)
        | Expr::Clamp(_)
        | Expr::Curve(..)
        | Expr::Chance(_)
        | Expr::Random(_)
        | Expr::Actors(_)
        | Expr::Nth(_)
        | Expr::With(..)
        | Expr::Argument(_)
        | Expr::Modified(..) => return None,
    })
}

fn local_name(local: Local, rules: &Rules) -> String {
    match local {
        Local::Level => "level".into(),
        Local::Amount => "amount".into(),
        Local::Previous => "previous".into(),
        Local::Flag(bit) => format!(
            "context.{}",
            rules.flag(bit).map_or("?", |it| rules.name(it))
        ),
    }
}
