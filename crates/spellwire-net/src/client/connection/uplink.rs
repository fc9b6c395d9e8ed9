//! The pace of a client's packets and commands.

use std::collections::VecDeque;
use std::time::Duration;

use spellwire::{Command, Rules};
use spellwire_wire::{Reader, Writer};

use crate::bucket::Bucket;
use crate::limits::{MAX_COMMANDS_PER_SECOND, MAX_SEND_RATE};
use crate::protocol::{Input, StampedCommand, codec};
use crate::{ClientConfig, CommandError};

/// How often a goodbye is sent, since any one may be lost.
const GOODBYES: u32 = 3;

#[derive(Debug)]
pub(in crate::client) struct Uplink {
    pub interval: Duration,
    due: Duration,
    sent_at: Duration,
    /// A shorter interval, and until when it holds.
    hurry: Option<(Duration, Duration)>,
    send_rate: u32,
    pub loaded: bool,
    pub goodbyes: u32,
    command_limit: Bucket,
    /// Each change of input, oldest first.
    pub inputs: VecDeque<Input>,
    pub packet: Vec<u8>,
}

impl Uplink {
    pub fn new(now: Duration, config: &ClientConfig) -> Self {
        let commands = MAX_COMMANDS_PER_SECOND.into();
        Self {
            interval: Duration::from_secs(1) / config.send_rate,
            due: now,
            sent_at: now,
            hurry: None,
            send_rate: config.send_rate,
            loaded: !config.manual_loading,
            goodbyes: 0,
            command_limit: Bucket::new(now, commands, commands),
            inputs: VecDeque::new(),
            packet: Vec::new(),
        }
    }

    pub fn say_goodbye(&mut self, wanted: bool) {
        self.goodbyes = if wanted { GOODBYES } else { 0 };
    }

    /// The command as the server will read it, if it may be sent.
    pub fn admit(
        &mut self,
        now: Duration,
        rules: &Rules,
        mut command: Command,
    ) -> Result<Command, CommandError> {
        let mut bytes = Vec::new();
        let mut read = StampedCommand::default().command;
        codec::command(&mut Writer::new(&mut bytes), rules, &mut command)?;
        codec::command(&mut Reader::new(&bytes), rules, &mut read)?;
        if self.command_limit.take(now) {
            Ok(read)
        } else {
            Err(CommandError::TooFast)
        }
    }

    /// By how many seconds a command is early. That lets one packet be lost, and a frame pass.
    pub fn margin(&self, rules: &Rules) -> f64 {
        let tick_rate = rules.tick_rate().get();
        2.0 * f64::from(self.send_rate.min(tick_rate)).recip() + f64::from(tick_rate).recip()
    }

    /// Sends on every tick for as long as what was just made can still be in time. Where actors
    /// walk, whatever runs late puts the actor somewhere else than the player saw it.
    pub fn hurry(&mut self, now: Duration, rules: &Rules) {
        self.hurry = rules.has_movement().then(|| {
            let interval = Duration::from_secs(1) / rules.tick_rate().get().min(MAX_SEND_RATE);
            (
                interval,
                now + Duration::from_secs_f64(self.margin(rules)) + interval,
            )
        });
    }

    /// Keeps the send rate on average, whatever the frame rate.
    pub fn is_due(&mut self, now: Duration) -> bool {
        let due = now + self.interval / 8 >= self.due;
        if due {
            self.due = (self.due + self.interval).max(now + self.interval / 2);
        }
        let is_hurried = self.hurry.is_some_and(|(interval, until)| {
            now < until && now + interval / 4 >= self.sent_at + interval
        });
        if due || is_hurried {
            self.sent_at = now;
        }
        due || is_hurried
    }
}
