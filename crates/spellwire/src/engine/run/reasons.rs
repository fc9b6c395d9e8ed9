//! Putting a refusal into words, with the values behind it.

use std::fmt::Write;

use crate::engine::Obstacle;
use crate::engine::effect::Bar;
use crate::engine::{Engine, Frame};
use crate::formula::{Expr, Facts, Local, Who};
use crate::state::Cause;
use crate::vm::{Formula, Program};
use crate::{AbilityId, Rules, Time, limits};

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

    pub fn describe_obstacle(
        &mut self,
        obstacle: Obstacle,
        ability: AbilityId,
        frame: &mut Frame,
    ) -> String {
        let held = obstacle.held(self.view(), frame.holder);
        obstacle.describe(self.rules, ability, self.store.now, held, |it| {
            self.describe(it, frame)
        })
    }

    /// Nothing is rolled.
    fn describe(&mut self, formula: &Formula, frame: &mut Frame) -> String {
        let text = describe_formula(formula, self.rules, frame.cause, |_, expr| {
            Some(self.evaluate(&Program::of(expr), frame).unwrap_or(f64::NAN))
        });
        frame.lacking = false;
        text
    }
}

impl Obstacle {
    /// `held` is what [`Self::held`] gave at `now`.
    pub fn describe(
        self,
        rules: &Rules,
        ability: AbilityId,
        now: Time,
        held: f64,
        describe: impl FnOnce(&Formula) -> String,
    ) -> String {
        let formula = self.formula(&rules.defs().abilities[ability.index()]);
        let formula = formula.map(describe).unwrap_or_default();
        match self {
            Self::NotGranted => "the actor does not have the ability".into(),
            Self::NotAllowed => {
                "a player cannot ask for a server-only, passive or triggered ability".into()
            }
            Self::Running => "it is running already, and `retrigger` is \"reject\"".into(),
            Self::Full => crate::engine::FULL.into(),
            Self::TooMany => format!(
                "{} abilities are running already",
                limits::ACTIVATIONS_PER_ACTOR
            ),
            Self::BlockedBy(other) => format!("{:?} is running, and blocks it", rules.name(other)),
            Self::Condition(_) => formula,
            Self::Cooldown(ready_at) => format!("its cooldown has {} to go", ready_at - now),
            Self::Cost(attribute) => {
                let name = rules.name(attribute).escape_debug();
                format!("{formula}, but the actor has {held} {name}")
            }
        }
    }
}

/// A formula's place and text, and the value of each name in it. `value_of` gets the name's node,
/// and that node's position in a visit.
pub(crate) fn describe_formula(
    formula: &Formula,
    rules: &Rules,
    cause: Option<Cause>,
    mut value_of: impl FnMut(usize, &Expr) -> Option<f64>,
) -> String {
    let mut text = format!("{} is {:?}", formula.place.escape_debug(), formula.text);
    let (mut names, mut node) = (Vec::new(), 0);
    formula.expr.visit(&mut |expr| {
        if let Some(name) = name_of(expr, rules, cause).filter(|name| !names.contains(name))
            && let Some(value) = value_of(node, expr)
        {
            let joint = if names.is_empty() { ", with" } else { "," };
            let _ = write!(text, "{joint} {} = {value}", name.escape_debug());
            names.push(name);
        }
        node += 1;
    });
    text
}

fn name_of(expr: &Expr, rules: &Rules, cause: Option<Cause>) -> Option<String> {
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
        Expr::Var(slot) => match cause {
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
