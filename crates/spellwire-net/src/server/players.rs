//! Which player has which actor and which connection.

use spellwire::internals::Replication;
use spellwire::internals::state::ActorState;
use spellwire::{AbilityId, ActorId, Vec3, World};

use super::connection::possession::Possession;
use super::{ClientId, Group, PlayerId, Server, ServerError};

/// What outlasts a connection.
#[derive(Debug, Default)]
pub(super) struct Player {
    pub client: Option<ClientId>,
    pub actor: Option<ActorId>,
    pub watching: Option<Group>,
}

impl Server {
    /// Gives `actor` to `player`, connected or not, and marks it as a player's. The player's earlier
    /// actor and the actor's earlier player are released.
    ///
    /// # Errors
    ///
    /// If the actor is gone.
    pub fn assign(&mut self, player: PlayerId, actor: ActorId) -> Result<(), ServerError> {
        let earlier = self.replicated(actor)?.owner;
        if earlier == Some(player) {
            return Ok(());
        }
        if let Some(earlier) = earlier {
            self.unassign(earlier);
        } else if self.world.is_player(actor) {
            // It may come from a save, in which its player was holding keys.
            let_go(&mut self.world, actor);
        }
        self.unassign(player);
        self.world
            .set_player(actor, true)
            .map_err(|_| ServerError::NoSuchActor(actor))?;
        self.replicated(actor)?.owner = Some(player);
        self.update_player(player, |player| player.actor = Some(actor));
        if let Some(client) = self.client_of(player) {
            self.possess(client, Some(actor));
        }
        Ok(())
    }

    /// Takes its actor from `player`, who then only watches. The actor stays in the world, no
    /// longer marked as a player's, and the keys that the player held come up.
    pub fn unassign(&mut self, player: PlayerId) {
        let Some(actor) = self.players.get(&player).and_then(|player| player.actor) else {
            return;
        };
        if let Some(client) = self.client_of(player) {
            self.possess(client, None);
            let_go(&mut self.world, actor);
        }
        // An actor that has gone has no mark to take off.
        let _ = self.world.set_player(actor, false);
        self.replicator.touch(actor).owner = None;
        self.update_player(player, |player| player.actor = None);
    }

    /// The living actor of `player`.
    pub fn actor_of(&self, player: PlayerId) -> Option<ActorId> {
        self.players
            .get(&player)?
            .actor
            .filter(|&actor| self.world.contains(actor))
    }

    /// The player of `actor`.
    pub fn player_of(&self, actor: ActorId) -> Option<PlayerId> {
        self.replicator.actors.get(&actor)?.owner
    }

    /// The connection of `player`, if it has joined.
    pub fn client_of(&self, player: PlayerId) -> Option<ClientId> {
        self.players.get(&player)?.client
    }

    /// Starts a new epoch for `client`, with `actor` or without one.
    pub(super) fn possess(&mut self, client: ClientId, actor: Option<ActorId>) {
        let Some(connection) = self.connections.get_mut(&client) else {
            return;
        };
        // A client has no picture of its own actor from outside, so a change needs a new roster.
        connection.room = None;
        if let Some(old) = connection.unpossess() {
            self.replicator.touch(old.actor).commands_run = old.progress.commands_run;
        }
        connection.possession =
            actor.map(|actor| Possession::new(actor, self.replicator.touch(actor).commands_run));
    }

    /// Changes what is known of a player, and forgets one of whom nothing is left to know.
    pub(super) fn update_player(&mut self, id: PlayerId, change: impl FnOnce(&mut Player)) {
        let player = self.players.entry(id).or_default();
        change(player);
        if player.client.is_none() && player.actor.is_none() && player.watching.is_none() {
            self.players.remove(&id);
        }
    }
}

/// Releases every key that an actor's player may have been holding, and its direction.
pub(super) fn let_go(world: &mut World, actor: ActorId) {
    let rules = world.rules().clone();
    let is_held = |ability: &AbilityId| rules.waits_for_release(*ability);
    // An ability that ends on its release may start a queued one, which the second pass finds.
    for _ in 0..2 {
        let mut held: Vec<_> = world.running(actor).filter(is_held).collect();
        held.sort_unstable();
        held.dedup();
        for ability in held {
            // This fails only if the actor has gone.
            let _ = world.release(actor, ability);
        }
    }
    let mut state = ActorState::default();
    if world.owner_state(actor, &mut state).is_err() {
        return;
    }
    if let Some(queued) = state.queued.filter(|queued| is_held(&queued.ability)) {
        let _ = world.cancel(actor, queued.ability);
    }
    // A chase is the rules' doing, and leaving is no way out of one.
    if state.motion.walk != Vec3::ZERO && state.motion.chase.is_none() {
        let _ = world.walk(actor, Vec3::ZERO);
    }
}
