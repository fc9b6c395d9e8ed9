//! Every list of steps that a definition has.

use super::{AbilityDef, AttributeDef, Definitions, EffectDef};
use crate::lang::steps::Step;

impl EffectDef {
    pub fn lists(&self) -> impl Iterator<Item = &[Step]> {
        let hooks = [
            &self.on_apply,
            &self.on_execute,
            &self.on_expire,
            &self.on_remove,
            &self.on_end,
            &self.on_limit,
            &self.on_overflow,
        ];
        hooks
            .into_iter()
            .chain(self.handlers.iter().map(|handler| &handler.steps))
            .map(|list| &list.steps[..])
    }
}

impl AbilityDef {
    pub fn lists(&self) -> impl Iterator<Item = &[Step]> {
        [
            &self.steps[..],
            &self.on_cancel,
            &self.on_end,
            &self.on_commit,
        ]
        .into_iter()
    }
}

impl AttributeDef {
    pub fn lists(&self) -> impl Iterator<Item = &[Step]> {
        [&self.on_change.steps[..], &self.resolve.steps].into_iter()
    }
}

impl Definitions {
    /// Every list of steps in the ruleset.
    pub fn lists(&self) -> impl Iterator<Item = &[Step]> {
        let attributes = self.attributes.iter().flat_map(AttributeDef::lists);
        let effects = self.effects.iter().flat_map(EffectDef::lists);
        let abilities = self.abilities.iter().flat_map(AbilityDef::lists);
        let phases = self
            .phases
            .phases
            .iter()
            .map(|phase| &phase.on_enter.steps[..]);
        attributes
            .chain(effects)
            .chain(abilities)
            .chain(phases)
            .chain([&self.on_reach.steps[..]])
    }
}
