//! What observers see, and what they must not.

use spellwire::{ActorSpec, EventKind, Operation, Reading, Rules, Team, View};
use spellwire_net::{
    CastBroadcast, ClientConfig, ClientEvent, Conditions, Group, ServerConfig, Turn,
};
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
fn someone_who_starts_to_watch_mid_cast_gets_its_row_with_the_casters_haste() {
    let mut game = Game::new(2, link("100ms"), 1);
    let caster = game.actors[0];
    game.server().set_group(caster, Group(1)).unwrap();
    game.wait(0.5);
    game.command(FIRST, activate("Ritual", None));
    game.wait(2.0);
    assert!(!game.client(SECOND).contains(caster));
    game.server().show(caster, Group(0)).unwrap();
    game.wait(0.2);

    let row = game.client(SECOND).nameplate(caster).unwrap();
    assert_eq!(row.to_string(), "Casting Ritual");
    assert!(
        (0.45..0.55).contains(&row.progress(game.harness.now())),
        "{row:?}"
    );
    assert_eq!(game.client(FIRST).nameplate(caster), None);
    game.wait(2.2);
    game.assert_all_ended();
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
fn actors_that_enter_and_leave_view_bring_and_take_their_cues() {
    let mut game = Game::new(2, Conditions::BAD, 1);
    let [own, other] = game.actors[..] else {
        unreachable!()
    };
    apply(game.server(), "Mark", other);
    game.server().world_mut().set_team(other, Team(-4)).unwrap();
    for (actor, group, visible) in [
        (own, 0, true),
        (other, 1, false),
        (own, 1, true),
        (own, 2, false),
    ] {
        game.server().set_group(actor, Group(group)).unwrap();
        game.wait(2.0);
        assert_eq!(game.client(FIRST).contains(other), visible);
        assert_eq!(
            game.client(FIRST).looping_cues(other).count(),
            usize::from(visible)
        );
        assert_eq!(
            game.count(FIRST, "cue_added") - game.count(FIRST, "cue_removed"),
            usize::from(visible)
        );
        game.assert_agreement();
    }
    game.server().watch(FIRST, Some(Group(1)));
    game.wait(2.0);
    let entered = (FIRST, ClientEvent::ActorEntered(other));
    assert_eq!(
        game.notices
            .iter()
            .filter(|notice| **notice == entered)
            .count(),
        3
    );
}

#[test]
fn an_index_that_is_used_again_never_shows_another_actors_values() {
    let power = RULES.attribute("Power").unwrap();
    let own_power = |actor: spellwire::ActorId| {
        (1000 * actor.index()) as f64 + f64::from(actor.generation().get()) * 1e6
    };
    let mut game = Game::new(1, Conditions::AWFUL, 1);
    let (mut visitor, mut checked) = (None, 0);
    game.play(20.0, |turn| match turn {
        Turn::Server(server) => {
            let world = server.world_mut();
            if world.tick().0 % 7 == 0 {
                visitor
                    .take()
                    .into_iter()
                    .for_each(|old| world.despawn(old).unwrap());
            }
            let actor = *visitor.get_or_insert_with(|| world.spawn(ActorSpec::new()).unwrap());
            let now = own_power(actor) + (world.tick().0 % 7) as f64;
            world
                .modify(actor, power, Operation::Override, now)
                .unwrap();
        }
        Turn::Client(_, client) => {
            for other in client
                .actors()
                .filter(|&other| Some(other) != client.actor())
            {
                assert!((0.0..7.0).contains(&(value(*client, other, "Power") - own_power(other))));
                checked += 1;
            }
        }
        _ => {}
    });
    assert!(checked > 500);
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

#[test]
fn a_state_and_a_roster_of_many_packets_arrive_whole() {
    let attributes: String = (0..600)
        .map(|n| format!("attributes.A{n} = {n}.123456789\n"))
        .collect();
    let rules: Rules =
        format!("{attributes}effects.Ring.duration = 'infinite'\n[archetypes.Duelist]")
            .parse()
            .unwrap();
    let mut game = Game::with(&rules, Default::default(), 3, Conditions::BAD, 1);
    let own = game.actors[0];
    game.wait(1.0);
    (0..500).for_each(|_| apply(game.server(), "Ring", own));
    game.wait(5.0);
    assert_eq!(
        game.client(FIRST)
            .read(own, Reading::Stacks(rules.effect("Ring").unwrap())),
        500.0
    );
    game.assert_agreement();
}

#[test]
fn a_client_that_changes_group_misses_no_cue_and_sees_no_cast_twice() {
    let mut game = Game::new(2, link("100ms"), 1);
    let [walker, caster] = game.actors[..] else {
        unreachable!()
    };
    game.server().show(caster, Group(1)).unwrap();
    game.wait(0.5);
    game.command(SECOND, activate("Ritual", None));
    game.play(2.0, |turn| {
        if let Turn::Server(server) = turn {
            server
                .set_group(walker, Group(server.world().tick().0 as u32 / 5 % 2))
                .unwrap();
            server
                .world_mut()
                .command(caster, activate("Count", None))
                .unwrap();
        }
    });
    game.wait(0.5);
    assert_eq!(
        [
            game.count(FIRST, "cue Cue.Click"),
            game.count(FIRST, "cast_")
        ],
        [120, 1]
    );
    assert!(game.client(FIRST).nameplate(caster).is_some());
}

#[test]
fn a_horde_that_spawns_at_once_comes_as_a_roster_and_drops_nobody() {
    let mut game = Game::new(1, Conditions::GOOD, 1);
    game.wait(0.5);
    (0..5000).for_each(|_| _ = spawn(game.server().world_mut()));
    game.wait(4.0);
    assert_eq!(game.client(FIRST).actors().len(), 5001);
    game.assert_agreement();
}
