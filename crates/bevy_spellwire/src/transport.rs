//! The seam between Spellwire's packets and whatever carries them.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bevy_ecs::prelude::*;
use spellwire::Seed;
use spellwire_net::limits::MAX_PACKET_BYTES;
use spellwire_net::{Conditions, DisconnectReason, Link, PlayerId};

/// The other end of a connection, numbered as the game's networking likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub u64);

impl PeerId {
    /// A client's only peer.
    pub const SERVER: Self = Self(0);
}

/// The packets on their way into and out of this app.
///
/// Carry them on any unreliable channel: they may be lost, repeated or reordered, and have at most
/// [`MAX_PACKET_BYTES`]. The networking must authenticate its peers.
#[derive(Resource, Debug, Default)]
pub struct Transport {
    incoming: VecDeque<(PeerId, Arrival)>,
    outgoing: VecDeque<(PeerId, Vec<u8>)>,
    closed: Vec<(PeerId, DisconnectReason)>,
    conditions: Conditions,
    links: BTreeMap<PeerId, SimulatedLink>,
}

#[derive(Debug)]
pub(crate) enum Arrival {
    Connected(PlayerId),
    Packet(Vec<u8>),
    Disconnected(Option<DisconnectReason>),
}

/// The simulated link of one peer.
#[derive(Debug)]
struct SimulatedLink {
    inward: Link,
    outward: Link,
}

impl Transport {
    /// The most packets that wait in each direction. Later ones are lost.
    pub const CAPACITY: usize = 65_536;

    /// On a server, says that a peer has connected, and which player it is.
    pub fn connect(&mut self, peer: PeerId, player: PlayerId) {
        self.incoming.push_back((peer, Arrival::Connected(player)));
    }

    /// Says that the connection to a peer is over, for no known reason. A server takes it that the
    /// client left, and a client that the connection timed out.
    pub fn disconnect(&mut self, peer: PeerId) {
        self.incoming.push_back((peer, Arrival::Disconnected(None)));
    }

    /// Says that the connection to a peer is over, and why. [`PlayerLeft`](crate::PlayerLeft) or
    /// [`Disconnected`](crate::Disconnected) then gives that reason.
    pub fn disconnect_with_reason(&mut self, peer: PeerId, reason: DisconnectReason) {
        let arrival = Arrival::Disconnected(Some(reason));
        self.incoming.push_back((peer, arrival));
    }

    /// Hands over a packet that has arrived.
    pub fn handle_packet(&mut self, peer: PeerId, packet: &[u8]) {
        if self.incoming.len() < Self::CAPACITY {
            // One byte too many is enough to have it refused.
            let packet = packet[..packet.len().min(MAX_PACKET_BYTES + 1)].to_vec();
            self.incoming.push_back((peer, Arrival::Packet(packet)));
        }
    }

    /// Takes the packets to send.
    pub fn drain_packets(&mut self) -> impl Iterator<Item = (PeerId, Vec<u8>)> + '_ {
        self.outgoing.drain(..)
    }

    /// Takes the peers that the server is done with, whose connections can be closed.
    pub fn drain_closed(&mut self) -> impl Iterator<Item = PeerId> + '_ {
        self.drain_closed_with_reasons().map(|(peer, _)| peer)
    }

    /// As [`Self::drain_closed`], for networking that can tell a peer why.
    pub fn drain_closed_with_reasons(
        &mut self,
    ) -> impl Iterator<Item = (PeerId, DisconnectReason)> + '_ {
        self.closed.drain(..)
    }

    /// From now on delays, loses and repeats packets in both directions, to try a bad network.
    pub fn simulate(&mut self, conditions: Conditions) {
        self.conditions = conditions;
        for link in self.links.values_mut() {
            link.inward.set_conditions(conditions);
            link.outward.set_conditions(conditions);
        }
    }

    /// What is being simulated.
    pub fn conditions(&self) -> Conditions {
        self.conditions
    }

    pub(crate) fn take_arrivals(&mut self, now: Duration) -> Vec<(PeerId, Arrival)> {
        let mut arrivals = Vec::new();
        while let Some((peer, arrival)) = self.incoming.pop_front() {
            match (arrival, self.links.get_mut(&peer)) {
                (Arrival::Packet(packet), Some(link)) => link.inward.send(now, packet),
                (arrival @ Arrival::Disconnected(_), _) => {
                    // What the simulated link still holds may be the goodbye, with its reason.
                    if let Some(mut link) = self.links.remove(&peer) {
                        let held = std::iter::from_fn(|| link.inward.receive(Duration::MAX));
                        arrivals.extend(held.map(|packet| (peer, Arrival::Packet(packet))));
                    }
                    arrivals.push((peer, arrival));
                }
                (arrival @ (Arrival::Connected(_) | Arrival::Packet(_)), _) => {
                    arrivals.push((peer, arrival))
                }
            }
        }
        for (&peer, link) in &mut self.links {
            let due = std::iter::from_fn(|| link.inward.receive(now));
            arrivals.extend(due.map(|packet| (peer, Arrival::Packet(packet))));
        }
        arrivals
    }

    pub(crate) fn send(&mut self, now: Duration, peer: PeerId, packet: &[u8]) {
        let conditions = self.conditions;
        if conditions != Conditions::PERFECT {
            let link = self.links.entry(peer).or_insert_with(|| SimulatedLink {
                inward: Link::new(conditions, Seed(peer.0)),
                outward: Link::new(conditions, Seed(!peer.0)),
            });
            link.outward.send(now, packet.to_vec());
        } else if self.outgoing.len() < Self::CAPACITY {
            self.outgoing.push_back((peer, packet.to_vec()));
        }
    }

    /// Lets out what the simulated links have delayed until now.
    pub(crate) fn flush(&mut self, now: Duration) {
        for (&peer, link) in &mut self.links {
            let due = std::iter::from_fn(|| link.outward.receive(now));
            self.outgoing.extend(due.map(|packet| (peer, packet)));
        }
        self.outgoing.truncate(Self::CAPACITY);
    }

    pub(crate) fn close(&mut self, peer: PeerId, reason: DisconnectReason) {
        self.links.remove(&peer);
        if self.closed.len() < Self::CAPACITY {
            self.closed.push((peer, reason));
        }
    }

    /// Forgets a match's packets, and closes its peers.
    pub(crate) fn reset(&mut self, peers: impl Iterator<Item = PeerId>) {
        self.incoming
            .retain(|(_, arrival)| matches!(arrival, Arrival::Connected(_)));
        self.links.clear();
        peers.for_each(|peer| self.close(peer, DisconnectReason::ServerStopped));
    }
}
