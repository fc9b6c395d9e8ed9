//! Walking and facing, and what a game asks about bodies, summons and shots.

use crate::record::Input;
use crate::{ActorId, Body, Rules, Shot, ShotKind, Up, Vec3, Wall, World, WorldError};

impl World {
    /// Makes an actor hold a direction, at the rules' `[movement]` speed, until the next call. Only
    /// the part along the ground counts, whatever its length, and zero stops. It ends a `chase`.
    ///
    /// # Errors
    /// If the actor has gone, the direction is not finite, or the rules have no `[movement]`.
    pub fn walk(&mut self, actor: ActorId, direction: impl Into<Vec3>) -> Result<(), WorldError> {
        let direction = direction.into();
        self.check().actor(actor)?;
        if !direction.is_finite() {
            return Err(WorldError::NotFinite("direction"));
        } else if !self.rules.has_movement() {
            return Err(WorldError::Malformed(
                "the rules have no `[movement]`, so actors do not walk",
            ));
        }
        self.note(|| Input::Walk(actor, direction));
        self.act(|engine| engine.walk(actor, direction));
        Ok(())
    }

    /// The direction that an actor holds: of length 1, or zero.
    ///
    /// # Errors
    /// If the actor has gone.
    pub fn walking(&self, actor: ActorId) -> Result<Vec3, WorldError> {
        Ok(self.check().body(actor)?.motion.walk)
    }

    /// Whether a `displace` step is carrying an actor.
    pub fn is_displaced(&self, actor: ActorId) -> bool {
        self.store
            .actors
            .get(actor)
            .is_some_and(|it| it.motion.displacement.is_some())
    }

    /// How often an actor has been teleported, or displaced at once. Do not interpolate its position
    /// across a change of this.
    pub fn jumps(&self, actor: ActorId) -> u32 {
        self.store.actors.get(actor).map_or(0, |it| it.motion.jumps)
    }

    /// The way that an actor faces, of length 1.
    ///
    /// # Errors
    /// If the actor has gone.
    pub fn facing(&self, actor: ActorId) -> Result<Vec3, WorldError> {
        Ok(self.check().body(actor)?.motion.facing)
    }

    /// Turns an actor.
    ///
    /// # Errors
    /// If the actor has gone, or the direction has no length or is not finite.
    pub fn set_facing(
        &mut self,
        actor: ActorId,
        facing: impl Into<Vec3>,
    ) -> Result<(), WorldError> {
        let facing = facing.into();
        self.check().actor(actor)?;
        let direction = facing.direction().ok_or(WorldError::Malformed(
            "a facing must be finite, and have a length",
        ))?;
        self.note(|| Input::SetFacing(actor, facing));
        self.store.actors[actor].motion.facing = direction;
        self.store.actors.mark_changed(actor);
        Ok(())
    }

    /// An actor's body as it is now, effects included.
    ///
    /// # Errors
    /// If the actor has gone.
    pub fn body(&self, actor: ActorId) -> Result<Body, WorldError> {
        Ok(self.check().body(actor)?.body)
    }

    /// An actor's living summons, oldest first. [`View::summoner`](crate::View::summoner) asks the other way.
    pub fn summons(&self, actor: ActorId) -> impl Iterator<Item = ActorId> + '_ {
        self.store
            .actors
            .get(actor)
            .into_iter()
            .flat_map(|it| &it.summons)
            .map(|it| it.1)
    }

    /// Every shot in flight, each with the actor that fired it. Its `from` is where it is now.
    pub fn shots(&self) -> impl Iterator<Item = (ActorId, Shot)> + '_ {
        self.store
            .ground
            .shots
            .iter()
            .map(|it| (it.sweep.holder, Shot::of(it, &self.rules)))
    }
}

impl Rules {
    /// Whether the rules have `[movement]`, so that actors walk.
    pub fn has_movement(&self) -> bool {
        self.defs().space.speed.is_some()
    }

    /// The axis that points up.
    pub fn up(&self) -> Up {
        self.defs().space.walls.up
    }

    /// The walls of `[space]`.
    pub fn walls(&self) -> &[Wall] {
        self.defs().space.walls.all()
    }

    /// The name that an `emit` step gives its shots, or `?` for a kind that these rules do not have.
    pub fn shot_name(&self, kind: ShotKind) -> &str {
        self.defs()
            .space
            .shot_names
            .get(kind.index())
            .map_or("?", String::as_str)
    }

    /// Every kind of shot that these rules can fire.
    pub fn shot_kinds(&self) -> impl ExactSizeIterator<Item = ShotKind> + use<> {
        (0..self.defs().space.shot_names.len()).map(ShotKind::from_index)
    }
}
