//! Starts and ends matches as the [`Role`] comes and goes.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use spellwire::{Report, Rules};
use spellwire_net::{Client, ConfigError, Server};

use super::{End, Session};
use crate::actor::Admitted;
use crate::actor::summon::Summoned;
use crate::phase::{self, Registered};
use crate::plugin::Settings;
use crate::rules::{self, LatestRules};
use crate::tick::{Connections, FaultLog, Mirror};
use crate::{LocalActor, Phase, PlayerJoined, Role, Spellwire, Transport};

pub(crate) fn follow_role(world: &mut World) {
    let role = world.get_resource_ref::<Role>();
    let is_new = role.as_ref().is_none_or(DetectChanges::is_changed);
    let role = role.map(|role| *role);
    if world.resource::<Spellwire>().session.is_some() {
        if !is_new {
            return;
        }
        end(world);
    }
    rules::release_held(world);
    let rules = world.get_resource::<LatestRules>().map(|it| it.0.clone());
    if let Some((role, rules)) = role.zip(rules)
        && let Err(error) = start(world, role, rules)
    {
        tracing::error!("the match cannot start: {error}");
        world.remove_resource::<Role>();
    }
}

fn start(world: &mut World, role: Role, rules: Rules) -> Result<(), ConfigError> {
    let settings = world.resource::<Settings>().clone();
    let mut clock = world.resource_mut::<Time<Fixed>>();
    clock.set_timestep_hz(rules.tick_rate().get().into());
    let now = clock.elapsed();

    let mut first_phase = None;
    let end = if role == Role::Client {
        let config = settings.client.with_manual_loading(true);
        End::Client(Box::new(Client::new(now, rules.clone(), config)?))
    } else {
        let mut game = spellwire::World::new(rules.clone(), settings.seed);
        game.set_report(Report::NONE.with_changes());
        game.hand_over_emits(settings.takes_emits);
        first_phase = Some(Phase::of(&rules, game.phase()));
        End::Server(Box::new(Server::new(game, settings.server)?))
    };
    world.resource_mut::<Spellwire>().session = Some(Session { role, end, now });
    world.insert_resource(Connections::default());
    world.insert_resource(FaultLog::default());
    world.insert_resource(Mirror::new(rules));

    if let Some(phase) = first_phase {
        phase::enter(world, phase);
    }
    if role.has_host() {
        world.trigger(PlayerJoined {
            player: Role::HOST,
            actor: None,
        });
        world.flush();
    }
    Ok(())
}

/// A client's actors, and summons, were the plugin's, and go. The rest are the game's, and join the next match.
fn end(world: &mut World) {
    let ended = std::mem::take(&mut *world.resource_mut::<Spellwire>());
    for (_, entity) in ended.roster.pairs() {
        match world.get_entity_mut(entity) {
            Ok(entity) if ended.client().is_some() || entity.contains::<Summoned>() => {
                entity.despawn()
            }
            Ok(mut entity) => _ = entity.remove::<(Admitted, LocalActor)>(),
            Err(_) => {}
        }
    }
    let mut tasks = world.query_filtered::<Entity, With<Registered>>();
    for task in Vec::from_iter(tasks.iter(world)) {
        world.entity_mut(task).remove::<Registered>();
    }
    let peers = world.remove_resource::<Connections>().unwrap_or_default();
    world.resource_mut::<Transport>().reset(peers.into_peers());
    phase::enter(world, Phase::NONE);
}
