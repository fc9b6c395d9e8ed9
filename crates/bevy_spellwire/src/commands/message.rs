//! The game's own reliable messages, through Bevy's `Commands`.

use bevy_ecs::prelude::*;
use spellwire_net::{MessageError, PlayerId};

use crate::{Error, MessageFailed, PlayerMessage, Role, ServerMessage, Spellwire};

/// Sends messages of the game's own, such as chat, loot or an item to equip. They come once and in
/// order, within the [limits](spellwire_net::limits) of the network. One that cannot be sent comes
/// back as a [`MessageFailed`] event.
///
/// A host's messages go through no network, so they come at once and have no limits.
pub trait MessageCommands {
    /// Sends a [`PlayerMessage`] from this app's player, in order with its
    /// [commands](crate::ActorCommands).
    fn send_to_server(&mut self, bytes: impl Into<Vec<u8>>);

    /// On the server, sends a player a [`ServerMessage`].
    fn send_to_player(&mut self, player: PlayerId, bytes: impl Into<Vec<u8>>);
}

impl MessageCommands for Commands<'_, '_> {
    fn send_to_server(&mut self, bytes: impl Into<Vec<u8>>) {
        let bytes = bytes.into();
        self.queue(move |world: &mut World| send(world, None, bytes));
    }

    fn send_to_player(&mut self, player: PlayerId, bytes: impl Into<Vec<u8>>) {
        let bytes = bytes.into();
        self.queue(move |world: &mut World| send(world, Some(player), bytes));
    }
}

/// Without a `player`, it goes to the server.
fn send(world: &mut World, player: Option<PlayerId>, bytes: Vec<u8>) {
    let mut spellwire = world.resource_mut::<Spellwire>();
    let has_host = spellwire.role().is_some_and(Role::has_host);
    let sent = match player {
        None if has_host => {
            let (player, actor) = (Role::HOST, spellwire.entity_of_player(Role::HOST));
            return world.trigger(PlayerMessage {
                player,
                actor,
                bytes,
            });
        }
        Some(Role::HOST) if has_host => return world.trigger(ServerMessage { bytes }),
        None => (spellwire.client_mut())
            .map_or(Err(MessageError::NotConnected), |client| {
                client.send_message(&bytes)
            })
            .map_err(Error::from),
        Some(player) => {
            (spellwire.require_server()).and_then(|server| Ok(server.send_message(player, &bytes)?))
        }
    };
    if let Err(error) = sent {
        tracing::warn!("a message was not sent: {error}");
        world.trigger(MessageFailed {
            player,
            bytes,
            error,
        });
    }
}
