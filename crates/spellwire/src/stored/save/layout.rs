//! Names for the numbers that actors, effects and activations keep by position.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::spelling::spell;
use crate::formula::Slot;
use crate::lang::script::{self, LandmarkKind};
use crate::lang::steps::tasks::Awaited;
use crate::rules::TermValue;
use crate::vm::Captures;
use crate::{AbilityId, AttributeId, EffectId, Rules};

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
    fn set_snapshots(
        &mut self,
        rules: &Rules,
        owner: &str,
        captures: &Captures,
        origin: Slot,
        in_ability: bool,
    ) {
        for capture in captures.iter() {
            let mut text = owner.to_owned();
            capture.expr.visit(&mut |node| {
                let words = spell(rules, node, &self.0[origin.index()..]);
                // In an ability the source is spelt as the holder, which it is unless it is invoked.
                text += &if in_ability && node.as_reading().is_some() {
                    as_holder(&words)
                } else {
                    words
                };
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
            layout.set_snapshots(
                rules,
                &def.name,
                &def.captures,
                Slot(plan.row_snapshots.start as u32),
                false,
            );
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
        layout.set_snapshots(rules, "", &def.captures, Slot(0), false);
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
            layout.set_snapshots(rules, "", captures, Slot(0), true);
        }
        for landmark in &plan.script.landmarks {
            if let LandmarkKind::Repeat(counter) = landmark.kind {
                layout.set(counter.index, Label::LoopIndex);
                layout.set(counter.count(), Label::LoopCount);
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

fn as_holder(words: &str) -> String {
    let words = words
        .strip_prefix("Source.")
        .map_or(words.into(), |rest| format!("Holder.{rest}"));
    words
        .strip_suffix(".Source")
        .map_or(words.clone(), |rest| format!("{rest}.Holder"))
}

/// An ability's waits, loops and forks, in order.
pub(super) fn landmarks(rules: &Rules, ability: AbilityId) -> Vec<Landmark> {
    let landmark = |(position, it): (u32, &script::Landmark)| {
        let kind = match &it.kind {
            LandmarkKind::Wait(wait) => match wait.awaited {
                Awaited::Time(_) => "wait",
                Awaited::Cast(_) => "cast",
                Awaited::Target(_) => "target",
                Awaited::Event(_) => "event",
                Awaited::Until(..) => "until",
                Awaited::Press { .. } => "press",
                Awaited::Release => "release",
            },
            LandmarkKind::Repeat(_) => "repeat",
            LandmarkKind::Again(_) => "again",
            LandmarkKind::Fork(fork) if fork.is_race => "race",
            LandmarkKind::Fork(_) => "all",
            LandmarkKind::End => "end",
        };
        // The branch tells a fork's last list from what follows the fork.
        Landmark {
            position,
            kind: format!("{kind} {}", it.branch),
        }
    };
    let landmarks = &rules.plan().abilities[ability.index()].script.landmarks;
    (0..).zip(landmarks).map(landmark).collect()
}
