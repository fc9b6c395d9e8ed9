//! A client's tick: it keeps an entity for each actor in view.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use spellwire::{ActorId, Rules, View};
use spellwire_net::{ClientEvent, ClientStatus, DisconnectReason};

use super::announce::announce;
use super::run;
use crate::actor::{self, Admitted};
use crate::transport::Arrival;
use crate::{
    Actor, Connected, Disconnected, Error, GameInput, GameState, LocalActor, PeerId, Phase, Pose,
    RulesReloaded, ServerMessage, Spellwire, Transport, phase,
};

/// After a reload the server introduces every actor again. Their entities wait this long for it.
const REINTRODUCTION: Duration = Duration::from_secs(3);

#[derive(Resource)]
pub(crate) struct Mirror {
    /// The rules of the event being announced. The client itself may have newer ones.
    rules: Rules,
    reloaded_at: Option<Duration>,
}

impl Mirror {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            reloaded_at: None,
        }
    }
}

pub(super) fn begin(world: &mut World, arrivals: Vec<(PeerId, Arrival)>) {
    let mut spellwire = world.resource_mut::<Spellwire>();
    let now = spellwire.now();
    let Some(client) = spellwire.client_mut() else {
        return;
    };
    for (_, arrival) in arrivals {
        match arrival {
            Arrival::Packet(packet) => client.handle_packet(now, &packet),
            Arrival::Disconnected(reason) => {
                client.disconnect(reason.unwrap_or(DisconnectReason::TimedOut))
            }
            Arrival::Connected(_) => {}
        }
    }
    client.update(now);
    publish(world);
}

pub(super) fn finish(world: &mut World) {
    run(world, phase::finish_loading);
    run(world, send);
    publish(world);
}

fn send(
    local: Query<(Entity, &GameInput), With<LocalActor>>,
    mut spellwire: ResMut<Spellwire>,
    mut transport: ResMut<Transport>,
    mut commands: Commands,
) {
    let now = spellwire.now();
    let Some(client) = spellwire.client_mut() else {
        return;
    };
    if let Ok((entity, input)) = local.single()
        && let Err(error) = client.set_game_input(&input.bytes)
    {
        commands.queue(move |world: &mut World| Error::from(error).report(entity, world));
    }
    if let Some(packet) = client.poll_packet(now) {
        transport.send(now, PeerId::SERVER, packet);
    }
}

/// Entities come first and go last, so that every event finds its own, up to date.
fn publish(world: &mut World) {
    let mut spellwire = world.resource_mut::<Spellwire>();
    let Some(client) = spellwire.client_mut() else {
        return;
    };
    let events = Vec::from_iter(std::iter::from_fn(|| client.poll_event()));
    let own = client.actor();
    let entered = events.iter().filter_map(|event| match *event {
        ClientEvent::ActorEntered(actor) => Some(actor),
        _ => None,
    });
    for actor in entered.chain(own) {
        spawn(world, actor, own);
    }
    let pairs = world.resource::<Spellwire>().roster.pairs();
    for &(actor, entity) in &pairs {
        follow(world, actor, entity);
    }
    for event in events {
        tell(world, event);
        world.flush();
    }
    for (actor, entity) in pairs {
        if has_left(world, actor) {
            let _ = world.try_despawn(entity);
        }
    }
    catch_up_phase(world);
}

/// [`Actor`] goes in last, so that its observers find the other components filled in.
fn spawn(world: &mut World, actor: ActorId, own: Option<ActorId>) {
    if world.resource::<Spellwire>().entity(actor).is_some() {
        return;
    }
    let readings = <(crate::Attributes, crate::Tags, crate::Team, GameState)>::default();
    let entity = world.spawn((Admitted, readings)).id();
    world
        .resource_mut::<Spellwire>()
        .roster
        .insert(entity, actor);
    copy_state(world, actor, entity);
    let client = world.resource::<Spellwire>().client();
    if let Some(pose) = client.and_then(|client| client.pose(actor)).map(Pose::from) {
        let transform = Transform::from_translation(pose.position);
        world.entity_mut(entity).insert((pose, transform));
    }
    if own == Some(actor) {
        world.entity_mut(entity).insert((Actor::new(), LocalActor));
    } else {
        world.entity_mut(entity).insert(Actor::new());
    }
}

fn follow(world: &mut World, actor: ActorId, entity: Entity) {
    copy_state(world, actor, entity);
    let client = world.resource::<Spellwire>().client();
    let is_own = client.is_some_and(|client| client.actor() == Some(actor));
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        match (is_own, entity.contains::<LocalActor>()) {
            (true, false) => _ = entity.insert(LocalActor),
            (false, true) => _ = entity.remove::<LocalActor>(),
            _ => {}
        }
    }
}

fn copy_state(world: &mut World, actor: ActorId, entity: Entity) {
    actor::refresh(world, entity);
    let client = world.resource::<Spellwire>().client();
    let Some((tick, bytes)) = client.and_then(|client| client.game_state(actor)) else {
        return;
    };
    let state = GameState {
        bytes: bytes.to_vec(),
        tick: Some(tick),
    };
    if let Some(mut old) = world.get_mut::<GameState>(entity) {
        old.set_if_neq(state);
    }
}

fn tell(world: &mut World, event: ClientEvent) {
    match event {
        ClientEvent::Connected => world.trigger(Connected),
        ClientEvent::Disconnected(reason) => {
            world.resource_mut::<Mirror>().reloaded_at = None;
            world.trigger(Disconnected { reason });
        }
        ClientEvent::World(event) => {
            let rules = world.resource::<Mirror>().rules.clone();
            announce(world, &rules, event);
        }
        ClientEvent::Message(bytes) => world.trigger(ServerMessage { bytes }),
        ClientEvent::RulesReloaded => {
            let spellwire = world.resource::<Spellwire>();
            let reloaded_at = Some(spellwire.now());
            if let Some(rules) = spellwire.rules().cloned() {
                world.insert_resource(Mirror { rules, reloaded_at });
            }
            world.trigger(RulesReloaded {
                misfits: Vec::new(),
            });
        }
        _ => {}
    }
}

fn has_left(world: &World, actor: ActorId) -> bool {
    let spellwire = world.resource::<Spellwire>();
    let reloaded_at = world.resource::<Mirror>().reloaded_at;
    let is_expected = reloaded_at.is_some_and(|then| spellwire.now() < then + REINTRODUCTION);
    !is_expected
        && spellwire
            .client()
            .is_none_or(|client| !client.contains(actor))
}

/// The phase that a client joins in, and the end of its connection, come with no event.
fn catch_up_phase(world: &mut World) {
    let Some(client) = world.resource::<Spellwire>().client() else {
        return;
    };
    let phase = match client.status() {
        ClientStatus::Connected => Phase::of(client.rules(), client.current_phase()),
        ClientStatus::Disconnected(_) => Phase::NONE,
        _ => return,
    };
    phase::enter(world, phase);
}
