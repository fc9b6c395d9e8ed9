//! Many bots, each with a connection of its own.

use std::net::SocketAddr;
use std::time::Instant;

use spellwire::{ArchetypeId, Rules, Seed};
use spellwire_net::{Client, ClientConfig, ClientStatus, Conditions, DisconnectReason};
use spellwire_udp::{Traffic, Trust, UdpClientPool};

use super::pilot::{Pilot, Tally};
use crate::terminal;

/// A squad shares a socket, and its whole frame runs while its memory is in the cache.
const SQUAD: usize = 50;

/// In a larger crowd each squad runs on every other frame, which is still once for each packet.
const SQUADS_PER_FRAME: usize = 4;

/// Handshakes are costly, and a frame that began them all would be late for those who play.
const DIALS_PER_SECOND: f64 = 1000.0;

pub struct Crowd {
    squads: Vec<UdpClientPool>,
    /// One for each bot that has dialled.
    pilots: Vec<Pilot>,
    tokens: Vec<Option<String>>,
    start: Instant,
    frames: usize,
}

impl Crowd {
    /// After this many frames, every bot has had one.
    pub const FRAMES_FOR_ALL: usize = 2;

    /// A bot for each of `tokens`.
    pub fn new(
        server: SocketAddr,
        trust: Trust,
        rules: Rules,
        net: Option<Conditions>,
        seed: u64,
        tokens: Vec<Option<String>>,
    ) -> anyhow::Result<Self> {
        if rules
            .all::<ArchetypeId>()
            .all(|a| rules.priority(a).is_empty())
        {
            terminal::warning("no archetype has a `priority` list, so the bots will stand idle");
        }
        let squad = |number: usize| {
            let mut squad = UdpClientPool::new(server, &trust, rules.clone(), ClientConfig::new())?;
            if let Some(conditions) = net {
                squad.simulate(conditions, Seed(seed.wrapping_add(number as u64)));
            }
            anyhow::Ok(squad)
        };
        Ok(Self {
            squads: (0..tokens.len().div_ceil(SQUAD))
                .map(squad)
                .collect::<Result<_, _>>()?,
            pilots: Vec::new(),
            tokens,
            start: Instant::now(),
            frames: 0,
        })
    }

    pub fn frame(&mut self, fighting: bool) -> anyhow::Result<()> {
        let dialled = (self.start.elapsed().as_secs_f64() * DIALS_PER_SECOND) as usize;
        for number in self.pilots.len()..dialled.min(self.size()) {
            self.squads[number / SQUAD].connect(self.tokens[number].as_deref())?;
            self.pilots.push(Pilot::default());
        }
        self.frames += 1;
        let stride = if self.squads.len() > SQUADS_PER_FRAME {
            Self::FRAMES_FOR_ALL
        } else {
            1
        };
        let squads = self.squads.iter_mut().zip(self.pilots.chunks_mut(SQUAD));
        for (squad, pilots) in squads.skip(self.frames % stride).step_by(stride) {
            squad.receive();
            let now = squad.now();
            for (number, pilot) in pilots.iter_mut().enumerate() {
                if let Some(client) = squad.client_mut(number) {
                    pilot.fly(client, now, fighting);
                }
            }
            squad.send();
        }
        Ok(())
    }

    fn client(&self, number: usize) -> Option<&Client> {
        self.squads[number / SQUAD].client(number % SQUAD)
    }

    pub fn size(&self) -> usize {
        self.tokens.len()
    }

    /// A bot's client, while it is connected and has an actor.
    pub fn playing(&self, number: usize) -> Option<&Client> {
        let client = self.client(number)?;
        (matches!(client.status(), ClientStatus::Connected) && client.actor().is_some())
            .then_some(client)
    }

    pub fn count_playing(&self) -> usize {
        (0..self.size()).filter_map(|n| self.playing(n)).count()
    }

    /// How many bots were told that the server stops.
    pub fn count_dismissed(&self) -> usize {
        let stopped =
            |&number: &usize| self.reason(number) == Some(&DisconnectReason::ServerStopped);
        (0..self.size()).filter(stopped).count()
    }

    /// Why each bot that could not join, or lost its connection, did.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        (0..self.size()).filter_map(|number| match self.reason(number) {
            Some(DisconnectReason::ServerStopped) => None,
            Some(reason) => Some(reason.to_string()),
            None => self.squads[number / SQUAD]
                .close_reason(number % SQUAD)
                .map(ToString::to_string),
        })
    }

    fn reason(&self, number: usize) -> Option<&DisconnectReason> {
        match self.client(number)?.status() {
            ClientStatus::Disconnected(reason) => Some(reason),
            _ => None,
        }
    }

    pub fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.pilots.iter().map(|pilot| &pilot.tally)
    }

    pub fn tally(&self) -> Tally {
        self.tallies().fold(Tally::default(), Tally::plus)
    }

    pub fn traffic(&self) -> Traffic {
        self.squads
            .iter()
            .fold(Traffic::default(), |sum, squad| sum + squad.traffic())
    }

    /// How many packets each squad has had.
    pub fn packets_heard(&self) -> Vec<u64> {
        let heard = |squad: &UdpClientPool| squad.traffic().packets_received;
        self.squads.iter().map(heard).collect()
    }

    /// Whether a bot still plays whose squad has had no packet since it had `heard`.
    pub fn awaits_packets(&self, heard: &[u64]) -> bool {
        let now = self.packets_heard();
        (0..self.size())
            .any(|bot| now[bot / SQUAD] == heard[bot / SQUAD] && self.playing(bot).is_some())
    }

    pub fn shut_down(self) {
        UdpClientPool::shut_down_all(self.squads);
    }
}
