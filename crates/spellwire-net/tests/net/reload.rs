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

/// The names that a client has after a reload, if the server calls the duel's file `main`, and
/// that imports the table `table` as `import`.
fn names_sent(main: &str, import: Option<(&str, &str)>) -> Vec<String> {
    let builder = match import {
        Some((import, table)) => Rules::builder()
            .text(main, format!("{DUEL}\n[import]\ncurves = ['{import}']"))
            .import(table, "Name,1\nPunch,3"),
        None => Rules::builder().text(main, DUEL),
    };
    let rules = builder
        .text("extra.toml", "attributes.Extra = 1")
        .build()
        .unwrap();
    let mut game = Game::new(1, Conditions::GOOD, 1);
    game.wait(1.0);
    game.server().reload(rules.clone()).unwrap();
    game.wait(1.0);
    let told = game.client(FIRST).rules();
    assert_eq!(told.hash(), rules.hash());
    let files = told.sources().files().map(|(name, _)| name.to_owned());
    let imports = told.sources().imports().map(|(name, _)| name.to_owned());
    files.chain(imports).collect()
}

#[test]
fn clients_are_not_told_where_the_server_keeps_its_rules() {
    for main in [
        "/srv/game/rules/duel.toml",
        "/srv/old/../rules/./duel.toml",
        r"C:\game\rules\duel.toml",
    ] {
        assert_eq!(names_sent(main, None), ["duel.toml", "extra.toml"]);
    }
}

#[test]
fn an_import_keeps_only_as_much_of_its_path_as_the_rules_spell_out() {
    for (import, table, [main, sent]) in [
        ("a.csv", "/srv/rules/a.csv", ["duel.toml", "a.csv"]),
        (
            "../data/a.csv",
            "/srv/data/a.csv",
            ["duel.toml", "../data/a.csv"],
        ),
        (
            "../rules/a.csv",
            "/srv/rules/a.csv",
            ["rules/duel.toml", "rules/a.csv"],
        ),
        ("/data/a.csv", "/data/a.csv", ["duel.toml", "/data/a.csv"]),
    ] {
        let names = names_sent("/srv/rules/duel.toml", Some((import, table)));
        assert_eq!(names, [main, "extra.toml", sent]);
    }
}
