//! The rules of the match, and their reloading.

mod assets;
mod file;
mod folder;
mod table;

pub(crate) use assets::load;
use bevy_ecs::prelude::*;
pub use file::RulesFile;
use spellwire::Rules;

use crate::{Phase, RulesRejected, RulesReloaded, Spellwire, actor, phase};

/// The last rules that compiled: those that the next match starts with.
#[derive(Resource)]
pub(crate) struct LatestRules(pub Rules);

/// Rules that the server takes at the start of its next tick.
#[derive(Resource)]
struct PendingRules(Rules);

fn offer(world: &mut World, rules: Rules) {
    for warning in rules.warnings() {
        tracing::warn!("\n{warning}");
    }
    if world.resource::<Spellwire>().server().is_some() {
        world.insert_resource(PendingRules(rules));
    } else {
        world.remove_resource::<PendingRules>();
        world.insert_resource(LatestRules(rules));
    }
}

/// Puts changed rules in force on a server, which sends them to its clients.
pub(crate) fn reload(world: &mut World) {
    let Some(PendingRules(rules)) = world.remove_resource() else {
        return;
    };
    let mut spellwire = world.resource_mut::<Spellwire>();
    let Some(server) = spellwire.server_mut() else {
        return;
    };
    let misfits = match server.reload(rules.clone()) {
        Ok(misfits) => misfits,
        Err(error) => return reject(world, format!("error: {error}")),
    };
    let phase = Phase::of(&rules, server.world().phase());
    for (_, entity) in spellwire.roster.pairs() {
        actor::refresh(world, entity);
    }
    world.insert_resource(LatestRules(rules));
    tracing::info!("the rules were reloaded");
    misfits.iter().for_each(|misfit| tracing::warn!("{misfit}"));
    phase::enter(world, phase);
    world.trigger(RulesReloaded { misfits });
    world.flush();
}

fn reject(world: &mut World, report: String) {
    tracing::error!("the rules were not loaded\n{report}");
    world.trigger(RulesRejected { report });
}
