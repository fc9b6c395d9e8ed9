//! Translating effects: the instances on an actor, and those on their way to it.

use super::{Bridge, Translator, UNNAMED};
use crate::rules::Lifetime;
use crate::save::layout::{Label, Layout};
use crate::save::legend::EffectEntry;
use crate::save::{MisfitKind, Misfits, SaveError};
use crate::state::{FlightState, InstanceState};
use crate::stored::error::require;
use crate::{EffectId, Rules, Time};

/// From a saved effect to the one of its name.
pub(super) struct EffectBridge<'a> {
    pub id: EffectId,
    vars: Bridge,
    lost_parameters: Vec<&'a str>,
}

impl<'a> EffectBridge<'a> {
    pub fn new(rules: &Rules, saved: &'a EffectEntry) -> Option<Self> {
        let id = rules.lookup(&saved.name)?;
        let vars = Bridge(Layout::of_effect(rules, id).sources_in(&saved.vars));
        let lost_parameters = vars.lost(&saved.vars).filter_map(|label| {
            let Label::Parameter(name) = label else {
                return None;
            };
            Some(name.as_str())
        });
        Some(Self {
            id,
            lost_parameters: lost_parameters.collect(),
            vars,
        })
    }
}

impl Translator<'_> {
    /// An effect's present id and values, if it can go on.
    fn effect(
        &mut self,
        saved: EffectId,
        vars: &[f64],
        level: f64,
    ) -> Result<Option<(EffectId, Vec<f64>)>, SaveError> {
        require(level.is_finite(), "an effect's level is not finite")?;
        let name = &self.legend.effects.get(&saved).ok_or(UNNAMED)?.name;
        let Some(bridge) = self.effects.get(&saved) else {
            return self.dropped(MisfitKind::Effect, name, Misfits::GONE);
        };
        let (id, vars) = (bridge.id, bridge.vars.carry(vars, &self.growth)?);
        let mut params = self.rules.defs().effects[id.index()]
            .params
            .iter()
            .zip(&vars);
        if params.any(|(param, value)| param.default.is_none() && value.is_nan()) {
            let outcome = "was dropped: it has a new parameter without a default";
            return self.dropped(MisfitKind::Effect, name, outcome);
        }
        for parameter in bridge.lost_parameters.clone() {
            let name = format!("{name}.{parameter}");
            self.misfit(MisfitKind::Parameter, &name, Misfits::GONE)?;
        }
        Ok(Some((id, vars)))
    }

    pub(super) fn instance(
        &mut self,
        saved: &InstanceState,
    ) -> Result<Option<InstanceState>, SaveError> {
        let Some((effect, vars)) = self.effect(saved.effect, &saved.vars, saved.level)? else {
            return Ok(None);
        };
        let def = &self.rules.defs().effects[effect.index()];
        let mut instance = InstanceState {
            effect,
            vars,
            context: self.context(&saved.context)?,
            ..*saved
        };
        match def.lifetime {
            Lifetime::Instant => {
                let outcome = "was dropped: it no longer lasts";
                return self.dropped(MisfitKind::Effect, &def.name, outcome);
            }
            Lifetime::Infinite => {
                instance.duration = Time::NEVER;
                instance.expires = Time::NEVER;
            }
            Lifetime::Timed(_) => {}
        }
        if def.period.is_none() {
            instance.period = Time::NEVER;
            instance.next_execution = Time::NEVER;
        }
        if !self.rules.plan().effects[effect.index()].conditional {
            instance.active = true;
            instance.eligible = true;
        }
        Ok(Some(instance))
    }

    pub(super) fn flight(&mut self, saved: &FlightState) -> Result<Option<FlightState>, SaveError> {
        let Some((effect, mut vars)) = self.effect(saved.effect, &saved.vars, saved.level)? else {
            return Ok(None);
        };
        vars.truncate(self.rules.defs().effects[effect.index()].slots.count());
        Ok(Some(FlightState {
            effect,
            vars,
            context: self.context(&saved.context)?,
            ..*saved
        }))
    }
}
