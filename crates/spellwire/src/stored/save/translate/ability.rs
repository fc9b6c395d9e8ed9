//! Translating abilities: grants, cooldowns, and those that are running or queued.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{ACTOR_ID_BYTES, Bridge, Translator, UNNAMED};
use crate::save::layout::{Label, Layout, landmarks};
use crate::save::legend::AbilityEntry;
use crate::save::{MisfitKind, Misfits, SaveError};
use crate::state::{ActivationState, Branch, Cause, CooldownState, QueuedState};
use crate::stored::error::require;
use crate::{AbilityId, Rules};

/// From a saved ability to the one of its name.
pub(super) struct AbilityBridge {
    id: AbilityId,
    vars: Bridge,
    /// The `let` names that the save lacks, which start at 0.
    new_lets: Vec<usize>,
    /// Where each landmark is now, if the ability still has the same ones.
    positions: Option<BTreeMap<u32, u32>>,
}

impl AbilityBridge {
    pub fn new(rules: &Rules, saved: &AbilityEntry) -> Option<Self> {
        let id = rules.lookup(&saved.name)?;
        let (layout, landmarks) = (Layout::of_ability(rules, id), landmarks(rules, id));
        let vars = Bridge(layout.sources_in(&saved.vars));
        let is_new_let =
            |&at: &usize| vars.0[at].is_none() && matches!(layout.0[at], Label::Let(_));
        let pairs = || saved.landmarks.iter().zip(&landmarks);
        let is_alike = saved.landmarks.len() == landmarks.len()
            && pairs().all(|(old, new)| old.kind == new.kind);
        Some(Self {
            id,
            new_lets: (0..layout.0.len()).filter(is_new_let).collect(),
            positions: is_alike.then(|| pairs().map(|it| (it.0.position, it.1.position)).collect()),
            vars,
        })
    }
}

/// An ability with the group of its cooldown, if it has one.
fn with_group(rules: &Rules, id: AbilityId) -> Option<(AbilityId, u32)> {
    Some((
        id,
        rules.defs().abilities[id.index()].cooldown.as_ref()?.group,
    ))
}

pub(super) fn cooldown_groups(rules: &Rules) -> BTreeMap<&str, (AbilityId, u32)> {
    let mut groups = BTreeMap::new();
    for (id, group) in rules.all().filter_map(|id| with_group(rules, id)) {
        let name = rules.defs().cooldown_groups[group as usize].as_str();
        groups.entry(name).or_insert((id, group));
    }
    groups
}

impl<'a> Translator<'a> {
    pub(super) fn ability_id(&self, saved: AbilityId) -> Option<AbilityId> {
        Some(self.abilities.get(&saved)?.id)
    }

