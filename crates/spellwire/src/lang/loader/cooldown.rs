//! Which cooldown each ability has.

use std::collections::{BTreeMap, BTreeSet};

use super::{Loader, TagUse};
use crate::source::table::Field;
use crate::source::table::Section;
use crate::{AbilityId, TagId};

/// It is gathered first, since any `modify_cooldown` step may need it.
#[derive(Default)]
pub(crate) struct Cooldowns {
    names: Vec<String>,
    of_abilities: Vec<Option<u32>>,
    /// For each tag that some ability has, itself or as a parent.
    under_tags: BTreeMap<TagId, BTreeSet<u32>>,
}

impl Cooldowns {
    pub fn gather(loader: &Loader, abilities: &Section) -> Self {
        let mut cooldowns = Self::default();
        let mut groups = BTreeMap::new();
        for (name, field) in abilities {
            let group = field.node.entry("cooldown").map(|cooldown| {
                let label = match cooldown
                    .node
                    .entry("group")
                    .and_then(|group| group.node.as_str())
                {
                    // A group is not the cooldown of the ability that happens to have its name.
                    Some(group) if abilities.contains_key(group) => format!("{group} (group)"),
                    group => group.unwrap_or(name).to_owned(),
                };
                *groups.entry(label).or_insert_with_key(|label| {
                    cooldowns.names.push(label.clone());
                    cooldowns.names.len() as u32 - 1
                })
            });
            cooldowns.of_abilities.push(group);
            let names = field
                .node
                .entry("tags")
                .into_iter()
                .flat_map(|tags| field.child(tags).items());
            for tag in loader.tag_list(names.filter_map(Field::word), TagUse::OnAbility) {
                for tag in loader.tags().lineage(tag) {
                    cooldowns.under_tags.entry(tag).or_default().extend(group);
                }
            }
        }
        cooldowns
    }

    pub fn names(&self) -> Vec<String> {
        self.names.clone()
    }

    pub fn group_of(&self, ability: AbilityId) -> Option<u32> {
        self.of_abilities[ability.index()]
    }

    pub fn groups_under(&self, tag: TagId) -> Option<&BTreeSet<u32>> {
        self.under_tags.get(&tag)
    }

    pub fn tags(&self) -> impl Iterator<Item = TagId> {
        self.under_tags.keys().copied()
    }
}
