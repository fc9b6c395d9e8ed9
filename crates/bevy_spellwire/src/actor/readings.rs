//! An actor's attributes and tags, as components that change only when they do.

use bevy_ecs::prelude::*;
use spellwire::{AttributeId, Reading, Rules, TagId};

use crate::{Spellwire, Team};

/// The current values of an actor's attributes. On a client, a hidden one reads 0.
///
/// `Changed<Attributes>` matches only when a value has changed.
#[derive(Component, Clone, Debug, Default)]
pub struct Attributes {
    rules: Option<Rules>,
    values: Vec<f64>,
}

/// An actor's tags, with their parents.
///
/// `Changed<Tags>` matches only when a count has changed.
#[derive(Component, Clone, Debug, Default)]
pub struct Tags {
    rules: Option<Rules>,
    counts: Vec<(TagId, u32)>,
}

impl Attributes {
    /// An attribute's value, unless the rules lack it or the entity has yet to become an actor.
    pub fn get(&self, attribute: &str) -> Option<f64> {
        let attribute = self.rules.as_ref()?.attribute(attribute).ok()?;
        self.values.get(attribute.index()).copied()
    }

    /// Every attribute and its value, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        let names = self
            .rules
            .iter()
            .flat_map(|rules| rules.all::<AttributeId>().map(|id| rules.name(id)));
        names.zip(self.values.iter().copied())
    }
}

impl Tags {
    /// Whether the actor has a tag, or one below it.
    pub fn has(&self, tag: &str) -> bool {
        self.count(tag) > 0
    }

    /// How many times the actor has a tag, those below it included.
    pub fn count(&self, tag: &str) -> u32 {
        let found = self.iter().find(|&(name, _)| name == tag);
        found.map_or(0, |(_, count)| count)
    }

    /// Every tag that the actor has, and its count.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.rules.iter().flat_map(|rules| {
            self.counts
                .iter()
                .map(|&(tag, count)| (rules.name(tag), count))
        })
    }
}

/// Brings an entity's components up to date, and touches only those that differ.
pub(crate) fn refresh(world: &mut World, entity: Entity) {
    let spellwire = world.resource::<Spellwire>();
    let Some((view, actor)) = spellwire.view().zip(spellwire.actor(entity)) else {
        return;
    };
    let (counts, team) = match (spellwire.client(), spellwire.world()) {
        (Some(client), _) if client.contains(actor) => {
            let team = Team(view.read(actor, Reading::Team) as i32);
            (Vec::from_iter(client.tags(actor)), Some(team))
        }
        (None, Some(game)) => (game.tags(actor).collect(), None),
        _ => return,
    };
    let rules = view.rules().clone();
    let read = |attribute| view.read(actor, Reading::Current(attribute));
    let values = Vec::from_iter(rules.all().map(read));
    let is_stale = |old: &Option<Rules>| old.as_ref().map(Rules::hash) != Some(rules.hash());

    if let Some(mut old) = world.get_mut::<Attributes>(entity)
        && (is_stale(&old.rules) || old.values != values)
    {
        *old = Attributes {
            rules: Some(rules.clone()),
            values,
        };
    }
    if let Some(mut old) = world.get_mut::<Tags>(entity)
        && (is_stale(&old.rules) || old.counts != counts)
    {
        *old = Tags {
            rules: Some(rules.clone()),
            counts,
        };
    }
    if let Some((mut old, team)) = world.get_mut::<Team>(entity).zip(team) {
        old.set_if_neq(team);
    }
}
