//! New rules in a running match.

use spellwire::{Rules, Seed, View, World};
use spellwire_net::{ClientEvent, Conditions, ServerError, Turn};

use crate::game::*;

/// A world of `rules` with the same actors, at the same tick.
fn successor(game: &Game, rules: &Rules) -> World {
    let mut world = World::new(rules.clone(), Seed(1));
    game.actors
        .iter()
        .for_each(|&actor| assert_eq!(spawn(&mut world), actor));
    while world.tick() < game.world().tick() {
        world.step().for_each(drop);
    }
    world
}

#[test]
fn connected_clients_get_new_rules_and_resynchronise() {
    // Every id moves, since ids follow the order of names.
    let edited = DUEL
        .replace("Power = 10", "Power = 25\nAgility = 3")
        .replace("[abilities]", "[abilities]\nAim = {}");
    let rules: Rules = edited.parse().unwrap();
    for seed in 0..10 {
        let mut game = Game::new(2, Conditions::BAD, seed);
        game.play(1.0, |turn| {
            if let Turn::Client(_, client) = turn {
                client.command(activate("Count", None)).unwrap();
            }
        });
        let world = successor(&game, &rules);
        game.server().replace_world(world).unwrap();
        game.wait(4.0);
        assert_eq!(game.client(FIRST).rules().hash(), rules.hash());
        assert!(game.notices.contains(&(SECOND, ClientEvent::RulesChanged)));

        let mut count = activate("Count", None);
        count.ability = rules.ability("Count").unwrap();
        game.command(FIRST, count);
        game.wait(2.0);
        let other = game.client(SECOND);
        assert_eq!(
            ["Power", "Uses"].map(|name| value(other, game.actors[0], name)),
            [25.0, 1.0]
        );
        game.assert_agreement();
    }
}

#[test]
fn a_world_at_another_tick_is_refused() {
    let mut game = Game::new(1, Conditions::GOOD, 1);
    game.wait(1.0);
    let outcome = game
        .server()
        .replace_world(World::new(RULES.clone(), Seed(1)));
    assert_eq!(outcome.err(), Some(ServerError::DifferentClock));
    game.wait(1.0);
    game.assert_agreement();
}
