//! Actors: spawning them, placing them, and giving them tags.

use crate::record::Input;
use crate::{ActorId, ActorSpec, ArchetypeId, TagId, Team, Vec3, World, WorldError};

impl World {
    /// Spawns an actor from an [`ActorSpec`] or an archetype. It gets its tags, its attributes,
    /// its abilities and then its effects.
    ///
    /// # Errors
    /// If the spec does not fit the rules, or the world is full.
    pub fn spawn(&mut self, spec: impl Into<ActorSpec>) -> Result<ActorId, WorldError> {
        let spec = spec.into();
        self.check().authority()?;
        self.check().actor_spec(&spec)?;
        self.note(|| Input::Spawn(spec.clone()));
        Ok(self.act(|engine| engine.spawn(&spec)))
    }

    /// Cancels an actor's abilities and removes its effects, with their events but without their
    /// steps, and then removes it. The effects that it put on others run on.
    ///
    /// # Errors
    /// If the actor has gone.
    pub fn despawn(&mut self, actor: ActorId) -> Result<(), WorldError> {
        self.check().authority()?;
        self.check().actor(actor)?;
        self.note(|| Input::Despawn(actor));
        self.act(|engine| engine.despawn(actor));
        Ok(())
    }

    /// Whether an actor is in the world.
    #[inline]
    pub fn contains(&self, actor: ActorId) -> bool {
        self.store.actors.contains(actor)
    }

    /// Every actor, by index.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.store.actors.ids()
    }

    /// Where an actor is.
    ///
    /// # Errors
    /// If the actor has gone, or the game's [`Space`](crate::Space) does not know it.
    pub fn position(&self, actor: ActorId) -> Result<Vec3, WorldError> {
        self.check().actor(actor)?;
        self.store
            .position(actor)
            .ok_or(WorldError::NoSuchActor(actor))
    }

    /// Tells the world where an actor is, for areas, auras and ranges.
    ///
    /// With `[movement]`, a move of more than a metre counts as a [jump](World::jumps), so that
    /// clients draw no glide to the new place.
    ///
    /// # Errors
    /// If the actor has gone, or the position is not finite.
    pub fn set_position(
        &mut self,
        actor: ActorId,
        position: impl Into<Vec3>,
    ) -> Result<(), WorldError> {
        let position = position.into();
        self.check().actor(actor)?;
        self.check().position(position)?;
        self.note(|| Input::SetPosition(actor, position));
        let moved = &mut self.store.actors[actor];
        if self.rules.has_movement() && moved.position.distance(position) > 1.0 {
            (moved.came_from, moved.motion.jumps) = (None, moved.motion.jumps.wrapping_add(1));
        }
        self.engine().set_position(actor, position);
        Ok(())
    }

    /// The archetype that an actor was spawned from. None if it had none, or has gone.
    pub fn archetype(&self, actor: ActorId) -> Option<ArchetypeId> {
        self.store.actors.get(actor)?.archetype
    }

    /// An actor's team.
    ///
    /// # Errors
    /// If the actor has gone.
    pub fn team(&self, actor: ActorId) -> Result<Team, WorldError> {
        Ok(self.check().body(actor)?.team)
    }

    /// Moves an actor to a team.
    ///
    /// # Errors
    /// If the actor has gone.
    pub fn set_team(&mut self, actor: ActorId, team: Team) -> Result<(), WorldError> {
        self.check().actor(actor)?;
        self.note(|| Input::SetTeam(actor, team));
        self.act(|engine| engine.change_team(actor, team));
        Ok(())
    }

    /// Whether a player drives an actor. False for one that has gone.
    pub fn is_player(&self, actor: ActorId) -> bool {
        self.store
            .actors
            .get(actor)
            .is_some_and(|actor| actor.player)
    }

    /// Says whether a player drives an actor. See [`ActorSpec::with_player`].
    ///
    /// # Errors
    /// If the actor has gone.
    pub fn set_player(&mut self, actor: ActorId, player: bool) -> Result<(), WorldError> {
        self.check().actor(actor)?;
        self.note(|| Input::SetPlayer(actor, player));
        self.store.actors[actor].player = player;
        self.store.actors.mark_changed(actor);
        Ok(())
    }

    /// Gives an actor one count of a tag.
    ///
    /// # Errors
    /// If the actor has gone, or the tag is not of these rules.
    pub fn add_tag(&mut self, on: ActorId, tag: TagId) -> Result<(), WorldError> {
        self.change_tag(on, tag, true).map(drop)
    }

    /// Takes back one count of exactly this tag, of those that the game or the archetype gave.
    /// Says whether there was one.
    ///
    /// # Errors
    /// If the actor has gone, or the tag is not of these rules.
    pub fn remove_tag(&mut self, on: ActorId, tag: TagId) -> Result<bool, WorldError> {
        self.change_tag(on, tag, false)
    }

    fn change_tag(&mut self, on: ActorId, tag: TagId, adding: bool) -> Result<bool, WorldError> {
        self.check().actor(on)?;
        self.check().id(tag)?;
        self.note(|| Input::ChangeTag(on, tag, adding));
        Ok(self.act(|engine| engine.change_own_tag(on, tag, adding)))
    }
}
