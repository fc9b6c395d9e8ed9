//! A server and one honest client on a perfect link, with every packet kept, and room for a test
//! to send packets of its own.

use std::time::Duration;

use spellwire::{ActorId, Rules, Seed, World};
use spellwire_net::{
    Client, ClientConfig, ClientId, DisconnectReason, PlayerId, Server, ServerConfig, ServerEvent,
};

use crate::game::{FIRST, spawn};

pub struct Wiretap {
    pub server: Server,
    pub client: Client,
    pub id: ClientId,
    pub actor: ActorId,
    pub now: Duration,
    /// What the honest client sent.
    pub up: Vec<Vec<u8>>,
    /// What the server sent, to anyone.
    pub down: Vec<(ClientId, Vec<u8>)>,
}

impl Wiretap {
    pub fn new(rules: &Rules, config: ServerConfig) -> Self {
        let mut world = World::new(rules.clone(), Seed(1));
        let actor = spawn(&mut world);
        let mut server = Server::new(world, config).unwrap();
        server.assign(FIRST, actor).unwrap();
        let now = Duration::ZERO;
        let id = server.connect(now, FIRST);
        let client = Client::new(now, rules.clone(), ClientConfig::new()).unwrap();
        Self {
            server,
            client,
            id,
            actor,
            now,
            up: Vec::new(),
            down: Vec::new(),
        }
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.client.update(self.now);
            if let Some(packet) = self.client.poll_packet(self.now) {
                self.server.handle_packet(self.now, self.id, packet);
                self.up.push(packet.into());
            }
            let events = self.server.step(self.now, |to, packet| {
                if to == self.id {
                    self.client.handle_packet(self.now, packet);
                }
                self.down.push((to, packet.into()));
            });
            events.for_each(drop);
            self.now += Duration::from_secs(1) / 60;
        }
    }

    pub fn sent_to(&self, client: ClientId) -> Vec<&[u8]> {
        self.down
            .iter()
            .filter(|(to, _)| *to == client)
            .map(|(_, bytes)| &bytes[..])
            .collect()
    }

    /// Connects another player with an actor of its own, using a real client's hello.
    pub fn join(&mut self, player: PlayerId) -> (ClientId, ActorId) {
        let actor = spawn(self.server.world_mut());
        self.server.assign(player, actor).unwrap();
        let rules = self.server.world().rules().clone();
        let mut client = Client::new(self.now, rules, ClientConfig::new()).unwrap();
        let id = self.server.connect(self.now, player);
        self.server
            .handle_packet(self.now, id, client.poll_packet(self.now).unwrap());
        (id, actor)
    }

    /// Who has left since the last call, and why.
    pub fn departures(&mut self) -> Vec<(ClientId, DisconnectReason)> {
        let events = std::iter::from_fn(|| self.server.poll_event());
        let left = events.filter_map(|event| match event {
            ServerEvent::Left { client, reason, .. } => Some((client, reason)),
            _ => None,
        });
        left.collect()
    }
}
