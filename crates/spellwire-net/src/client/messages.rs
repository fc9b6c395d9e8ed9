//! The game's own messages, to the server and from it.

use std::collections::VecDeque;
use std::time::Duration;

use spellwire_wire::{Archive, Reader, WireError};

use super::{Client, ClientEvent};
use crate::MessageError;
use crate::bucket::Bucket;
use crate::limits::{
    MAX_CLIENT_MESSAGE_BYTES, MAX_MESSAGES_PER_SECOND, MAX_PENDING_MESSAGE_BYTES,
    MAX_PENDING_MESSAGES, MAX_SERVER_MESSAGE_BYTES,
};
use crate::message::check_length;

/// The messages that the server's game has not been given yet.
#[derive(Debug)]
pub(super) struct Messages {
    /// How many came before the first of `pending`.
    pub taken: u64,
    pub pending: VecDeque<Pending>,
    limit: Bucket,
}

#[derive(Debug)]
pub(super) struct Pending {
    /// How many commands of the present possession came before it.
    pub commands_before: u64,
    pub bytes: Vec<u8>,
}

impl Messages {
    pub fn new(now: Duration) -> Self {
        let rate = MAX_MESSAGES_PER_SECOND.into();
        Self {
            taken: 0,
            pending: VecDeque::new(),
            limit: Bucket::new(now, rate, rate),
        }
    }

    /// The commands of a possession end with it, and its messages do not.
    pub fn forget_commands(&mut self) {
        self.pending
            .iter_mut()
            .for_each(|it| it.commands_before = 0);
    }
}

impl Client {
    /// Sends the server's game a message of its own, such as a line of chat or an item to equip.
    /// It needs no actor.
    ///
    /// Unless the connection ends, it comes once as a [`ServerEvent::Message`](crate::ServerEvent::Message): after
    /// every earlier message and [command](Self::command), and before every later one.
    ///
    /// # Errors
    ///
    /// If the connection is over, the message is over [`MAX_CLIENT_MESSAGE_BYTES`], or the client is
    /// over another [limit](crate::limits) on messages.
    pub fn send_message(&mut self, message: &[u8]) -> Result<(), MessageError> {
        check_length(message, MAX_CLIENT_MESSAGE_BYTES)?;
        let pending = &self.messages.pending;
        let waiting: usize = pending.iter().map(|it| it.bytes.len()).sum();
        if self.is_disconnected() {
            return Err(MessageError::NotConnected);
        } else if pending.len() == MAX_PENDING_MESSAGES
            || waiting + message.len() > MAX_PENDING_MESSAGE_BYTES
        {
            return Err(MessageError::Backlogged);
        } else if !self.messages.limit.take(self.now) {
            return Err(MessageError::TooFast);
        }
        let simulation = self.prediction.as_ref().map(|it| &it.simulation);
        self.messages.pending.push_back(Pending {
            commands_before: simulation.map_or(0, |it| {
                u64::from(it.commands_confirmed) + it.pending.len() as u64
            }),
            bytes: message.into(),
        });
        Ok(())
    }

    pub(super) fn read_message(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut bytes = Vec::new();
        reader.bytes(&mut bytes, MAX_SERVER_MESSAGE_BYTES)?;
        self.outbox.push(ClientEvent::Message(bytes));
        Ok(())
    }

    pub(super) fn read_messages_taken(&mut self, reader: &mut Reader<'_>) -> Result<(), WireError> {
        let mut count = 0;
        reader.length(&mut count, self.messages.pending.len())?;
        self.messages.pending.drain(..count);
        self.messages.taken += count as u64;
        Ok(())
    }
}
