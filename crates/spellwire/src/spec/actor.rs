//! An actor to spawn.

use serde::{Deserialize, Serialize};

use crate::vm::Formula;
use crate::{AbilityId, ArchetypeId, AttributeId, EffectId, TagId, Team, Vec3};

/// An actor to spawn: an archetype, and whatever this one has besides.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ActorSpec {
    pub(crate) archetype: Option<ArchetypeId>,
    pub(crate) attributes: Vec<(AttributeId, f64)>,
    /// Bases that are formulas. Only archetypes and scenarios have them.
    #[serde(skip)]
    pub(crate) formulas: Vec<(AttributeId, Formula)>,
    /// Takes the place of the rules' `spawn_order`, where that cannot suit these bases.
    #[serde(skip)]
    pub(crate) order: Option<Vec<AttributeId>>,
    pub(crate) tags: Vec<TagId>,
    pub(crate) abilities: Vec<(AbilityId, f64)>,
    pub(crate) effects: Vec<(EffectId, f64)>,
    pub(crate) player: bool,
    pub(crate) team: Team,
    pub(crate) position: Vec3,
}

impl ActorSpec {
    /// An actor with nothing but the attributes' own starting values, on team 1, at the origin.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces an attribute's starting value.
    #[must_use]
    pub fn with_attribute(mut self, attribute: AttributeId, base: f64) -> Self {
        self.attributes.push((attribute, base));
        self
    }

    /// Adds a tag.
    #[must_use]
    pub fn with_tag(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }

    /// Grants an ability at a level.
    #[must_use]
    pub fn with_ability(mut self, ability: AbilityId, level: f64) -> Self {
        self.abilities.push((ability, level));
        self
    }

    /// Applies an effect at a level, with the actor as its source.
    #[must_use]
    pub fn with_effect(mut self, effect: EffectId, level: f64) -> Self {
        self.effects.push((effect, level));
        self
    }

    /// Says whether a player drives it. A player cannot ask for server-only, passive or
    /// triggered abilities.
    #[must_use]
    pub fn with_player(mut self, player: bool) -> Self {
        self.player = player;
        self
    }

    /// Sets the team.
    #[must_use]
    pub fn with_team(mut self, team: Team) -> Self {
        self.team = team;
        self
    }

    /// Sets the position.
    #[must_use]
    pub fn with_position(mut self, position: impl Into<Vec3>) -> Self {
        self.position = position.into();
        self
    }
}

impl From<ArchetypeId> for ActorSpec {
    fn from(archetype: ArchetypeId) -> Self {
        Self {
            archetype: Some(archetype),
            ..Self::default()
        }
    }
}
