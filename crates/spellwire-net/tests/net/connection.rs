//! Joining, leaving and being refused.

use std::time::Duration;

use spellwire::{Reading, Seed, View, World};
use spellwire_net::{
    Client, ClientConfig, ClientEvent, ClientStatus, Conditions, ConfigError, DisconnectReason,
    PlayerId, Server, ServerConfig, ServerEvent,
};

use crate::game::*;
use crate::wiretap::Wiretap;

#[test]
fn a_player_who_reconnects_gets_the_same_actor_with_its_cooldowns() {
    let mut game = Game::new(2, Conditions::AVERAGE, 1);
    let [own, other] = game.actors[..] else {
        unreachable!()
    };
    game.wait(0.5);
    let before = game.command(FIRST, activate("Bash", other));
    game.wait(0.5);
    game.harness.disconnect(FIRST);
    apply(game.server(), "Mark", other);
    game.wait(0.5);
    game.harness.reconnect(FIRST);
    game.wait(1.0);

    let client = game.client(FIRST);
    assert_eq!(client.actor(), Some(own));
    assert!(client.read(own, Reading::Cooldown(RULES.ability("Bash").unwrap())) > 0.5);
    assert_eq!(game.count(FIRST, "cue_added Cue.Mark"), 1);
    assert!(
        game.command(FIRST, activate("Count", None)) > before,
        "keys are not used again"
    );
    game.wait(3.0);
    game.assert_agreement();
}

#[test]
fn a_second_connection_replaces_the_first() {
    let mut tap = Wiretap::new(&RULES, ServerConfig::new().with_max_clients(1));
    tap.run(10);
    let hello = tap.up[0].clone();
    let second = tap.server.connect(tap.now, FIRST);
    tap.server.handle_packet(tap.now, second, &hello);
    tap.run(2);
    assert_eq!(
        tap.client.status(),
        &ClientStatus::Disconnected(DisconnectReason::Replaced)
    );
    assert_eq!(tap.server.clients().collect::<Vec<_>>(), [(second, FIRST)]);
}

#[test]
fn silence_ends_the_connection_at_both_ends_and_all_that_was_shown() {
    let timeout = seconds(3.0);
    let config = (
        ServerConfig::new().with_timeout(timeout),
        ClientConfig::new().with_timeout(timeout),
    );
    let mut game = Game::with(&RULES, config, 2, Conditions::GOOD, 1);
    game.actors
        .clone()
        .into_iter()
        .for_each(|actor| apply(game.server(), "Mark", actor));
    game.wait(1.0);
    game.harness.outage(FIRST, seconds(9.0));
    game.wait(4.0);
    assert_eq!(
        game.client(FIRST).status(),
        &ClientStatus::Disconnected(DisconnectReason::TimedOut)
    );
    assert_eq!(game.server().client_of(FIRST), None);
    assert_eq!(game.count(FIRST, "cue_removed Cue.Mark"), 2);
}

#[test]
fn the_host_of_a_listen_server_plays_too() {
    let mut game = Game::new(1, Conditions::AVERAGE, 1);
    let (guest, host) = (game.actors[0], spawn(game.server().world_mut()));
    game.server().assign(PlayerId(99), host).unwrap();
    game.wait(1.0);
    for ability in ["Shoot", "Smite"] {
        game.server()
            .world_mut()
            .command(host, activate(ability, guest))
            .unwrap();
    }
    assert_eq!(
        value(game.world(), guest, "Health"),
        98.0,
        "the host waits for nothing"
    );
    game.command(FIRST, activate("Shoot", host));
    game.wait(2.0);
    assert_eq!(
        [
            game.count(SERVER, "cue Cue.Hit"),
            game.count(FIRST, "cue Cue.Hit")
        ],
        [2, 2]
    );
    assert_eq!(game.count(SERVER, "not_allowed Smite"), 1);
    game.assert_agreement();
}

#[test]
fn a_player_whose_actor_is_despawned_watches_until_it_gets_another() {
    let mut game = Game::new(2, Conditions::AVERAGE, 1);
    let old = game.actors[0];
    game.wait(0.5);
    game.command(FIRST, activate("Focus", None));
    game.command(FIRST, activate("Ritual", None));
    game.wait(0.5);
    game.server().world_mut().despawn(old).unwrap();
    game.wait(1.0);
    assert_eq!(
        (
            game.client(FIRST).actor(),
            game.client(FIRST).actors().len()
        ),
        (None, 1)
    );
    game.assert_all_ended();

    let new = spawn(game.server().world_mut());
    game.server().assign(FIRST, new).unwrap();
    game.actors[0] = new;
    game.wait(1.0);
    game.command(FIRST, activate("Count", None));
    game.wait(1.0);
    let possessed = game.notices.iter().filter_map(|notice| match notice {
        (FIRST, ClientEvent::Assigned(actor)) => Some(*actor),
        _ => None,
    });
    assert_eq!(possessed.collect::<Vec<_>>(), [Some(old), None, Some(new)]);
    assert_eq!(value(game.client(SECOND), new, "Uses"), 1.0);
    game.assert_agreement();
}

#[test]
fn different_rules_and_a_full_server_are_refused_with_the_reason() {
    let other: spellwire::Rules = DUEL.replace("Power = 10", "Power = 11").parse().unwrap();
    let different = DisconnectReason::DifferentRules {
        server: RULES.hash(),
        client: other.hash(),
    };
    for (rules, reason) in [
        (other, different),
        (RULES.clone(), DisconnectReason::ServerFull),
    ] {
        let mut tap = Wiretap::new(&RULES, ServerConfig::new().with_max_clients(0));
        tap.client = Client::new(tap.now, rules, ClientConfig::new()).unwrap();
        tap.run(30);
        assert_eq!(
            tap.client.status(),
            &ClientStatus::Disconnected(reason.clone())
        );
        let events: Vec<_> = std::iter::from_fn(|| tap.server.poll_event()).collect();
        let [
            ServerEvent::Left {
                client,
                player,
                reason: told,
                ..
            },
            ServerEvent::Closed { client: closed, .. },
        ] = &events[..]
        else {
            panic!("{events:?}")
        };
        assert_eq!(
            (*client, *player, told, *closed),
            (tap.id, FIRST, &reason, tap.id)
        );
    }
}

#[test]
fn each_end_tells_the_other_that_it_leaves() {
    let mut tap = Wiretap::new(&RULES, ServerConfig::new());
    tap.run(10);
    tap.client.disconnect(DisconnectReason::Left);
    tap.run(1);
    assert_eq!(tap.departures(), [(tap.id, DisconnectReason::Left)]);

    let mut tap = Wiretap::new(&RULES, ServerConfig::new());
    tap.run(10);
    tap.server
        .disconnect(tap.id, DisconnectReason::Kicked("é".repeat(1000)));
    tap.run(2);
    assert_eq!(
        tap.client.status(),
        &ClientStatus::Disconnected(DisconnectReason::Kicked("é".repeat(128)))
    );
}

#[test]
fn settings_out_of_range_are_refused() {
    let refusal = |config| Server::new(World::new(RULES.clone(), Seed(1)), config).unwrap_err();
    assert_eq!(
        refusal(ServerConfig::new().with_send_rate(0)),
        ConfigError::SendRate(0)
    );
    assert_eq!(
        refusal(ServerConfig::new().with_byte_budget(9)),
        ConfigError::ByteBudget(9)
    );
    let client = Client::new(
        Duration::ZERO,
        RULES.clone(),
        ClientConfig::new().with_timeout(Duration::MAX),
    );
    assert_eq!(client.unwrap_err(), ConfigError::Timeout(Duration::MAX));
}
