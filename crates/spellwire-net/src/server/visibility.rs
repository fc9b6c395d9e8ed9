//! Who owns which actor, who sees whom, and the game's own data.

use spellwire::ActorId;

use super::seat::Seat;
use super::stage::Portrait;
use super::{ClientId, Group, Player, PlayerId, Server, ServerError};
use crate::limits::MAX_GAME_STATE_BYTES;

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
        earlier
            .into_iter()
            .chain([player])
            .for_each(|player| self.unassign(player));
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

    /// Shows `actor` in `group` and no other, and has its player see that group.
    ///
    /// # Errors
    ///
    /// If the actor is gone.
    pub fn set_group(&mut self, actor: ActorId, group: Group) -> Result<(), ServerError> {
        let portrait = self.portrait(actor)?;
        portrait.home = group;
        portrait.groups.clear();
        portrait.groups.push(group);
        Ok(())
    }

    /// Shows `actor` in one more group.
    ///
    /// # Errors
    ///
    /// If the actor is gone.
    pub fn show(&mut self, actor: ActorId, group: Group) -> Result<(), ServerError> {
        self.hide(actor, group)?;
        self.portrait(actor)
            .map(|portrait| portrait.groups.push(group))
    }

    /// Takes `actor` out of the view of `group`. Its own player goes on seeing what it saw.
    ///
    /// # Errors
    ///
    /// If the actor is gone.
    pub fn hide(&mut self, actor: ActorId, group: Group) -> Result<(), ServerError> {
        self.portrait(actor)
            .map(|portrait| portrait.groups.retain(|shown| *shown != group))
    }

    /// Has `player` see `group`, wherever its actor is; or, with `None`, its actor's group again.
    /// A player without an actor sees the group that it saw last, at first group 0.
    pub fn watch(&mut self, player: PlayerId, group: Option<Group>) {
        self.update_player(player, |player| player.watching = group);
        if let Some(connection) = self
            .client_of(player)
            .and_then(|c| self.connections.get_mut(&c))
        {
            connection.watching = group;
        }
    }

    /// What the actor's client gave [`Client::set_game_input`](crate::Client::set_game_input) for this tick,
    /// or else its latest input before that. Empty without a client.
    pub fn game_input(&self, actor: ActorId) -> &[u8] {
        let client = self
            .player_of(actor)
            .and_then(|player| self.client_of(player));
        let seat = client.and_then(|client| self.connections.get(&client)?.seat.as_ref());
        seat.map_or(&[], |seat| &seat.input.bytes)
    }

    /// Sets the game's own state of `actor` at the end of this tick, such as its position. Observers
    /// get it when it changes, and its owner with every send.
    ///
    /// # Errors
    ///
    /// If the actor is gone, or the state is over [`MAX_GAME_STATE_BYTES`].
    pub fn set_game_state(&mut self, actor: ActorId, state: &[u8]) -> Result<(), ServerError> {
        if state.len() > MAX_GAME_STATE_BYTES {
            return Err(ServerError::GameStateTooLong(state.len()));
        }
        let known = self
            .stage
            .portraits
            .get(&actor)
            .filter(|_| self.world.contains(actor));
        if known.is_none_or(|portrait| portrait.game_state != state) {
            let portrait = self.portrait(actor)?;
            state.clone_into(&mut portrait.game_state);
            portrait.game_state_changed = true;
        }
        Ok(())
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
        if matches!(
            player,
            Player {
                client: None,
                actor: None,
                watching: None
            }
        ) {
            self.players.remove(&id);
        }
    }

    fn portrait(&mut self, actor: ActorId) -> Result<&mut Portrait, ServerError> {
        if !self.world.contains(actor) {
            return Err(ServerError::NoSuchActor(actor));
        }
        Ok(self.stage.touch(actor))
    }
}
