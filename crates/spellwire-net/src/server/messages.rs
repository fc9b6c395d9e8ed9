//! The game's own messages, to clients and from them.

use std::collections::VecDeque;

use spellwire_wire::Archive;

use super::connection::Connection;
use super::{ClientId, PlayerId, Server, ServerEvent};
use crate::MessageError;
use crate::limits::{MAX_MESSAGE_BACKLOG, MAX_SERVER_MESSAGE_BYTES};
use crate::message::check_length;
use crate::protocol::{self, Beat, RecordKind};

impl Server {
    /// Sends a player's game a message of this game's own, such as a line of chat or some loot.
    ///
    /// Unless the connection ends, it comes once as a [`ClientEvent::Message`](crate::ClientEvent::Message): after
    /// every earlier message and event of the world, and before every later one.
    ///
    /// # Errors
    ///
    /// If the player is not connected, the message is over [`MAX_SERVER_MESSAGE_BYTES`], or
    /// [`MAX_MESSAGE_BACKLOG`] bytes would be on their way to that player.
    pub fn send_message(&mut self, player: PlayerId, message: &[u8]) -> Result<(), MessageError> {
        check_length(message, MAX_SERVER_MESSAGE_BYTES)?;
        self.collect_events();
        let connection = self
            .client_of(player)
            .and_then(|it| self.connections.get_mut(&it));
        let connection = connection.ok_or(MessageError::NotConnected)?;
        let messages = &mut connection.messages;
        if connection.message_backlog + messages.bytes.len() + message.len() > MAX_MESSAGE_BACKLOG {
            return Err(MessageError::Backlogged);
        }
        let written = protocol::write_long(&mut messages.bytes, RecordKind::Message, |writer| {
            writer.bytes(&mut message.to_vec(), MAX_SERVER_MESSAGE_BYTES)
        });
        debug_assert_eq!(written, Ok(()), "its length has been checked");
        messages.label(self.replicator.events.len());
        Ok(())
    }
}

impl Connection {
    /// Hands the game each message whose earlier commands have run.
    pub(super) fn release_messages(
        &mut self,
        client: ClientId,
        beat: Beat,
        events: &mut VecDeque<ServerEvent>,
    ) {
        let commands_run = self
            .possession
            .as_ref()
            .map_or(u32::MAX, |it| it.progress.commands_run);
        while let Some(bytes) = self.inbox.release(commands_run.into(), beat) {
            let player = self.player;
            events.push_back(ServerEvent::Message {
                client,
                player,
                bytes,
            });
        }
    }
}
