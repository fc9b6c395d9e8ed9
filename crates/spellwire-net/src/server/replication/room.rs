//! Who shares a picture of a group: everyone, or one team where actors can hide.

use std::collections::BTreeSet;

use spellwire::{ActorId, Reading, Team, View, World};

use super::Replicator;
use super::actor::ReplicatedActor;
use crate::server::Group;

/// A group as one team sees it, or as those of no team do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::server) struct Room {
    pub group: Group,
    pub team: Option<Team>,
}

impl Room {
    /// The room of a group that is always kept, and shows no hidden actor.
    pub fn public(group: Group) -> Self {
        Self { group, team: None }
    }
}

/// The teams' rooms that some client is in.
pub(in crate::server) type TeamRooms = BTreeSet<Room>;

impl ReplicatedActor {
    /// The rooms that it belongs in.
    pub fn rooms<'a>(&'a self, open: &'a TeamRooms) -> impl Iterator<Item = Room> + use<'a> {
        rooms(&self.groups, self.hides_among, open)
    }
}

pub(super) fn rooms<'a>(
    groups: &'a [Group],
    hides_among: Option<Team>,
    open: &'a TeamRooms,
) -> impl Iterator<Item = Room> + use<'a> {
    let all = groups.iter().flat_map(|&group| {
        let public = Room::public(group);
        let of_teams = open.range(public..).copied();
        std::iter::once(public).chain(of_teams.take_while(move |it| it.group == group))
    });
    all.filter(move |room| hides_among.is_none() || room.team == hides_among)
}

/// The team of an actor that is hidden from all others.
pub(super) fn hides_among(world: &World, actor: ActorId) -> Option<Team> {
    (world.read(actor, Reading::Hidden) > 0.0)
        .then(|| Team(world.read(actor, Reading::Team) as i32))
}

impl Replicator {
    /// Whether teams see different things. From the first hidden actor on, they always may.
    pub fn has_stealth(&mut self, world: &World) -> bool {
        let is_hidden = |&actor| hides_among(world, actor).is_some();
        self.has_stealth = self.has_stealth || self.touched.iter().any(is_hidden);
        self.has_stealth
    }

    /// Keeps these rooms and no other team's, from this send on.
    pub fn open_rooms(&mut self, rooms: TeamRooms) {
        let changed = self.team_rooms.symmetric_difference(&rooms);
        let changed: BTreeSet<Group> = changed.map(|room| room.group).collect();
        if !changed.is_empty() {
            let actors = self.actors.iter();
            let affected = actors.filter(|(_, it)| it.groups.iter().any(|it| changed.contains(it)));
            self.touched.extend(affected.map(|(&actor, _)| actor));
            self.team_rooms = rooms;
        }
    }
}
