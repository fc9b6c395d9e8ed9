//! A client's messages, each of which waits for the commands that came before it.

use std::collections::VecDeque;
use std::time::Duration;

use crate::DisconnectReason;
use crate::bucket::Bucket;
use crate::limits::{MAX_MESSAGES_PER_SECOND, MAX_PENDING_MESSAGES};
use crate::protocol::Beat;

#[derive(Debug)]
pub(in crate::server) struct Inbox {
    /// Each with the number of commands that must have run first.
    waiting: VecDeque<(u64, Vec<u8>)>,
    received: u64,
    /// How many the game has been given since the client was last told so.
    pub untold: usize,
    /// How many are among the server's events.
    pub unpolled: usize,
    /// Later commands wait for the game to poll those, up to this beat.
    patient_until: Beat,
    limit: Bucket,
}

impl Inbox {
    pub fn new(now: Duration) -> Self {
        // Room for an honest client's clock to run fast, and for what an outage held back.
        let rate = 1.25 * f64::from(MAX_MESSAGES_PER_SECOND);
        Self {
            waiting: VecDeque::new(),
            received: 0,
            untold: 0,
            unpolled: 0,
            patient_until: Beat::MIN,
            limit: Bucket::new(now, rate, 2.0 * MAX_PENDING_MESSAGES as f64),
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Takes the message at a position among the client's, unless it has that already.
    pub fn receive(
        &mut self,
        now: Duration,
        position: u64,
        commands_before: u64,
        bytes: Vec<u8>,
    ) -> Result<(), DisconnectReason> {
        if position > self.received {
            return Err(
                spellwire_wire::WireError::Invalid("a message's number skips ahead").into(),
            );
        }
        if position == self.received {
            if self.waiting.len() + self.untold >= MAX_PENDING_MESSAGES || !self.limit.take(now) {
                return Err(DisconnectReason::Flood);
            }
            self.waiting.push_back((commands_before, bytes));
            self.received += 1;
        }
        Ok(())
    }

    /// The commands of a possession end with it, and its messages do not.
    pub fn forget_commands(&mut self) {
        self.waiting
            .iter_mut()
            .for_each(|(commands_before, _)| *commands_before = 0);
    }

    /// How many commands may have run by the end of `beat`, so that none overtakes a message.
    pub fn most_commands(&self, beat: Beat) -> u64 {
        if self.unpolled > 0 && beat <= self.patient_until {
            return 0;
        }
        self.waiting
            .front()
            .map_or(u64::MAX, |&(commands_before, _)| commands_before)
    }

    /// The next message whose turn has come. A game that does not poll is given no more.
    pub fn release(&mut self, commands_run: u64, beat: Beat) -> Option<Vec<u8>> {
        let has_room = self.unpolled < MAX_PENDING_MESSAGES;
        let (_, bytes) = self
            .waiting
            .pop_front_if(|(commands_before, _)| has_room && *commands_before <= commands_run)?;
        self.untold += 1;
        self.unpolled += 1;
        self.patient_until = beat + 1;
        Some(bytes)
    }
}
