//! The two halves of a tick, for a server and for a client.

mod announce;
mod client;
mod connections;
mod server;

pub(crate) use announce::FaultLog;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
pub(crate) use client::Mirror;
pub(crate) use connections::Connections;

use crate::actor::{self, Admitted};
use crate::{Actor, Spellwire, Transport};

pub(crate) fn begin(world: &mut World) {
    let now = world.resource::<Time<Fixed>>().elapsed();
    if let Some(session) = &mut world.resource_mut::<Spellwire>().session {
        session.now = now;
    }
    run(world, admit_actors);
    let arrivals = world.resource_mut::<Transport>().take_arrivals(now);
    if world.resource::<Spellwire>().server().is_some() {
        server::begin(world, arrivals);
    } else {
        client::begin(world, arrivals);
    }
}

pub(crate) fn finish(world: &mut World) {
    run(world, admit_actors);
    if world.resource::<Spellwire>().server().is_some() {
        server::finish(world);
    } else {
        client::finish(world);
    }
    let now = world.resource::<Spellwire>().now();
    world.resource_mut::<Transport>().flush(now);
}

fn admit_actors(waiting: Query<Entity, (With<Actor>, Without<Admitted>)>, mut commands: Commands) {
    for entity in &waiting {
        commands.queue(move |world: &mut World| actor::admit(world, entity));
    }
}

/// Runs a system now. Its change detection spans both halves of the tick, wherever it is called.
fn run<M>(world: &mut World, system: impl IntoSystem<(), (), M> + 'static) {
    if let Err(error) = world.run_system_cached(system) {
        tracing::error!("a step of Spellwire's tick did not run: {error}");
    }
}
