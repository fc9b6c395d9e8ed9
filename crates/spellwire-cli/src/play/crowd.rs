//! Many bots, each with a connection of its own.

use std::net::SocketAddr;

use spellwire::{ArchetypeId, Rules};
use spellwire_net::{Client, ClientConfig, Conditions, DisconnectReason, Status};
use spellwire_udp::{Traffic, Trust, UdpClients};

use super::pilot::{Pilot, Tally};
use crate::terminal;

/// Handshakes are costly, and a frame that began them all would be late for those who play.
const DIALS_PER_FRAME: usize = 8;

pub struct Crowd {
    clients: UdpClients,
    pilots: Vec<Pilot>,
    /// The join tokens of the bots that have yet to dial.
    waiting: std::vec::IntoIter<Option<String>>,
    size: usize,
}

impl Crowd {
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
        let mut clients = UdpClients::new(server, trust, rules, ClientConfig::new())?;
        if let Some(conditions) = net {
            clients.simulate(conditions, seed);
        }
        Ok(Self {
            clients,
            pilots: Vec::new(),
            size: tokens.len(),
            waiting: tokens.into_iter(),
        })
    }

    pub fn frame(&mut self, fighting: bool) -> anyhow::Result<()> {
        for token in self.waiting.by_ref().take(DIALS_PER_FRAME) {
            self.clients.add(token.as_deref())?;
            self.pilots.push(Pilot::default());
        }
        self.clients.receive();
        let now = self.clients.now();
        for (number, pilot) in self.pilots.iter_mut().enumerate() {
            if let Some(client) = self.clients.client_mut(number) {
                pilot.fly(client, now, fighting);
            }
        }
        self.clients.send();
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// A bot's client, while it is connected and has an actor.
    pub fn playing(&self, number: usize) -> Option<&Client> {
        let client = self.clients.client(number)?;
        (matches!(client.status(), Status::Connected) && client.actor().is_some()).then_some(client)
    }

    pub fn count_playing(&self) -> usize {
        (0..self.size).filter_map(|n| self.playing(n)).count()
    }

    /// How many bots were told that the server stops.
    pub fn count_dismissed(&self) -> usize {
        let stopped =
            |&number: &usize| self.reason(number) == Some(&DisconnectReason::ServerStopped);
        (0..self.size).filter(stopped).count()
    }

    /// Why each bot that could not join, or lost its connection, did.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        (0..self.size).filter_map(|number| match self.reason(number) {
            Some(DisconnectReason::ServerStopped) => None,
            Some(reason) => Some(reason.to_string()),
            None => self.clients.failure(number).map(ToString::to_string),
        })
    }

    fn reason(&self, number: usize) -> Option<&DisconnectReason> {
        match self.clients.client(number)?.status() {
            Status::Disconnected(reason) => Some(reason),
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
        self.clients.traffic()
    }

    pub fn shut_down(self) {
        self.clients.shut_down();
    }
}
