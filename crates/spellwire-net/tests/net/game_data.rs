//! The game's own input and state, and the byte budget that they share with all else.

use std::collections::BTreeMap;

use spellwire::{Context, Tick};
use spellwire_net::limits::{MAX_GAME_INPUT_BYTES, MAX_GAME_STATE_BYTES, MAX_PACKET_BYTES};
use spellwire_net::{ClientConfig, Conditions, GameInputError, ServerConfig, ServerError, Turn};

use crate::dice::Dice;
use crate::game::*;
use crate::wiretap::Wiretap;

fn number(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes[..8].try_into().unwrap())
}

#[test]
fn input_reaches_the_server_on_its_tick_and_state_comes_back_with_its_tick() {
    let mut game = Game::new(2, Conditions::AVERAGE, 1);
    let (walker, mut dice) = (game.actors[0], Dice::new(1));
    let (mut position, mut positions, mut predicted) = (0u64, BTreeMap::new(), BTreeMap::new());
    game.play(10.0, |turn| match turn {
        Turn::Server(server) => {
            position += server
                .game_input(walker)
                .first()
                .map_or(0, |&stride| u64::from(stride));
            server
                .set_game_state(walker, &position.to_le_bytes())
                .unwrap();
            positions.insert(server.world().tick(), position);
        }
        Turn::Client(FIRST, client) => {
            client.set_game_input(&[dice.below(3) as u8]).unwrap();
            if let Some((tick, state)) = client.game_state(walker) {
                let strides = (tick.0 + 1..=client.tick().0)
                    .map(|tick| u64::from(client.game_input_at(Tick(tick))[0]));
                predicted.insert(client.tick(), number(state) + strides.sum::<u64>());
            }
        }
        Turn::Client(_, client) => {
            if let Some((tick, state)) = client.game_state(walker) {
                assert_eq!(number(state), positions[&tick]);
            }
        }
        _ => {}
    });
    let agreeing = positions
        .iter()
        .filter(|&(tick, position)| predicted.get(tick) == Some(position));
    assert!(agreeing.count() > 570 && position > 500);
}

#[test]
fn game_data_over_its_limits_is_refused() {
    let mut tap = Wiretap::new(&RULES, ServerConfig::new());
    let (input, state) = (MAX_GAME_INPUT_BYTES + 1, MAX_GAME_STATE_BYTES + 1);
    assert_eq!(
        tap.client.set_game_input(&vec![0; input]),
        Err(GameInputError::TooLong(input))
    );
    assert_eq!(
        tap.server.set_game_state(tap.actor, &vec![0; state]),
        Err(ServerError::GameStateTooLong(state))
    );
}

#[test]
fn under_a_tight_budget_nothing_starves_and_the_owner_comes_first() {
    const BUDGET: u32 = 6000;
    let mut tap = Wiretap::new(&RULES, ServerConfig::new().with_byte_budget(BUDGET));
    let crowd: Vec<_> = (0..40).map(|_| spawn(tap.server.world_mut())).collect();
    let cue = RULES.tag("Cue.Click").unwrap();
    for tick in 0..1200u64 {
        let state = [tick.to_le_bytes(); 8].concat();
        for &actor in crowd.iter().chain([&tap.actor]) {
            tap.server.set_game_state(actor, &state).unwrap();
        }
        for &actor in &crowd {
            tap.server
                .world_mut()
                .cue(actor, cue, 1.0, Context::new())
                .unwrap();
        }
        tap.run(1);
    }
    let packets = tap.sent_to(tap.id);
    assert!(
        packets
            .iter()
            .all(|packet| packet.len() <= MAX_PACKET_BYTES)
    );
    let bytes = packets.iter().map(|packet| packet.len()).sum::<usize>();
    assert!(
        (BUDGET as usize * 19..BUDGET as usize * 21).contains(&bytes),
        "{bytes}"
    );
    let age = |actor| 1200 - number(tap.client.game_state(actor).unwrap().1);
    assert!(age(tap.actor) <= 6, "{}", age(tap.actor));
    assert!(
        crowd.iter().all(|&actor| age(actor) < 150),
        "{:?}",
        crowd.iter().map(|&actor| age(actor)).max()
    );
}

#[test]
fn a_client_that_falls_far_behind_is_resynchronised_from_state() {
    let config = (
        ServerConfig::new().with_byte_budget(20_000),
        ClientConfig::new(),
    );
    let mut game = Game::with(&RULES, config, 2, Conditions::AVERAGE, 1);
    let mut crowd: Vec<_> = (0..40).map(|_| spawn(game.server().world_mut())).collect();
    game.wait(1.0);
    game.harness.outage(FIRST, seconds(20.0));
    game.play(20.0, |turn| {
        if let Turn::Server(server) = turn {
            for _ in 0..5 {
                server.world_mut().despawn(crowd.remove(0)).unwrap();
                crowd.push(spawn(server.world_mut()));
                apply(server, "Stun", crowd[0]);
            }
        }
    });
    game.wait(20.0);
    let resyncs = |player| {
        game.harness
            .server()
            .client_of(player)
            .and_then(|id| game.harness.server().stats(id))
    };
    assert_eq!(
        [FIRST, SECOND].map(|player| resyncs(player).unwrap().resyncs),
        [1, 0]
    );
    assert_eq!(game.client(FIRST).actors().len(), 42);
    game.assert_agreement();
    game.assert_all_ended();
}
