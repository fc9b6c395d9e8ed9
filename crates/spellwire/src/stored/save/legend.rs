//! The names behind the ids in a save. It lists what the save uses, and none of the rules' text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::layout::{Landmark, Layout, landmarks};
use crate::state::{ActorState, Cause, SweepState};
use crate::store::Departed;
use crate::{AbilityId, ArchetypeId, Context, EffectId, FieldId, FieldValue, Rules, TagId};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Legend {
    pub rules_hash: u64,
    pub row: Layout,
    pub tags: BTreeMap<TagId, String>,
    pub effects: BTreeMap<EffectId, EffectEntry>,
    pub abilities: BTreeMap<AbilityId, AbilityEntry>,
    pub cooldown_groups: BTreeMap<u32, String>,
    pub fields: BTreeMap<FieldId, String>,
    /// By bit.
    pub flags: BTreeMap<u8, String>,
    #[serde(default)]
    pub archetypes: BTreeMap<ArchetypeId, String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct EffectEntry {
    pub name: String,
    pub vars: Layout,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct AbilityEntry {
    pub name: String,
    pub vars: Layout,
    pub landmarks: Vec<Landmark>,
}

/// The bits that are set, lowest first.
pub(super) fn bits(mut flags: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let bit = (flags != 0).then(|| flags.trailing_zeros() as u8)?;
        flags &= flags - 1;
        Some(bit)
    })
}

impl Legend {
    pub fn new<'a>(
        rules: &Rules,
        living: impl IntoIterator<Item = &'a ActorState>,
        departed: impl IntoIterator<Item = &'a Departed>,
    ) -> Self {
        let mut legend = Self {
            rules_hash: rules.hash(),
            row: Layout::of_actor(rules),
            tags: BTreeMap::new(),
            effects: BTreeMap::new(),
            abilities: BTreeMap::new(),
            cooldown_groups: BTreeMap::new(),
            fields: BTreeMap::new(),
            flags: BTreeMap::new(),
            archetypes: BTreeMap::new(),
        };
        for state in living {
            legend.add_actor(rules, state);
        }
        for gone in departed {
            legend.add_actor(rules, &gone.state);
            gone.tags.iter().for_each(|it| legend.add_tag(rules, it.0));
        }
        legend
    }

    fn add_actor(&mut self, rules: &Rules, state: &ActorState) {
        let archetypes = state.summons.iter().map(|it| it.0).chain(state.archetype);
        self.archetypes
            .extend(archetypes.map(|id| (id, rules.name(id).into())));
        state
            .motion
            .displacement
            .iter()
            .for_each(|it| self.add_sweep(rules, it));
        for &(tag, _) in &state.tags {
            self.add_tag(rules, tag);
        }
        for &(ability, _) in &state.grants {
            self.add_ability(rules, ability);
        }
        for it in &state.effects {
            self.add_effect(rules, it.effect);
            self.add_origin(rules, &it.context, None);
        }
        for it in &state.flights {
            self.add_effect(rules, it.effect);
            self.add_origin(rules, &it.context, None);
        }
        for it in &state.activations {
            self.add_ability(rules, it.ability);
            self.add_origin(rules, &it.context, it.cause);
        }
        if let Some(it) = &state.queued {
            self.add_ability(rules, it.ability);
            self.add_origin(rules, &it.context, it.cause);
        }
        for it in &state.cooldowns {
            self.add_ability(rules, it.ability);
            let name = || rules.defs().cooldown_groups[it.group as usize].clone();
            self.cooldown_groups.entry(it.group).or_insert_with(name);
        }
    }

    pub fn add_sweep(&mut self, rules: &Rules, sweep: &SweepState) {
        self.add_origin(rules, &sweep.context, sweep.cause);
        if let Some(it) = &sweep.effect {
            self.add_origin(rules, &it.context, Some(Cause::Effect(it.effect)));
        }
    }

    fn add_origin(&mut self, rules: &Rules, context: &Context, cause: Option<Cause>) {
        match cause {
            Some(Cause::Effect(effect)) => self.add_effect(rules, effect),
            Some(Cause::Ability(ability)) => self.add_ability(rules, ability),
            None => {}
        }
        if let Some(ability) = context.ability() {
            self.add_ability(rules, ability);
        }
        for bit in bits(context.flags) {
            let name = || rules.flag(bit).map_or("?", |id| rules.name(id)).into();
            self.flags.entry(bit).or_insert_with(name);
        }
        for &(field, value) in context.rare.iter().flat_map(|rare| &rare.fields) {
            let name = || rules.name(field).into();
            self.fields.entry(field).or_insert_with(name);
            if let FieldValue::Tag(tag) = value {
                self.add_tag(rules, tag);
            }
        }
    }

    fn add_tag(&mut self, rules: &Rules, id: TagId) {
        self.tags.entry(id).or_insert_with(|| rules.name(id).into());
    }

    fn add_effect(&mut self, rules: &Rules, id: EffectId) {
        self.effects.entry(id).or_insert_with(|| EffectEntry {
            name: rules.name(id).into(),
            vars: Layout::of_effect(rules, id),
        });
    }

    fn add_ability(&mut self, rules: &Rules, id: AbilityId) {
        self.abilities.entry(id).or_insert_with(|| AbilityEntry {
            name: rules.name(id).into(),
            vars: Layout::of_ability(rules, id),
            landmarks: landmarks(rules, id),
        });
    }
}
