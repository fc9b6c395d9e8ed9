//! What observers see, and what they must not.

use spellwire::{EventKind, Operation, Reading, View};
use spellwire_net::{CastBroadcast, ClientConfig, Conditions, ServerConfig, Turn};
use spellwire_wire::Wire;

use crate::game::*;
use crate::wiretap::Wiretap;

#[test]
fn an_observer_gets_each_hit_with_its_flags_and_finds_the_instigator() {
    let mut game = Game::new(3, Conditions::AVERAGE, 1);
    let [gunner, target, _] = game.actors[..] else {
        unreachable!()
    };
    for _ in 0..12 {
        game.wait(0.6);
        game.command(FIRST, activate("Shoot", target));
    }
    game.wait(1.0);
    let hits = |witness| {
        game.seen(witness, "cue Cue.Hit")
            .iter()
            .map(|hit| hit.kind.clone())
            .collect::<Vec<_>>()
    };
    let mut criticals = 0;
    for player in game.players() {
        assert_eq!(hits(Some(player)), hits(SERVER));
        for hit in hits(Some(player)) {
            let EventKind::Cue { context, .. } = hit else {
                unreachable!()
            };
            assert_eq!(context.instigator(), Some(gunner));
            assert_eq!(
                value(game.client(player), context.instigator().unwrap(), "Power"),
                10.0
            );
            criticals += usize::from(context.flag(&RULES, RULES.field("critical").unwrap()));
        }
    }
    assert!((3..36).contains(&criticals));
}

#[test]
fn the_server_can_keep_instigators_from_observers() {
    let config = (
        ServerConfig::new().with_instigators(false),
        ClientConfig::new(),
    );
    let mut game = Game::with(&RULES, config, 3, Conditions::GOOD, 1);
    game.wait(0.5);
    game.command(FIRST, activate("Shoot", game.actors[2]));
    game.wait(0.5);
    let hit = &game.seen(SECOND, "cue Cue.Hit")[0].kind;
    assert!(matches!(hit, EventKind::Cue { context, .. } if context.instigator().is_none()));
}

/// Every byte that a client is sent, while the secrets of its actor and of another are `secret`.
fn bytes_sent(secret: f64, changed: &str) -> Vec<Vec<u8>> {
    let mut tap = Wiretap::new(&RULES, ServerConfig::new().with_effects(true));
    let other = spawn(tap.server.world_mut());
    let mut changes = vec![(other, changed), (other, "Mana")];
    changes.extend(
        [tap.actor, other]
            .into_iter()
            .flat_map(|actor| [(actor, "Luck"), (actor, "Damage")]),
    );
    for round in 0..3 {
        for &(actor, attribute) in &changes {
            let attribute = RULES.attribute(attribute).unwrap();
            let amount = secret + f64::from(round);
            tap.server
                .world_mut()
                .modify(actor, attribute, Operation::Override, amount)
                .unwrap();
        }
        tap.run(20);
    }
    assert_eq!(value(&tap.client, tap.actor, "Health"), 91.0);
    assert_eq!(
        [tap.actor, other].map(|actor| value(&tap.client, actor, "Luck")),
        [0.0; 2]
    );
    tap.sent_to(tap.id).into_iter().map(Vec::from).collect()
}

#[test]
fn no_bit_of_any_packet_depends_on_a_meta_or_hidden_attribute() {
    assert_eq!(bytes_sent(12.345, "Luck"), bytes_sent(77.0, "Luck"));
    assert_ne!(bytes_sent(12.345, "Power"), bytes_sent(77.0, "Power"));
}

#[test]
fn the_cast_broadcast_goes_byte_for_byte_to_observers_only() {
    let mut tap = Wiretap::new(&RULES, ServerConfig::new());
    let (observer, _) = tap.join(SECOND);
    tap.run(200);
    let (began, potion) = (tap.client.tick().0 as u32, RULES.ability("Potion").unwrap());
    tap.client.command(activate("Potion", None)).unwrap();
    tap.run(80);
    let reference = potion.index() as i64 + 1;
    let start = CastBroadcast::start(0, reference, began)
        .with_consumable(true)
        .to_bytes()
        .unwrap();
    let got = |client| {
        tap.sent_to(client)
            .iter()
            .any(|packet| packet.windows(start.len()).any(|w| w == start))
    };
    assert_eq!([got(observer), got(tap.id)], [true, false]);
}

#[test]
fn a_cast_that_ends_on_the_tick_it_began_still_ends_for_observers() {
    let mut game = Game::new(2, Conditions::GOOD, 1);
    game.wait(0.5);
    let ritual = activate("Ritual", None);
    game.command(FIRST, ritual.clone());
    game.command(
        FIRST,
        spellwire::Command::new(ritual.ability, spellwire::Action::Cancel),
    );
    game.wait(1.2);
    assert_eq!(game.count(SECOND, "cast_started"), 1);
    game.assert_all_ended();
}

#[test]
fn an_old_packet_never_overwrites_a_newer_value() {
    let mut game = Game::new(2, Conditions::AWFUL, 1);
    let (other, uses, mut newest) = (game.actors[1], RULES.attribute("Uses").unwrap(), 0.0);
    game.play(10.0, |turn| match turn {
        Turn::Server(server) => _ = server.world_mut().modify(other, uses, Operation::Add, 1.0),
        Turn::Client(FIRST, client) => {
            assert!(value(*client, other, "Uses") >= newest);
            newest = value(*client, other, "Uses");
        }
        _ => {}
    });
    assert!(newest > 500.0);
}

#[test]
fn observers_see_effects_only_if_the_game_asks() {
    let focused = RULES.effect("Focused").unwrap();
    for (effects, stacks) in [(false, 0.0), (true, 2.0)] {
        let config = (
            ServerConfig::new().with_effects(effects),
            ClientConfig::new(),
        );
        let mut game = Game::with(&RULES, config, 2, Conditions::GOOD, 1);
        let other = game.actors[1];
        (0..2).for_each(|_| apply(game.server(), "Focused", other));
        game.wait(0.5);
        let client = game.client(FIRST);
        assert_eq!(client.read(other, Reading::Stacks(focused)), stacks);
        assert_eq!(
            client.read(other, Reading::Remaining(focused)) > 1.3,
            effects
        );
    }
}
