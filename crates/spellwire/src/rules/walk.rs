//! Visiting every step of a definition.

use super::{AbilityDef, AttributeDef, Definitions, EffectDef, Step, Verb};

/// Calls `see` with each step, nested ones too.
pub(crate) fn walk<'a>(steps: &'a [Step], see: &mut impl FnMut(&'a Step)) {
    for step in steps {
        see(step);
        match &step.verb {
            Verb::Each(steps) | Verb::Repeat { steps, .. } => walk(steps, see),
            Verb::Fork { branches, .. } => branches.iter().for_each(|branch| walk(branch, see)),
            _ => {}
        }
    }
}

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
        [&self.steps[..], &self.on_cancel.steps, &self.on_end.steps].into_iter()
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
        attributes.chain(effects).chain(abilities).chain(phases)
    }
}
