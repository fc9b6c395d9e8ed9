//! Plays a timeline on a server, with a predicting client for each player.

use std::collections::BTreeMap;
use std::iter;

use spellwire::internals::script::{Aim, Deed, Network, What};
use spellwire::{Tick, Time, Vec3, View, World};
use spellwire_net::{
    Client, ClientEvent, Conditions, Harness, PlayerId, Server, ServerConfig, Turn,
};

use super::memory::Memory;
use super::run::Run;
use super::schedule::{Due, Schedule};

/// How long after the timeline's end a client may take to reach its last entries.
const PATIENCE: Time = Time::from_micros(60_000_000);

/// One player's part of the timeline.
struct PlayerPart<'a> {
    actor: usize,
    schedule: Schedule<'a>,
    is_connected: bool,
    memory: Memory,
}

/// The timeline, shared out among those who carry it out.
#[derive(Default)]
struct Parts<'a> {
    server: Schedule<'a>,
    link: Schedule<'a>,
    by_player: BTreeMap<PlayerId, PlayerPart<'a>>,
    /// By the actor's position.
    players: BTreeMap<usize, PlayerId>,
    /// When each actor that will go does, by its position.
    despawns: BTreeMap<usize, Tick>,
    /// Where each actor is, by its position. A game that moves its own actors would tell its clients.
    places: Vec<Option<Vec3>>,
}

pub(super) fn play(run: &mut Run, world: World, conditions: Conditions) {
    let Some((mut harness, mut parts)) = connect(run, world, conditions) else {
        return;
    };
    let mut schedule = run.schedule();
    let end = schedule.last_tick().unwrap_or_default();
    parts.share_out(&mut schedule);
    let rate = run.rules().tick_rate();
    for tick in (0..=rate.tick_at(rate.time_of(end) + PATIENCE).0).map(Tick) {
        while let Some(due) = parts.link.take(tick) {
            parts.change_link(&mut harness, due);
        }
        harness.run_to(tick.next(), |turn| match turn {
            Turn::Server(server) => {
                server_turn(run, server, &mut parts.server);
                parts.places = places(run, server.world());
            }
            Turn::Client(player, client) => {
                let part = parts
                    .by_player
                    .get_mut(&player)
                    .expect("only the scenario's players have clients");
                // A client runs ahead, so it comes to a despawn before it hears of it.
                for (&actor, _) in parts
                    .despawns
                    .iter()
                    .filter(|(_, at)| **at <= client.tick())
                {
                    part.memory.refresh(client, run.actors[actor]);
                }
                client_turn(run, client, part, &parts.places, client.tick());
            }
            _ => {}
        });
        // A client that has left gets no turns, but still shows what it last knew.
        for (player, part) in parts
            .by_player
            .iter_mut()
            .filter(|(_, part)| !part.is_connected)
        {
            client_turn(run, harness.client_mut(*player), part, &parts.places, tick);
        }
        if tick >= end
            && parts
                .by_player
                .values()
                .all(|part| part.schedule.next_tick().is_none())
        {
            return;
        }
    }
    for part in parts.by_player.values_mut() {
        while let Some(due) = part.schedule.take(end) {
            run.fail(
                due,
                format_args!("{}'s client never got this far", run.name(part.actor)),
                None,
            );
        }
    }
}

fn connect<'a>(
    run: &mut Run<'a>,
    world: World,
    conditions: Conditions,
) -> Option<(Harness, Parts<'a>)> {
    let scenario = run.scenario;
    let mut harness = match Harness::new(world, ServerConfig::new(), conditions, scenario.seed) {
        Ok(harness) => harness,
        Err(error) => return run.abandon(format_args!("these rules cannot be served: {error}")),
    };
    let mut parts = Parts {
        places: places(run, harness.server().world()),
        ..Parts::default()
    };
    for (actor, _) in scenario
        .script
        .actors
        .iter()
        .enumerate()
        .filter(|(_, actor)| actor.player)
    {
        let player = match harness.add_player(run.actors[actor]) {
            Ok(player) => player,
            Err(error) => {
                return run.abandon(format_args!("`{}` cannot join: {error}", run.name(actor)));
            }
        };
        parts.players.insert(actor, player);
        parts.by_player.insert(
            player,
            PlayerPart {
                actor,
                schedule: Schedule::default(),
                is_connected: true,
                memory: Memory::default(),
            },
        );
    }
    Some((harness, parts))
}