    fn ability_name(&self, saved: AbilityId) -> Result<&'a str, SaveError> {
        Ok(&self.legend.abilities.get(&saved).ok_or(UNNAMED)?.name)
    }

    /// An ability's present id. If it has none, that is a misfit of this kind.
    fn ability(
        &mut self,
        saved: AbilityId,
        kind: MisfitKind,
    ) -> Result<Option<AbilityId>, SaveError> {
        match self.ability_id(saved) {
            None => self.dropped(kind, self.ability_name(saved)?, Misfits::GONE),
            id => Ok(id),
        }
    }

    pub(super) fn cause(&self, saved: Option<Cause>) -> Option<Cause> {
        match saved? {
            Cause::Effect(effect) => Some(Cause::Effect(self.effects.get(&effect)?.id)),
            Cause::Ability(ability) => self.ability_id(ability).map(Cause::Ability),
        }
    }

    pub(super) fn grants(
        &mut self,
        saved: &[(AbilityId, f64)],
    ) -> Result<Vec<(AbilityId, f64)>, SaveError> {
        let mut grants = self.each(saved, |this, &(ability, level)| {
            Ok(this.ability(ability, MisfitKind::Ability)?.zip(Some(level)))
        })?;
        grants.sort_by_key(|&(ability, _)| ability);
        Ok(grants)
    }

    pub(super) fn activation(
        &mut self,
        saved: &ActivationState,
    ) -> Result<Option<ActivationState>, SaveError> {
        let numbers = [saved.level, saved.amount, saved.waited];
        require(
            numbers.iter().all(|it| it.is_finite()) && saved.point.is_none_or(|it| it.is_finite()),
            "an activation has a number that is not finite",
        )?;
        require(!saved.stalled, "an activation is a client's")?;
        // Loading one actor makes a table of the others that it names.
        self.growth
            .spend((saved.targets.len() + saved.targeted.len()) * ACTOR_ID_BYTES)?;
        let Some(ability) = self.ability(saved.ability, MisfitKind::Activation)? else {
            return Ok(None);
        };
        let bridge = &self.abilities[&saved.ability];
        let Some(positions) = &bridge.positions else {
            let cancelled = self.actor.map(|actor| (actor, ability, saved.key));
            self.changes.cancelled.extend(cancelled);
            let outcome = "was cancelled: its waits, loops or branches have changed";
            return self.dropped(MisfitKind::Activation, self.rules.name(ability), outcome);
        };
        let moved = |branch: &Branch| Branch {
            position: *positions.get(&branch.position).unwrap_or(&branch.position),
            ..*branch
        };
        let mut activation = ActivationState {
            ability,
            cause: self.cause(saved.cause),
            branches: saved.branches.iter().map(moved).collect(),
            vars: bridge.vars.carry(&saved.vars, &self.growth)?,
            ..saved.clone()
        };
        bridge
            .new_lets
            .iter()
            .for_each(|&at| activation.vars[at] = 0.0);
        activation.context = self.context(&saved.context)?;
        Ok(Some(activation))
    }

    pub(super) fn queued(&mut self, saved: &QueuedState) -> Result<Option<QueuedState>, SaveError> {
        let Some(ability) = self.ability(saved.ability, MisfitKind::Activation)? else {
            return Ok(None);
        };
        Ok(Some(QueuedState {
            ability,
            cause: self.cause(saved.cause),
            context: self.context(&saved.context)?,
            ..saved.clone()
        }))
    }

    /// Of cooldowns that now share a group, the one that runs longest stays.
    pub(super) fn cooldowns(
        &mut self,
        saved: &[CooldownState],
    ) -> Result<Vec<CooldownState>, SaveError> {
        let mut cooldowns = self.each(saved, Self::cooldown)?;
        cooldowns.sort_by_key(|it| (it.group, it.spent == 0, Reverse(it.due)));
        for pair in cooldowns.windows(2) {
            if let [longer, shorter] = pair
                && shorter.group == longer.group
                && shorter.spent > 0
            {
                let outcome = "gave way to a longer one: they now share a group";
                self.misfit(
                    MisfitKind::Cooldown,
                    self.rules.name(shorter.ability),
                    outcome,
                )?;
            }
        }
        cooldowns.dedup_by_key(|it| it.group);
        Ok(cooldowns)
    }

    /// A cooldown follows the ability that paid it, or else its group's name.
    fn cooldown(&mut self, saved: &CooldownState) -> Result<Option<CooldownState>, SaveError> {
        let name = self.ability_name(saved.ability)?;
        let group_name = self
            .legend
            .cooldown_groups
            .get(&saved.group)
            .ok_or(UNNAMED)?;
        let heir = self
            .ability_id(saved.ability)
            .and_then(|id| with_group(self.rules, id))
            .or_else(|| self.cooldown_groups.get(group_name.as_str()).copied());
        if heir.is_none() && saved.spent > 0 {
            self.misfit(MisfitKind::Cooldown, name, Misfits::GONE)?;
        }
        Ok(heir.map(|(ability, group)| CooldownState {
            ability,
            group,
            ..*saved
        }))
    }
}
