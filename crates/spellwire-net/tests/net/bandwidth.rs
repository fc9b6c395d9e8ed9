//! What a fight of 50 on the RPG ruleset costs each client.

use spellwire::{ActorSpec, Bot, EventKind, Rules, Seed, Team, Tick, World};
use spellwire_net::{ClientEvent, Conditions, Harness, ServerConfig, Turn};

use crate::game::{Game, spawn};

/// What QUIC adds to each packet.
const OVERHEAD: u64 = 35;
const FIGHTERS: usize = 50;
const SECONDS: u64 = 10;
/// A fighter looks for something to do once in so many ticks.
const PACE: u64 = 10;

/// The bytes down and up so far, over all clients.
fn traffic(harness: &Harness) -> [u64; 2] {
    let server = harness.server();
    let stats = server
        .clients()
        .filter_map(|(client, _)| server.stats(client));
    stats.fold([0; 2], |[down, up], stats| {
        let overhead = OVERHEAD * stats.packets_sent;
        [
            down + stats.bytes_sent + overhead,
            up + stats.bytes_received + overhead,
        ]
    })
}

#[test]
fn fifty_fighters_cost_at_most_4000_bytes_a_second_down_and_2500_up() {
    let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../spellwire-cli/rpg")).unwrap();
    let mut world = World::new(rules.clone(), Seed(1));
    let archetypes: Vec<_> = rules.all().collect();
    let kinds: Vec<_> = (0..FIGHTERS)
        .map(|n| archetypes[n % archetypes.len()])
        .collect();
    let spawn = |(n, &kind)| {
        world
            .spawn(ActorSpec::from(kind).with_team(Team(1 + n % 2)))
            .unwrap()
    };
    let actors: Vec<_> = (0..).zip(&kinds).map(spawn).collect();
    let mut harness =
        Harness::new(world, ServerConfig::new(), Conditions::AVERAGE, Seed(1)).unwrap();
    let players: Vec<_> = actors
        .iter()
        .map(|&actor| harness.add_player(actor).unwrap())
        .collect();
    harness.run_to(Tick(1), |_| {});

    let (before, mut commands, mut hits) = (traffic(&harness), 0, 0);
    harness.run_to(Tick(1 + 60 * SECONDS), |turn| match turn {
        Turn::Client(player, client) if (client.tick().0 + player.0).is_multiple_of(PACE) => {
            let own = player.0 as usize;
            let enemies = (1..FIGHTERS)
                .step_by(2)
                .map(|ahead| actors[(own + ahead) % FIGHTERS]);
            let bot = Bot::new(rules.priority(kinds[own]));
            if let Some(command) = bot.choose(client, client.world().unwrap(), actors[own], enemies)
            {
                client.command(command).unwrap();
                commands += 1;
            }
        }
        Turn::Server(server) => {
            hits += server
                .drain_events()
                .filter(|event| matches!(event.kind, EventKind::Cue { .. }))
                .count();
        }
        _ => {}
    });
    let after = traffic(&harness);
    let [down, up] = [0, 1].map(|way| (after[way] - before[way]) / SECONDS / FIGHTERS as u64);
    println!("{commands} commands, {hits} cues, {down} B/s down, {up} B/s up");
    assert!(
        commands >= FIGHTERS as u64 * SECONDS,
        "each fights at least once a second"
    );
    assert!(down <= 4000 && up <= 2500);

    let events = std::iter::from_fn(|| harness.client_mut(players[0]).poll_event());
    let seen = events.filter(|event| matches!(event, ClientEvent::World(event) if matches!(event.kind, EventKind::Cue { .. })));
    assert!(
        seen.count() * 100 > hits * 95,
        "all but the last moment's cues are seen"
    );
}

#[test]
fn updates_may_use_the_whole_byte_budget() {
    for (budget, actors) in [(64_000, 25), (400_000, 160)] {
        let config = spellwire_net::ServerConfig::new().with_byte_budget(budget);
        let mut game = Game::served("", 1, config);
        let crowd: Vec<_> = (0..actors)
            .map(|_| spawn(game.server().world_mut()))
            .collect();
        game.play(3.0, |turn| match turn {
            Turn::Server(server) => {
                let state = [server.world().tick().0 as u8; 64];
                for &actor in &crowd {
                    server.set_game_state(actor, &state).unwrap();
                }
            }
            Turn::Client(_, client) if client.tick().0 > 150 => {
                for &actor in &crowd {
                    assert_eq!(client.game_state(actor).unwrap().0, client.server_tick());
                }
            }
            _ => {}
        });
    }
}
