//! A server's tick: entities go into the world, and its events come out.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use spellwire::EventKind;
use spellwire_net::Server;

use super::announce::announce;
use super::connections::{self, Connections, greet_players};
use super::run;
use crate::actor::pose::{self, Anchor};
use crate::actor::{self, Admitted, summon};
use crate::transport::Arrival;
use crate::{
    Error, GameInput, GameState, Owner, PeerId, Role, Spellwire, Team, Transport, phase, rules,
};

pub(super) fn begin(world: &mut World, arrivals: Vec<(PeerId, Arrival)>) {
    connections::receive(world, arrivals);
    greet_players(world);
    // Events name ids, so those of the old rules must be out before a reload.
    publish(world);
    rules::reload(world);
    tell_world(world);
    run(world, pose::remember);
    let mut spellwire = world.resource_mut::<Spellwire>();
    let events = spellwire.server_mut().map(|it| it.start_tick().collect());
    run(world, read_inputs);
    publish_events(world, events.unwrap_or_default());
}

pub(super) fn finish(world: &mut World) {
    tell_world(world);
    run(world, write_game_states);
    run(world, finish_tick);
    greet_players(world);
    publish(world);
}

fn tell_world(world: &mut World) {
    run(world, move_actors);
    run(world, change_sides);
    run(world, phase::register_tasks);
}

/// A child moves with its parent, with no change to its own transform.
type Moved = (With<Admitted>, Or<(Changed<Transform>, With<ChildOf>)>);

fn move_actors(world: &mut World, moved: &mut QueryState<Entity, Moved>) {
    for entity in Vec::from_iter(moved.iter(world)) {
        let position = actor::locate(world, entity);
        match world.get_mut::<Anchor>(entity) {
            Some(mut anchor) if anchor.in_transform != position => *anchor = Anchor::at(position),
            Some(_) | None => continue,
        }
        change(world, entity, |server, actor| {
            Ok(server.world_mut().set_position(actor, position)?)
        });
    }
}

type Swayed = (With<Admitted>, Or<(Changed<Team>, Changed<Owner>)>);

fn change_sides(actors: Query<(Entity, &Team, Option<&Owner>), Swayed>, mut commands: Commands) {
    for (entity, &Team(team), owner) in &actors {
        let owner = owner.copied();
        commands.queue(move |world: &mut World| {
            change(world, entity, |server, actor| {
                Ok(server.world_mut().set_team(actor, spellwire::Team(team))?)
            });
            if let Some(owner) = owner.filter(|it| world.get(entity) == Some(it))
                && let Err(error) = actor::assign(world, entity, owner)
            {
                error.report(entity, world);
            }
        });
    }
}

type Restated = (With<Admitted>, Or<(Changed<GameState>, Added<Admitted>)>);

fn write_game_states(world: &mut World, states: &mut QueryState<(Entity, &GameState), Restated>) {
    let states = states
        .iter(world)
        .map(|(it, state)| (it, state.bytes.clone()));
    for (entity, bytes) in Vec::from_iter(states) {
        change(world, entity, |server, actor| {
            Ok(server.set_game_state(actor, &bytes)?)
        });
    }
}

fn change(
    world: &mut World,
    entity: Entity,
    change: impl FnOnce(&mut Server, spellwire::ActorId) -> Result<(), Error>,
) {
    let mut spellwire = world.resource_mut::<Spellwire>();
    if let Some((actor, server)) = spellwire.actor(entity).zip(spellwire.server_mut())
        && let Err(error) = change(server, actor)
    {
        error.report(entity, world);
    }
}

fn read_inputs(spellwire: Res<Spellwire>, mut actors: Query<(Entity, &Owner, &mut GameInput)>) {
    for (entity, &Owner(player), mut input) in &mut actors {
        if let Some((server, actor)) = spellwire.server().zip(spellwire.actor(entity))
            && player != Role::HOST
            && input.bytes != server.game_input(actor)
        {
            server.game_input(actor).clone_into(&mut input.bytes);
        }
    }
}

fn finish_tick(
    mut spellwire: ResMut<Spellwire>,
    connections: Res<Connections>,
    mut transport: ResMut<Transport>,
) {
    let now = spellwire.now();
    let Some(server) = spellwire.server_mut() else {
        return;
    };
    server.finish_tick(now, |client, packet| {
        if let Some(peer) = connections.peer(client) {
            transport.send(now, peer, packet);
        }
    });
}

fn publish(world: &mut World) {
    let mut spellwire = world.resource_mut::<Spellwire>();
    let events = spellwire.server_mut().map(|it| it.drain_events().collect());
    publish_events(world, events.unwrap_or_default());
}

/// Only the actors that changed are looked at, so idle ones cost nothing.
fn publish_events(world: &mut World, events: Vec<spellwire::Event>) {
    for event in &events {
        if let (Some(actor), &EventKind::Spawned { archetype }) = (event.actor, &event.kind) {
            summon::spawn(world, actor, archetype);
        }
    }
    let gone = follow_actors(world);
    let spellwire = world.resource::<Spellwire>();
    let Some(rules) = spellwire.rules().cloned() else {
        return;
    };
    let changes = events.iter().filter(|event| {
        matches!(
            event.kind,
            EventKind::AttributeChanged { .. } | EventKind::TagChanged { .. }
        )
    });
    let mut changed = Vec::from_iter(changes.filter_map(|event| spellwire.entity(event.actor?)));
    changed.sort_unstable();
    changed.dedup();
    for entity in changed {
        actor::refresh(world, entity);
    }
    for event in events {
        announce(world, &rules, event);
    }
    gone.into_iter().for_each(|it| summon::part(world, it));
}

/// Moves the entities of the actors that the rules have moved, and gives those whose actors have gone.
fn follow_actors(world: &mut World) -> Vec<Entity> {
    let mut spellwire = world.resource_mut::<Spellwire>();
    let changed = spellwire.server_mut().map(Server::take_changed);
    let mut gone = Vec::new();
    for actor in changed.unwrap_or_default() {
        let spellwire = world.resource::<Spellwire>();
        match spellwire.entity(actor).zip(spellwire.world()) {
            Some((entity, game)) if game.contains(actor) => _ = pose::follow(world, entity, actor),
            Some((entity, _)) => gone.push(entity),
            None => {}
        }
    }
    gone
}
