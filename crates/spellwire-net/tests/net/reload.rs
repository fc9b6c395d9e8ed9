//! New rules in a running match.

use spellwire::{Rules, View};
use spellwire_net::{ClientEvent, Conditions, ReloadError, Turn};

use crate::game::*;

#[test]
fn connected_clients_get_new_rules_and_resynchronise() {
    // Every id moves, since ids follow the order of names.
    let edited = DUEL
        .replace("Power = 10", "Power = 10\nAgility = 3")
        .replace("[abilities]", "[abilities]\nAim = {}");
    let rules: Rules = edited.parse().unwrap();
    for seed in 0..10 {
        let mut game = Game::new(2, Conditions::BAD, seed);
        game.play(1.0, |turn| {
            if let Turn::Client(_, client) = turn {
                client.command(activate("Count", None)).unwrap();
            }
        });
        let uses = value(game.world(), game.actors[0], "Uses");
        assert!(uses > 0.0);
        let misfits = game.server().reload(rules.clone()).unwrap();
        assert_eq!(misfits, []);
        game.wait(4.0);
        assert_eq!(game.client(FIRST).rules().hash(), rules.hash());
        assert!(game.notices.contains(&(SECOND, ClientEvent::RulesReloaded)));

        let mut count = activate("Count", None);
        count.ability = rules.ability("Count").unwrap();
        game.command(FIRST, count);
        game.wait(2.0);
        let other = game.client(SECOND);
        assert_eq!(
            ["Agility", "Uses"].map(|name| value(other, game.actors[0], name)),
            [3.0, uses + 1.0]
        );
        game.assert_agreement();
    }
}

#[test]
fn another_tick_rate_is_refused() {
    let mut game = Game::new(1, Conditions::GOOD, 1);
    game.wait(1.0);
    let outcome = game.server().reload("tick_rate = 7".parse().unwrap());
    assert!(
        matches!(&outcome, Err(ReloadError::World(why)) if why.to_string().contains("tick rate"))
    );
    game.wait(1.0);
    game.assert_agreement();
}

#[test]
fn a_reload_on_the_awful_link_never_reads_an_old_packet_by_the_new_rules() {
    // Each length puts the end of the rules at another place in its packet.
    for padding in (0..1100).step_by(157) {
        let edited = DUEL.replace("Power = 10", "Power = 10\nA1 = 1\nA2 = 2\nA3 = 3\nA4 = 4");
        let rules: Rules = format!("{edited}#{}", "-".repeat(padding)).parse().unwrap();
        let mut game = Game::new(2, Conditions::AWFUL, padding as u64);
        let other = game.actors[1];
        game.play(1.0, |turn| {
            if let Turn::Server(server) = turn {
                server
                    .world_mut()
                    .command(other, activate("Count", None))
                    .unwrap();
            }
        });
        game.server().reload(rules).unwrap();
        game.wait(15.0);
        game.assert_agreement();
    }
}
