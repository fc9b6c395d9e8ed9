//! A server's connections: what arrives on them, and the players who come and go.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use spellwire_net::{ClientId, DisconnectReason, ServerEvent};

use crate::transport::Arrival;
use crate::{PeerId, PlayerJoined, PlayerLeft, PlayerMessage, Role, Spellwire, Transport};

/// The server's connection for each peer, and back.
#[derive(Resource, Default)]
pub(crate) struct Connections {
    clients: BTreeMap<PeerId, ClientId>,
    peers: BTreeMap<ClientId, PeerId>,
    /// Why each client left, until its connection is closed.
    reasons: BTreeMap<ClientId, DisconnectReason>,
}

impl Connections {
    pub fn into_peers(self) -> impl Iterator<Item = PeerId> {
        self.clients.into_keys()
    }

    pub fn peer(&self, client: ClientId) -> Option<PeerId> {
        self.peers.get(&client).copied()
    }

    fn remove(&mut self, peer: PeerId) -> Option<ClientId> {
        let client = self.clients.remove(&peer)?;
        self.peers.remove(&client);
        Some(client)
    }
}

pub(super) fn receive(world: &mut World, arrivals: Vec<(PeerId, Arrival)>) {
    world.resource_scope(|world, mut connections: Mut<Connections>| {
        for (peer, arrival) in arrivals {
            deliver(world, &mut connections, peer, arrival);
        }
    });
}

fn deliver(world: &mut World, connections: &mut Connections, peer: PeerId, arrival: Arrival) {
    let mut spellwire = world.resource_mut::<Spellwire>();
    let now = spellwire.now();
    let is_online = spellwire.role() != Some(Role::Offline);
    let Some(server) = spellwire.server_mut() else {
        return;
    };
    match arrival {
        Arrival::Connected(player) => {
            if let Some(earlier) = connections.remove(peer) {
                server.disconnect(earlier, DisconnectReason::Left);
            }
            if is_online && player != Role::HOST {
                let client = server.connect(now, player);
                connections.clients.insert(peer, client);
                connections.peers.insert(client, peer);
            } else {
                let reason =
                    DisconnectReason::Kicked("this match does not take that player".into());
                world.resource_mut::<Transport>().close(peer, reason);
            }
        }
        Arrival::Packet(packet) => {
            if let Some(&client) = connections.clients.get(&peer) {
                server.handle_packet(now, client, &packet);
            }
        }
        Arrival::Disconnected(reason) => {
            if let Some(client) = connections.remove(peer) {
                server.disconnect(client, reason.unwrap_or(DisconnectReason::Left));
            }
        }
    }
}

pub(super) fn greet_players(world: &mut World) {
    let poll = |world: &mut World| world.resource_mut::<Spellwire>().server_mut()?.poll_event();
    while let Some(event) = poll(world) {
        let spellwire = world.resource::<Spellwire>();
        let actor_of = |player| spellwire.entity_of_player(player);
        match event {
            ServerEvent::Joined { player, .. } => {
                let actor = actor_of(player);
                world.trigger(PlayerJoined { player, actor });
            }
            ServerEvent::Left {
                client,
                player,
                reason,
                ..
            } => {
                let actor = actor_of(player);
                let mut connections = world.resource_mut::<Connections>();
                connections.reasons.insert(client, reason.clone());
                world.trigger(PlayerLeft {
                    player,
                    actor,
                    reason,
                });
            }
            ServerEvent::Message { player, bytes, .. } => {
                let actor = actor_of(player);
                world.trigger(PlayerMessage {
                    player,
                    actor,
                    bytes,
                });
            }
            ServerEvent::Closed { client, .. } => {
                let mut connections = world.resource_mut::<Connections>();
                let reason = connections.reasons.remove(&client);
                if let Some(peer) = connections.peer(client) {
                    connections.remove(peer);
                    let reason = reason.unwrap_or(DisconnectReason::Left);
                    world.resource_mut::<Transport>().close(peer, reason);
                }
            }
            _ => {}
        }
        world.flush();
    }
}
