//! What `spellwire-net` needs from a world.

use crate::state::ActorState;
use crate::store::Follower;
use crate::{ActorId, PhaseId, Rules, Seed, Tick, Time, Vec3, World, WorldError};

/// What a server and a predicting client do with a world.
pub trait Replication: Sized {
    /// A client's world, which holds its own actor alone, as it was at the end of a tick.
    ///
    /// # Errors
    /// If the state does not fit the rules.
    fn predicting(
        rules: Rules,
        actor: ActorId,
        tick: Tick,
        state: &ActorState,
    ) -> Result<Self, WorldError>;

    /// Takes a client's world back, or forward, to its actor's state at the end of a tick.
    ///
    /// # Errors
    /// If the state does not fit the rules.
    fn restore(&mut self, tick: Tick, state: &ActorState) -> Result<(), WorldError>;

    /// Copies what an actor's owner may know of it, using the buffers that `state` has.
    ///
    /// # Errors
    /// If the actor has gone.
    fn owner_state(&self, actor: ActorId, state: &mut ActorState) -> Result<(), WorldError>;

    /// Tells a client's world the server's phase. It raises no `phase` event.
    fn follow_phase(&mut self, phase: PhaseId);

    /// Tells a client's world the centre and radius of each solid actor, and says whether they changed.
    fn set_obstacles(&mut self, obstacles: impl Iterator<Item = (Vec3, f64)>) -> bool;

    /// Whether the game holds the positions, so that an actor may move with no change being noted.
    fn is_moved_by_game(&self) -> bool;

    /// Starts or stops noting which actors change.
    fn track_changes(&mut self, on: bool);

    /// Adds the actors that were spawned or despawned, or may have changed, since the last call.
    fn drain_changed(&mut self, into: &mut Vec<ActorId>);
}

impl Replication for World {
    fn predicting(
        rules: Rules,
        actor: ActorId,
        tick: Tick,
        state: &ActorState,
    ) -> Result<Self, WorldError> {
        if actor.index() >= crate::limits::ACTORS {
            return Err(WorldError::NoSuchActor(actor));
        }
        let mut world = Self::new(rules, Seed(0));
        let store = &mut world.store;
        store.predicting = true;
        store.actors.first_index = actor.index;
        store.events.truncate(0);
        store.admit(world.rules.plan(), actor);
        world.restore(tick, state)?;
        Ok(world)
    }

    fn restore(&mut self, tick: Tick, state: &ActorState) -> Result<(), WorldError> {
        let actor = self.actors().next().filter(|_| self.store.predicting);
        let actor = actor.ok_or(WorldError::Malformed(
            "only a client's world can be restored",
        ))?;
        state.validate(&self.rules).map_err(WorldError::Malformed)?;
        let now = self.rules.tick_rate().time_of(tick);
        if now > Time::LONGEST {
            return Err(WorldError::Limit("the age of a world"));
        }
        self.store.tick = tick;
        self.store.now = now;
        self.store.finished = true;
        self.store.timers.reset(tick);
        let mut engine = self.engine();
        engine.restore(actor, state);
        engine.rejoin_auras(actor);
        Ok(())
    }

    fn owner_state(&self, actor: ActorId, state: &mut ActorState) -> Result<(), WorldError> {
        self.check().actor(actor)?;
        self.view().state_into(actor, state);
        if self.store.space_holds_positions && self.rules.has_movement() {
            let position = self.view().position(actor).filter(|it| it.is_finite());
            state.position = position.unwrap_or(state.position);
        }
        state.redact(&self.rules, actor);
        Ok(())
    }

    fn follow_phase(&mut self, phase: PhaseId) {
        if self.store.predicting && self.rules.contains(phase) && phase != self.phase() {
            self.act(|engine| engine.follow_phase(phase));
        }
    }

    fn set_obstacles(&mut self, obstacles: impl Iterator<Item = (Vec3, f64)>) -> bool {
        let known = &mut self.store.ground.obstacles;
        let old = known.len();
        known.extend(obstacles);
        let has_changed = known[..old] != known[old..];
        known.drain(..old);
        has_changed
    }

    fn is_moved_by_game(&self) -> bool {
        self.store.space_holds_positions
    }

    fn track_changes(&mut self, on: bool) {
        self.store.actors.track_changes(Follower::Replication, on);
    }

    fn drain_changed(&mut self, into: &mut Vec<ActorId>) {
        self.store.actors.drain_changed(Follower::Replication, into);
    }
}
