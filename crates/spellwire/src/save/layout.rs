//! Names for the numbers that actors, effects and activations keep by position.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::formula::{Captures, Expr, Local, Slot};
use crate::rules::{Awaited, Op, TermValue};
use crate::{AbilityId, AttributeId, EffectId, FieldId, Reading, Rules};

/// What a number means. It carries over to other rules that keep one with the same meaning.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Label {
    Current(String),
    /// The base of an attribute that is neither derived nor meta.
    Stored(String),
    Derived(String),
    /// A meta attribute's current value, and then its base.
    Meta(String),
    Min(String),
    Max(String),
    ScaledTo(String),
    Announced(String),
    Parameter(String),
    /// A digest of the formula, with names for its ids.
    Snapshot(u64),
    /// The last results of a live modifier and of its `when`, by attribute.
    Modifier(String),
    ModifierCondition(String),
    Strength,
    /// By event.
    HandlerCooldown(String),
    Let(String),
    LoopIndex,
    LoopCount,
    /// Any other note of the engine's.
    Note,
}

/// A label for each position. Equal labels are told apart by their order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Layout(pub Vec<Label>);

/// A step at which a running ability can stand, or that shapes the way on from there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Landmark {
    pub position: u32,
    pub kind: String,
}

impl Layout {
    fn new(len: usize) -> Self {
        Self(vec![Label::Note; len])
    }

    fn set(&mut self, slot: impl Into<Option<Slot>>, label: Label) {
        if let Some(slot) = slot.into() {
            self.0[slot.index()] = label;
        }
    }

    /// `origin` is the position of the captures' slot 0.
    fn set_snapshots(&mut self, rules: &Rules, owner: &str, captures: &Captures, origin: Slot) {
        for capture in captures.iter() {
            let mut text = owner.to_owned();
            capture.expr.visit(&mut |node| {
                text += &spell(rules, node, &self.0[origin.index()..]);
                text.push(' ');
            });
            let slot = Slot(origin.0 + capture.slot.0);
            self.set(slot, Label::Snapshot(xxh3_64(text.as_bytes())));
        }
    }

    pub fn of_actor(rules: &Rules) -> Self {
        let (defs, plan) = (rules.defs(), rules.plan());
        let mut layout = Self::new(plan.row_len);
        for id in rules.all::<AttributeId>() {
            let (def, kept) = (&defs.attributes[id.index()], &plan.attributes[id.index()]);
            let name = || def.name.clone();
            let (current, base) = match def.derive {
                _ if def.meta => (Label::Meta(name()), Label::Meta(name())),
                Some(_) => (Label::Current(name()), Label::Derived(name())),
                None => (Label::Current(name()), Label::Stored(name())),
            };
            layout.set(id.current_slot(), current);
            layout.set(id.base_slot(), base);
            layout.set(kept.min.slot(), Label::Min(name()));
            layout.set(kept.max.slot(), Label::Max(name()));
            layout.set(kept.scaled_to, Label::ScaledTo(name()));
            layout.set(kept.announced, Label::Announced(name()));
            layout.set_snapshots(rules, &def.name, &def.captures, plan.row_snapshots);
        }
        layout
    }

    pub fn of_effect(rules: &Rules, effect: EffectId) -> Self {
        let def = &rules.defs().effects[effect.index()];
        let plan = &rules.plan().effects[effect.index()];
        let mut layout = Self::new(plan.vars);
        for (slot, param) in (0..).map(Slot).zip(&def.params) {
            layout.set(slot, Label::Parameter(param.name.clone()));
        }
        layout.set_snapshots(rules, "", &def.captures, Slot(0));
        for term in &plan.terms {
            let term = &rules.plan().terms[term.0 as usize];
            if let TermValue::Live { value, when } = term.value {
                let name = rules.name(term.attribute);
                layout.set(value, Label::Modifier(name.to_owned()));
                layout.set(when, Label::ModifierCondition(name.to_owned()));
            }
        }
        layout.set(plan.strength, Label::Strength);
        for (handler, &slot) in def.handlers.iter().zip(&plan.handler_cooldowns) {
            let event = rules.name(handler.event).to_lowercase();
            layout.set(slot, Label::HandlerCooldown(event));
        }
        layout
    }

    pub fn of_ability(rules: &Rules, ability: AbilityId) -> Self {
        let def = &rules.defs().abilities[ability.index()];
        let plan = &rules.plan().abilities[ability.index()];
        let mut layout = Self::new(plan.vars);
        for (name, &slot) in &def.lets {
            layout.set(slot, Label::Let(name.clone()));
        }
        for captures in plan.captures(def) {
            layout.set_snapshots(rules, "", captures, Slot(0));
        }
        for instruction in &plan.program {
            if let Op::Repeat { counter, .. } = instruction.op {
                layout.set(counter.index, Label::LoopIndex);
                layout.set(counter.count, Label::LoopCount);
            }
        }
        layout
    }

    /// For each of this layout's positions, the one in `old` with the same meaning.
    pub fn sources_in(&self, old: &Self) -> Vec<Option<usize>> {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        for (at, label) in old.0.iter().enumerate().rev() {
            places.entry(label).or_default().push(at);
        }
        let source = |label| places.get_mut(label)?.pop();
        self.0.iter().map(source).collect()
    }
}

/// An ability's waits, loops and forks, in order.
pub(super) fn landmarks(rules: &Rules, ability: AbilityId) -> Vec<Landmark> {
    let program = &rules.plan().abilities[ability.index()].program;
    let landmark = |(position, op): (u32, &Op)| {
        let kind = match op {
            Op::Do(_) => return None,
            Op::Wait(wait) => match wait.awaited {
                Awaited::Time(_) => "wait",
                Awaited::Cast(_) => "cast",
                Awaited::Target(_) => "target",
                Awaited::Event(_) => "event",
                Awaited::Until(..) => "until",
                Awaited::Press { .. } => "press",
                Awaited::Release => "release",
            },
            Op::Repeat { .. } => "repeat",
            Op::Again { .. } => "again",
            Op::Fork { race: true, .. } => "race",
            Op::Fork { race: false, .. } => "all",
            Op::End => "end",
        };
        // The strand tells a fork's last branch from what follows the fork.
        let kind = format!("{kind} {}", program[position as usize].strand);
        Some(Landmark { position, kind })
    };
    let ops = program.iter().map(|instruction| &instruction.op);
    (0..).zip(ops).filter_map(landmark).collect()
}

/// One node of a formula, without its children, in words that hold under any rules.
fn spell(rules: &Rules, node: &Expr, vars: &[Label]) -> String {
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
    let tag = |id: crate::TagId| rules.name(id).to_lowercase();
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
        let is_it =
            |def: &crate::rules::FieldDef| def.kind == crate::FieldKind::Flag && def.bit == bit;
        self.defs()
            .fields
            .iter()
            .position(is_it)
            .map(FieldId::from_index)
    }
}
