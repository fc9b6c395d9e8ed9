//! Why something that the game asked for was not done.

use bevy_ecs::prelude::*;
use spellwire::{DescribeError, UnknownName, WorldError};
use spellwire_net::{CommandError, GameInputError, MessageError, ServerError};

use crate::Failed;

/// What a [`Failed`] event reports.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rules are not loaded yet, or there is no [`Role`](crate::Role).
    #[error("no match is running")]
    NoMatch,
    /// The entity has no [`Actor`](crate::Actor), or is gone.
    #[error("the entity {0} is not an actor")]
    NotAnActor(Entity),
    /// A client tried what only a server may do.
    #[error("a client can only use the abilities of its own actor")]
    NoAuthority,
    /// The rules have nothing of that name.
    #[error(transparent)]
    Name(#[from] UnknownName),
    /// The world refused.
    #[error(transparent)]
    World(#[from] WorldError),
    /// Something could not be described.
    #[error(transparent)]
    Describe(#[from] DescribeError),
    /// The server refused.
    #[error(transparent)]
    Server(#[from] ServerError),
    /// The client could not send a command.
    #[error(transparent)]
    Command(#[from] CommandError),
    /// The client could not send a [`GameInput`](crate::GameInput).
    #[error(transparent)]
    GameInput(#[from] GameInputError),
    /// A message could not be sent.
    #[error(transparent)]
    Message(#[from] MessageError),
}

impl Error {
    /// Logs it, and tells the entity's observers.
    pub(crate) fn report(self, entity: Entity, world: &mut World) {
        tracing::warn!("{entity}: {self}");
        world.trigger(Failed {
            entity,
            error: self,
        });
    }
}
