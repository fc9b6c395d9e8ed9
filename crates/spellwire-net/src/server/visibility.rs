//! Who sees whom.

use spellwire::ActorId;

use super::replication::actor::ReplicatedActor;
use super::{Group, PlayerId, Server, ServerError};

impl Server {
    /// Shows `actor` in `group` and no other, and has its player see that group.
    ///
    /// # Errors
    ///
    /// If the actor is gone.
    pub fn set_group(&mut self, actor: ActorId, group: Group) -> Result<(), ServerError> {
        let replicated = self.replicated(actor)?;
        replicated.home = group;
        replicated.groups.clear();
        replicated.groups.push(group);
        Ok(())
    }

    /// Shows `actor` in one more group.
    ///
    /// # Errors
    ///
    /// If the actor is gone.
    pub fn show(&mut self, actor: ActorId, group: Group) -> Result<(), ServerError> {
        self.hide(actor, group)?;
        self.replicated(actor)?.groups.push(group);
        Ok(())
    }

    /// Takes `actor` out of the view of `group`. Its own player goes on seeing what it saw.
    ///
    /// # Errors
    ///
    /// If the actor is gone.
    pub fn hide(&mut self, actor: ActorId, group: Group) -> Result<(), ServerError> {
        self.replicated(actor)?
            .groups
            .retain(|shown| *shown != group);
        Ok(())
    }

    /// Has `player` see `group`, wherever its actor is; or, with `None`, its actor's group again.
    /// A player without an actor sees the group that it saw last, at first group 0.
    pub fn watch(&mut self, player: PlayerId, group: Option<Group>) {
        self.update_player(player, |player| player.watching = group);
        if let Some(client) = self.client_of(player)
            && let Some(connection) = self.connections.get_mut(&client)
        {
            connection.watching = group;
        }
    }

    /// What is replicated of a living actor, to change.
    pub(super) fn replicated(
        &mut self,
        actor: ActorId,
    ) -> Result<&mut ReplicatedActor, ServerError> {
        if !self.world.contains(actor) {
            return Err(ServerError::NoSuchActor(actor));
        }
        Ok(self.replicator.touch(actor))
    }
}