impl<'a> Parts<'a> {
    /// What a player does while disconnected is dropped: there is no client to do it on.
    fn share_out(&mut self, schedule: &mut Schedule<'a>) {
        let mut is_away = BTreeMap::new();
        while let Some(due) = schedule.take(Tick(u64::MAX)) {
            let actor = match due.entry.what {
                What::Network { player, change } => {
                    if let Network::Disconnect | Network::Connect = change {
                        is_away.insert(player, matches!(change, Network::Disconnect));
                    }
                    self.link.push(due);
                    continue;
                }
                What::Actor { by, .. } | What::Walk { by, .. }
                    if is_away.get(&by) == Some(&true) =>
                {
                    continue;
                }
                What::Actor { by, .. } | What::Walk { by, .. } => Some(by),
                What::Check(ref check) => check.view,
                What::Game {
                    on,
                    deed: Deed::Despawn,
                    ..
                } => {
                    self.despawns.entry(on).or_insert(due.tick);
                    None
                }
                What::Game { .. } | What::Phases(_) => None,
            };
            let part = actor.and_then(|actor| self.by_player.get_mut(self.players.get(&actor)?));
            part.map_or(&mut self.server, |part| &mut part.schedule)
                .push(due);
        }
    }

    fn change_link(&mut self, harness: &mut Harness, due: Due) {
        let What::Network { player, change } = due.entry.what else {
            return;
        };
        let player = self.players[&player];
        let Some(part) = self.by_player.get_mut(&player) else {
            return;
        };
        match (change, part.is_connected) {
            (Network::Outage(time), _) => harness.outage(player, time.into()),
            (Network::Disconnect, true) => {
                harness.disconnect(player);
                part.is_connected = false;
            }
            (Network::Connect, false) => {
                harness.reconnect(player);
                part.is_connected = true;
            }
            (Network::Disconnect, false) | (Network::Connect, true) => {}
        }
    }
}

fn places(run: &Run, world: &World) -> Vec<Option<Vec3>> {
    let unsent = run.actors.iter().filter(|_| !run.rules().has_movement());
    unsent.map(|&actor| world.locate(actor)).collect()
}

fn server_turn<'a>(run: &mut Run<'a>, server: &mut Server, schedule: &mut Schedule<'a>) {
    let (tick, now) = (server.world().tick(), server.world().now());
    run.record(None, now, server.drain_events());
    while let Some(due) = schedule.take(tick) {
        if let What::Check(check) = &due.entry.what {
            server.world_mut().finish_tick();
            run.record(None, now, server.drain_events());
            run.judge(None, server.world(), due, check);
            run.explain(server.world(), check);
        } else {
            run.act(server.world_mut(), due);
        }
    }
    server.world_mut().finish_tick();
    run.record(None, now, server.drain_events());
    run.show(server.world());
}

fn client_turn(
    run: &mut Run,
    client: &mut Client,
    part: &mut PlayerPart,
    places: &[Option<Vec3>],
    tick: Tick,
) {
    let (witness, now) = (Some(part.actor), run.rules().tick_rate().time_of(tick));
    while let Some(due) = part.schedule.take(tick) {
        match &due.entry.what {
            What::Actor {
                ability,
                act,
                targets,
                point,
                ..
            } => {
                let point = run.point(client, *point).or_else(|| match (*point)? {
                    Aim::Actor(actor) => *places.get(actor)?,
                    Aim::At(point) => Some(point),
                });
                if let Err(error) = client.command(run.command(*ability, *act, targets, point)) {
                    run.log(
                        witness,
                        now,
                        format_args!("the command is not sent: {error}"),
                    );
                }
            }
            What::Check(check) => {
                client.finish_tick();
                record_shown(run, client, part, now);
                run.judge(witness, &part.memory.behind(client), due, check);
            }
            What::Walk { direction, .. } => {
                if let Err(error) = client.walk(*direction) {
                    run.log(witness, now, format_args!("the walk is not sent: {error}"));
                }
            }
            What::Game { .. } | What::Phases(_) | What::Network { .. } => {}
        }
    }
    record_shown(run, client, part, now);
}

fn record_shown(run: &mut Run, client: &mut Client, part: &PlayerPart, now: Time) {
    let shown = iter::from_fn(|| client.poll_event()).filter_map(|event| match event {
        ClientEvent::World(event) => Some(event),
        _ => None,
    });
    run.record(Some(part.actor), now, shown);
}
