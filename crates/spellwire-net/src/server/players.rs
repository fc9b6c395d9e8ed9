//! Which player has which actor and which connection.

use spellwire::ActorId;

use super::seat::Seat;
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
        let earlier = self.portrait(actor)?.owner;
        if earlier == Some(player) {
            return Ok(());
        }
        if let Some(earlier) = earlier {
            self.unassign(earlier);
        }
        self.unassign(player);
        self.world
            .set_player(actor, true)
            .map_err(|_| ServerError::NoSuchActor(actor))?;
        self.portrait(actor)?.owner = Some(player);
        self.update_player(player, |player| player.actor = Some(actor));
        if let Some(client) = self.client_of(player) {
            self.seat(client, Some(actor));
        }
        Ok(())
    }

    /// Takes its actor from `player`, who then only watches. The actor stays in the world.
    pub fn unassign(&mut self, player: PlayerId) {
        let Some(actor) = self.players.get(&player).and_then(|player| player.actor) else {
            return;
        };
        if let Some(client) = self.client_of(player) {
            self.seat(client, None);
        }
        self.stage.touch(actor).owner = None;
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
        self.stage.portraits.get(&actor)?.owner
    }

    /// The connection of `player`, if it has joined.
    pub fn client_of(&self, player: PlayerId) -> Option<ClientId> {
        self.players.get(&player)?.client
    }

    /// Starts a new epoch for `client`, with `actor` or without one.
    pub(super) fn seat(&mut self, client: ClientId, actor: Option<ActorId>) {
        let Some(connection) = self.connections.get_mut(&client) else {
            return;
        };
        // A client has no picture of its own actor from outside, so a change needs a new roster.
        connection.group = None;
        if let Some(old) = connection.vacate() {
            self.stage.touch(old.actor).commands_run = old.commands_run;
        }
        connection.seat = actor.map(|actor| Seat::new(actor, self.stage.touch(actor).commands_run));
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
