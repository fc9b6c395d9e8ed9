//! Actors that enter and leave a view.

use spellwire::{ActorSpec, Operation, Reading, Rules, Team, View};
use spellwire_net::{ClientEvent, Conditions, Group, Turn};

use crate::game::*;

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
