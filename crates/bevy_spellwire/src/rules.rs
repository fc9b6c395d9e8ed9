//! The rules of the match, and their reloading.

mod assets;
mod file;
mod folder;
mod table;

pub(crate) use assets::load;
use bevy_ecs::prelude::*;
pub use file::RulesFile;
use spellwire::Rules;

use crate::plugin::Settings;
use crate::{Phase, RulesRejected, RulesReloaded, Spellwire, actor, phase};

/// The last rules that compiled: those that the next match starts with.
#[derive(Resource)]
pub(crate) struct LatestRules(pub Rules);

/// Rules that the server takes at the start of its next tick.
#[derive(Resource)]
struct PendingRules {
    rules: Rules,
    is_confirmed: bool,
}

/// Rules that were held back, because the match would lose something under them.
#[derive(Resource)]
struct HeldRules(Rules);

/// Trigger it to put in force the rules that the last [`RulesRejected`] held back.
#[derive(Event, Clone, Copy, Debug, Default)]
pub struct ConfirmReload;

pub(crate) fn confirm(_: On<ConfirmReload>, mut commands: Commands) {
    commands.queue(|world: &mut World| {
        if let Some(HeldRules(rules)) = world.remove_resource() {
            let is_confirmed = true;
            world.insert_resource(PendingRules {
                rules,
                is_confirmed,
            });
        }
    });
}

/// A match that has not begun has nothing to lose.
pub(crate) fn release_held(world: &mut World) {
    if let Some(HeldRules(rules)) = world.remove_resource() {
        world.insert_resource(LatestRules(rules));
    }
}

fn offer(world: &mut World, rules: Rules) {
    for warning in rules.warnings() {
        tracing::warn!("\n{warning}");
    }
    world.remove_resource::<HeldRules>();
    if world.resource::<Spellwire>().server().is_some() {
        let is_confirmed = world.resource::<Settings>().allows_loss;
        world.insert_resource(PendingRules {
            rules,
            is_confirmed,
        });
    } else {
        world.remove_resource::<PendingRules>();
        world.insert_resource(LatestRules(rules));
    }
}

/// Puts changed rules in force on a server, which sends them to its clients.
pub(crate) fn reload(world: &mut World) {
    let Some(PendingRules {
        rules,
        is_confirmed,
    }) = world.remove_resource()
    else {
        return;
    };
    let mut spellwire = world.resource_mut::<Spellwire>();
    let Some(server) = spellwire.server_mut() else {
        return;
    };
    if !is_confirmed && let Some(loss) = server.world().loss_under(&rules) {
        let report = format!(
            "error: the new rules are held back: {loss}; if that is meant, trigger \
             `ConfirmReload`, or start another match"
        );
        world.insert_resource(HeldRules(rules));
        return announce_rejection(world, report);
    }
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
    world.remove_resource::<HeldRules>();
    announce_rejection(world, report);
}

fn announce_rejection(world: &mut World, report: String) {
    tracing::error!("the rules were not loaded\n{report}");
    world.trigger(RulesRejected { report });
    world.flush();
}
