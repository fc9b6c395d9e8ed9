//! Formulas with names for their ids, by which a snapshot is known again under other rules.
//!
//! Saves hold digests of these words, so changing one makes old snapshots be taken afresh.

use super::layout::Label;
use crate::formula::{Expr, Local};
use crate::rules::FieldDef;
use crate::{FieldId, FieldKind, Reading, Rules, TagId};

/// One node of a formula, without its children, in words that hold under any rules.
pub(super) fn spell(rules: &Rules, node: &Expr, vars: &[Label]) -> String {
    let defs = rules.defs();
    match *node {
        Expr::Number(number) => number.to_string(),
        Expr::Read(who, reading) => format!("{who:?}.{}", spell_reading(rules, reading)),
        Expr::ReadFrom { who, reading, by } => {
            format!("{who:?}.{}.{by:?}", spell_reading(rules, reading))
        }
        Expr::Local(local) => spell_local(rules, local),
        Expr::Var(slot) | Expr::Let(slot) => format!("{:?}", vars.get(slot.index())),
        Expr::Unary(operator, _) => format!("{operator:?}"),
        Expr::Binary(operator, _) => format!("{operator:?}"),
        Expr::And(_) => "and".into(),
        Expr::Or(_) => "or".into(),
        Expr::If(_) => "if".into(),
        Expr::Clamp(_) => "clamp".into(),
        Expr::Curve(curve, _) => format!("curve({})", defs.curves[curve].name),
        Expr::Chance(_) => "chance".into(),
        Expr::Random(_) => "random".into(),
        Expr::Actors(_) => "actors".into(),
        Expr::Call(function, _) => format!("{}()", defs.extensions.functions[function].0),
    }
}

fn spell_reading(rules: &Rules, reading: Reading) -> String {
    match reading {
        Reading::Current(id) => format!("value({})", rules.name(id)),
        Reading::Base(id) => format!("base({})", rules.name(id)),
        Reading::Has(id) => format!("has({})", rules.name(id).to_lowercase()),
        Reading::Count(id) => format!("count({})", rules.name(id).to_lowercase()),
        Reading::Stacks(id) => format!("stacks({})", rules.name(id)),
        Reading::Remaining(id) => format!("remaining({})", rules.name(id)),
        Reading::Active(id) => format!("active({})", rules.name(id)),
        Reading::Cooldown(id) => format!("cooldown({})", rules.name(id)),
        Reading::Charges(id) => format!("charges({})", rules.name(id)),
        Reading::Team => "team".into(),
    }
}

fn spell_local(rules: &Rules, local: Local) -> String {
    let field = |id: FieldId| rules.name(id);
    let tag = |id: TagId| rules.name(id).to_lowercase();
    match local {
        Local::Flag(bit) => format!("context.{}", rules.flag(bit).map_or("?", field)),
        Local::Field(id) => format!("context.{}", field(id)),
        Local::Axis(id, axis) => format!("context.{}.{axis}", field(id)),
        Local::FieldHas(id, under) => format!("context.{}.has({})", field(id), tag(under)),
        Local::EffectHas(under) => format!("effect.has({})", tag(under)),
        Local::EventHas(under) => format!("event.has({})", tag(under)),
        Local::Phase(id) => format!("phase({})", rules.name(id)),
        _ => format!("{local:?}"),
    }
}

impl Rules {
    /// The context field that has this bit among the flags.
    pub(super) fn flag(&self, bit: u8) -> Option<FieldId> {
        let is_it = |def: &FieldDef| def.kind == FieldKind::Flag && def.bit == bit;
        self.defs()
            .fields
            .iter()
            .position(is_it)
            .map(FieldId::from_index)
    }
}

#[cfg(test)]
mod tests {
    use crate::formula::{Binary, Local, Unary, Who};

    /// `spell` takes these words from `Debug`, so renaming a variant would change the format.
    #[test]
    fn the_names_that_saves_hold_digests_of_stay_as_they_are() {
        use {Binary::*, Local::*, Unary::*};
        let names = (
            [Who::Holder, Who::Source, Who::Target, Who::Other],
            [Negate, Not, Abs, Floor, Ceil, Round, Sqrt],
            [Add, Subtract, Multiply, Divide, Power, Modulo, Min, Max],
            [Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual],
            [
                Level, Stacks, Amount, Previous, Waited, Targets, Index, Distance,
            ],
        );
        assert_eq!(
            format!("{names:?}"),
            "([Holder, Source, Target, Other], [Negate, Not, Abs, Floor, Ceil, Round, Sqrt], \
             [Add, Subtract, Multiply, Divide, Power, Modulo, Min, Max], \
             [Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual], \
             [Level, Stacks, Amount, Previous, Waited, Targets, Index, Distance])"
        );
    }
}
