//! The running match: a server or a client, and which entity stands for which actor.

mod inspect;
mod lifetime;

use std::collections::HashMap;
use std::time::Duration;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
pub use inspect::{CastBar, EffectIcon};
pub(crate) use lifetime::follow_role;
use spellwire::{ActorId, Rules, View};
use spellwire_net::{Client, PlayerId, Server};

use crate::Error;

/// What this app is in the match.
///
/// Insert it to start, at once or from a menu. Removing it ends the match, and inserting it again
/// starts another, which is how a client reconnects.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// One player, [`Role::HOST`], and no network.
    Offline,
    /// A server on which nobody plays.
    DedicatedServer,
    /// A server on which [`Role::HOST`] plays.
    ListenServer,
    /// A player on another app's server.
    Client,
}

impl Role {
    /// The player at an offline game or a listen server. No connection may claim to be it.
    pub const HOST: PlayerId = PlayerId(u64::MAX);

    pub(crate) fn has_host(self) -> bool {
        matches!(self, Self::Offline | Self::ListenServer)
    }
}

/// A run condition: a match is running, and this app decides what happens in it.
pub fn has_authority(spellwire: Res<Spellwire>) -> bool {
    spellwire.server().is_some()
}

/// The match. The resource is always there, and gives nothing while no match is running.
#[derive(Resource, Debug, Default)]
pub struct Spellwire {
    pub(crate) session: Option<Session>,
    pub(crate) roster: Roster,
    /// How far the frame is past the latest tick.
    pub(crate) overstep: Duration,
}

#[derive(Debug)]
pub(crate) struct Session {
    pub role: Role,
    pub end: End,
    /// The time of this fixed step, which is the clock of the server or the client.
    pub now: Duration,
}

#[derive(Debug)]
pub(crate) enum End {
    Server(Box<Server>),
    Client(Box<Client>),
}

/// The entity of each actor, and back.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    entities: HashMap<ActorId, Entity>,
    actors: EntityHashMap<ActorId>,
    /// The direction that each was last told to walk in, on a server.
    pub directions: HashMap<ActorId, bevy_math::Vec3>,
}

impl Roster {
    pub fn insert(&mut self, entity: Entity, actor: ActorId) {
        self.entities.insert(actor, entity);
        self.actors.insert(entity, actor);
    }

    pub fn remove(&mut self, entity: Entity) -> Option<ActorId> {
        let actor = self.actors.remove(&entity)?;
        self.entities.remove(&actor);
        self.directions.remove(&actor);
        Some(actor)
    }

    /// Every pair, by actor, so that runs are alike.
    pub fn pairs(&self) -> Vec<(ActorId, Entity)> {
        let mut pairs = Vec::from_iter(self.entities.iter().map(|(&actor, &it)| (actor, it)));
        pairs.sort_unstable();
        pairs
    }
}

impl Spellwire {
    /// The role of the running match.
    pub fn role(&self) -> Option<Role> {
        self.session.as_ref().map(|session| session.role)
    }

    /// The rules in force.
    pub fn rules(&self) -> Option<&Rules> {
        self.view().map(View::rules)
    }

    /// The actor that an entity is.
    pub fn actor(&self, entity: Entity) -> Option<ActorId> {
        self.roster.actors.get(&entity).copied()
    }

    /// The entity that an actor is.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.roster.entities.get(&actor).copied()
    }

    /// What this app knows of every actor.
    pub fn view(&self) -> Option<&dyn View> {
        Some(match &self.session.as_ref()?.end {
            End::Server(server) => server.world(),
            End::Client(client) => &**client,
        })
    }

    /// The true world or, on a client, the predicting one, which holds the local actor alone.
    pub fn world(&self) -> Option<&spellwire::World> {
        match &self.session.as_ref()?.end {
            End::Server(server) => Some(server.world()),
            End::Client(client) => client.world(),
        }
    }

    /// The true world, for whatever [`ActorCommands`](crate::ActorCommands) does not cover.
    ///
    /// Leave stepping it, draining its events, and spawning and despawning to the plugin. Keep
    /// [`Report::with_changes`](spellwire::Report::with_changes) on, because components follow those events.
    pub fn world_mut(&mut self) -> Option<&mut spellwire::World> {
        self.server_mut().map(Server::world_mut)
    }

    /// The server. An offline match has one too, without clients.
    pub fn server(&self) -> Option<&Server> {
        match &self.session.as_ref()?.end {
            End::Server(server) => Some(server),
            End::Client(_) => None,
        }
    }

    /// The server, to set who sees whom or to drop a client.
    pub fn server_mut(&mut self) -> Option<&mut Server> {
        match &mut self.session.as_mut()?.end {
            End::Server(server) => Some(server),
            End::Client(_) => None,
        }
    }

    /// The client, for its status, round trip and counts.
    pub fn client(&self) -> Option<&Client> {
        match &self.session.as_ref()?.end {
            End::Server(_) => None,
            End::Client(client) => Some(client),
        }
    }

    /// The client, to leave with a goodbye.
    pub fn client_mut(&mut self) -> Option<&mut Client> {
        match &mut self.session.as_mut()?.end {
            End::Server(_) => None,
            End::Client(client) => Some(client),
        }
    }

    pub(crate) fn entity_of_player(&self, player: PlayerId) -> Option<Entity> {
        self.entity(self.server()?.actor_of(player)?)
    }

    pub(crate) fn now(&self) -> Duration {
        self.session.as_ref().map_or(Duration::ZERO, |it| it.now)
    }

    pub(crate) fn require_actor(&self, entity: Entity) -> Result<ActorId, Error> {
        self.role().ok_or(Error::NoMatch)?;
        self.actor(entity).ok_or(Error::NotAnActor(entity))
    }

    pub(crate) fn require_server(&mut self) -> Result<&mut Server, Error> {
        self.role().ok_or(Error::NoMatch)?;
        self.server_mut().ok_or(Error::NoAuthority)
    }
}
