//! An actor to spawn.

use serde::{Deserialize, Serialize};

use crate::space::BodyChange;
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
    #[serde(default)]
    pub(crate) facing: Option<Vec3>,
    #[serde(default)]
    pub(crate) body: BodyChange,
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

    /// Makes it a sphere this large.
    #[must_use]
    pub fn with_radius(mut self, radius: f64) -> Self {
        self.body.radius = Some(radius);
        self
    }

    /// Says whether shots, areas and `target` steps can take it.
    #[must_use]
    pub fn with_targetable(mut self, targetable: bool) -> Self {
        self.body.targetable = Some(targetable);
        self
    }

    /// Says whether it is hidden from other teams.
    #[must_use]
    pub fn with_hidden(mut self, hidden: bool) -> Self {
        self.body.hidden = Some(hidden);
        self
    }

    /// Says whether it is a wall to everyone else.
    #[must_use]
    pub fn with_solid(mut self, solid: bool) -> Self {
        self.body.solid = Some(solid);
        self
    }

    /// Says whether others' steps can move it.
    #[must_use]
    pub fn with_movable(mut self, movable: bool) -> Self {
        self.body.movable = Some(movable);
        self
    }

    /// Sets the way that it faces.
    #[must_use]
    pub fn with_facing(mut self, facing: impl Into<Vec3>) -> Self {
        self.facing = Some(facing.into());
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
