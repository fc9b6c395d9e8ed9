//! Formulas with names for their ids, by which a snapshot is known again under other rules.
//!
//! Saves hold digests of these words, so they are part of the format: add words, and change none.

use super::layout::Label;
use crate::formula::{Binary, Expr, Local, Unary, Who};

use crate::{Reading, Rules};

/// One node of a formula, without its children, in words that hold under any rules.
pub(super) fn spell(rules: &Rules, node: &Expr, vars: &[Label]) -> String {
    let defs = rules.defs();
    match *node {
        Expr::Number(number) => number.to_string(),
        Expr::Read(who, reading) => format!("{}.{}", spell_who(who), spell_reading(rules, reading)),
        Expr::ReadFrom { who, reading, by } => {
            let (who, by) = (spell_who(who), spell_who(by));
            format!("{who}.{}.{by}", spell_reading(rules, reading))
        }
        Expr::Local(local) => spell_local(rules, local),
        Expr::Var(slot) | Expr::Let(slot) => spell_variable(vars.get(slot.index())),
        Expr::Unary(operator, _) => spell_unary(operator).into(),
        Expr::Binary(operator, _) => spell_binary(operator).into(),
        Expr::And(_) => "and".into(),
        Expr::Or(_) => "or".into(),
        Expr::If(_) => "if".into(),
        Expr::Clamp(_) => "clamp".into(),
        Expr::Curve(curve, _) => format!("curve({})", defs.curves[curve].name),
        Expr::Chance(_) => "chance".into(),
        Expr::Random(_) => "random".into(),
        Expr::Actors(_) => "actors".into(),
        Expr::Nth(ref all) => format!("nth({})", all.len()),
        Expr::With(id, _) => format!("with({})", id.0),
        Expr::Argument(id) => format!("argument({})", id.0),
        Expr::Modified(..) => "modified".into(),
        Expr::Call(ref function, _) => spell_function(&function.words),
    }
}

fn spell_who(who: Who) -> String {
    match who {
        Who::Holder => "Holder".into(),
        Who::Source => "Source".into(),
        Who::Target => "Target".into(),
        Who::Other => "Other".into(),
        Who::Owner => "Owner".into(),
        Who::Named(position) => format!("Named({position})"),
    }
}

/// Formulas read parameters, `let` names and earlier snapshots, and no other kind of label.
fn spell_variable(label: Option<&Label>) -> String {
    if let Some(Label::Parameter(name)) = label {
        format!("Some(Parameter(\"{name}\"))")
    } else if let Some(Label::Let(name)) = label {
        format!("Some(Let(\"{name}\"))")
    } else if let Some(Label::Snapshot(digest)) = label {
        format!("Some(Snapshot({digest}))")
    } else {
        label.map_or("None", |_| "Some(Note)").into()
    }
}

fn spell_unary(operator: Unary) -> &'static str {
    match operator {
        Unary::Negate => "Negate",
        Unary::Not => "Not",
        Unary::Abs => "Abs",
        Unary::Floor => "Floor",
        Unary::Ceil => "Ceil",
        Unary::Round => "Round",
        Unary::Sqrt => "Sqrt",
    }
}

fn spell_binary(operator: Binary) -> &'static str {
    match operator {
        Binary::Add => "Add",
        Binary::Subtract => "Subtract",
        Binary::Multiply => "Multiply",
        Binary::Divide => "Divide",
        Binary::Power => "Power",
        Binary::Modulo => "Modulo",
        Binary::Min => "Min",
        Binary::Max => "Max",
        Binary::Less => "Less",
        Binary::LessOrEqual => "LessOrEqual",
        Binary::Greater => "Greater",
        Binary::GreaterOrEqual => "GreaterOrEqual",
        Binary::Equal => "Equal",
        Binary::NotEqual => "NotEqual",
    }
}

/// A reading goes by the words that it is written in, but for these.
fn spell_reading(rules: &Rules, reading: Reading) -> String {
    let words = reading.words(rules);
    if let Reading::Current(_) = reading {
        format!("value({words})")
    } else if let Reading::Has(_) | Reading::Count(_) = reading {
        words.to_lowercase()
    } else {
        words
    }
}

fn spell_local(rules: &Rules, local: Local) -> String {
    match local {
        Local::Flag(bit) => format!(
            "context.{}",
            rules.flag(bit).map_or("?", |it| rules.name(it))
        ),
        Local::Level => "Level".into(),
        Local::Amount => "Amount".into(),
        Local::Previous => "Previous".into(),
    }
}

/// A function goes by the words that it is written in, but for these.
fn spell_function(words: &str) -> String {
    let names = ["Stacks", "Waited", "Targets", "Index", "Distance"];
    let axis = [".x", ".y", ".z"].iter().position(|axis| {
        words.starts_with("context.") && words.ends_with(axis) && words.matches('.').count() == 2
    });
    if let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(words)) {
        (*name).into()
    } else if let Some((prefix, tag)) = words.split_once(".has(") {
        format!("{prefix}.has({}", tag.to_lowercase())
    } else if let Some(axis) = axis {
        format!("{}{axis}", &words[..words.len() - 1])
    } else {
        words.into()
    }
}
