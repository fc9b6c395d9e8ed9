//! What observers see of others in space: motion, jumps, summons, shots, and nothing that is hidden.

use spellwire::internals::Replication;
use spellwire::internals::state::ActorState;
use spellwire::{ActorId, ActorSpec, EventKind, Reading, Target, Team, Vec3, View};
use spellwire_net::{ClientEvent, Conditions, Group, PlayerId, Pose, ServerConfig, Turn};

use crate::dice::Dice;
use crate::game::*;
use crate::wiretap::Wiretap;
use crate::yard::*;

const THIRD: PlayerId = PlayerId(2);

/// What the first player draws of an actor on each of the server's ticks.
fn watch(game: &mut Game, actor: ActorId, ticks: u32) -> Vec<Pose> {
    let frame = |_| {
        game.wait(1.0 / 60.0 - 1e-5);
        game.client(FIRST).pose(actor).unwrap()
    };
    (0..ticks).map(frame).collect()
}

/// The ids of the launches and of the stops that a player saw.
fn shots_seen(game: &Game, player: PlayerId) -> [Vec<u32>; 2] {
    let (mut launched, mut stopped) = (Vec::new(), Vec::new());
    for event in game.events.get(&Some(player)).into_iter().flatten() {
        match &event.kind {
            EventKind::ShotLaunched { shot } => launched.push(shot.id.0),
            EventKind::ShotStopped { shot, .. } => stopped.push(shot.0),
            _ => {}
        }
    }
    [launched, stopped]
}

fn has_left(game: &Game, player: PlayerId, actor: ActorId) -> bool {
    game.notices
        .contains(&(player, ClientEvent::ActorLeft(actor)))
}

#[test]
fn a_runner_is_drawn_at_an_even_pace_on_a_bad_link_alone_and_in_a_crowd() {
    for (seed, crowd) in [(1, 0), (2, 0), (3, 60)] {
        let mut game = yard(&[(1, [0.0, 0.0])], Conditions::BAD, seed);
        let world = game.server().world_mut();
        let mut run = |_| {
            let runner = world
                .spawn(ActorSpec::new().with_position([40.0, 0.0, 0.0]))
                .unwrap();
            world.walk(runner, [0.0, 1.0, 0.0]).unwrap();
            runner
        };
        let runner = (0..=crowd).map(&mut run).last().unwrap();
        game.wait(5.0);
        let poses = watch(&mut game, runner, 900);
        let steps = poses
            .windows(2)
            .map(|it| (it[1].position.y - it[0].position.y) / STRIDE);
        let uneven: Vec<_> = steps.filter(|it| !(0.8..1.2).contains(it)).collect();
        assert!(uneven.len() < 27, "{uneven:?}");
        assert!(
            uneven.iter().all(|it| (0.0..2.5).contains(it)),
            "{uneven:?}"
        );
        assert!(
            poses
                .iter()
                .all(|it| it.walking && it.facing == Vec3::new(0.0, 1.0, 0.0))
        );
    }
}

#[test]
fn a_start_from_rest_is_drawn_from_its_first_step() {
    let mut game = yard(&[(1, [0.0, 0.0]), (2, [-9.0, 0.0])], link("100ms"), 1);
    game.harness
        .client_mut(SECOND)
        .walk([0.0, 1.0, 0.0])
        .unwrap();
    let other = game.actors[1];
    let poses = watch(&mut game, other, 60);
    assert!(poses[0].position.y == 0.0 && poses[59].position.y > 3.0);
    assert!(
        poses
            .windows(2)
            .all(|it| it[1].position.distance(it[0].position) < 1.2 * STRIDE)
    );
}

#[test]
fn nothing_is_drawn_between_the_ends_of_a_blink_or_of_a_respawn() {
    for is_blink in [true, false] {
        let mut game = yard(&[(1, [0.0, 0.0]), (2, [-9.0, 0.0])], Conditions::BAD, 1);
        let other = game.actors[1];
        if is_blink {
            game.command(SECOND, cast("Blink", Target::none()));
        } else {
            game.server()
                .world_mut()
                .set_position(other, [-5.0, 0.0, 0.0])
                .unwrap();
        }
        let mut poses = watch(&mut game, other, 120);
        poses.dedup();
        let places: Vec<_> = poses.iter().map(|it| it.position.x).collect();
        assert_eq!(places, [-9.0, -5.0]);
        assert_ne!(poses[0].jumps, poses[1].jumps);
    }
}

#[test]
fn a_rewound_line_hits_what_the_shooter_drew() {
    let mut game = yard(
        &[(1, [-25.0, 0.0]), (2, [-10.0, -28.0])],
        Conditions::BAD,
        1,
    );
    game.harness
        .client_mut(SECOND)
        .walk([0.0, 1.0, 0.0])
        .unwrap();
    game.wait(3.0);
    for _ in 0..20 {
        let drawn = game.client(FIRST).pose(game.actors[1]).unwrap().position;
        assert!(drawn.distance(game.world().locate(game.actors[1]).unwrap()) > 0.5);
        game.command(FIRST, cast("Rail", Target::point(drawn)));
        game.wait(0.21);
    }
    game.wait(2.0);
    assert_eq!(value(game.world(), game.actors[1], "Health"), 980.0);
}

#[test]
fn a_summon_is_shown_where_its_summoner_is_with_its_body() {
    let mut game = yard(
        &[(1, [0.0, 0.0]), (2, [-9.0, 0.0]), (2, [9.0, 9.0])],
        link("100ms"),
        1,
    );
    let (summoner, kind) = (game.actors[1], YARD.archetype("Pillar").unwrap());
    for actor in [game.actors[0], summoner] {
        game.server().set_group(actor, Group(7)).unwrap();
    }
    game.command(SECOND, cast("Pillar", Target::none()));
    game.wait(1.0);
    let pillar = game.world().summons(summoner).next().unwrap();
    let client = game.client(FIRST);
    assert_eq!(client.archetype(pillar), Some(kind));
    assert_eq!(client.summoner(pillar), Some(summoner));
    assert_eq!(client.locate(pillar), Some(Vec3::new(-7.0, 0.0, 0.0)));
    assert_eq!(client.read(summoner, Reading::Summons(kind)), 1.0);
    for reading in [
        Reading::Radius,
        Reading::Solid,
        Reading::Untargetable,
        Reading::Hidden,
    ] {
        assert_eq!(
            client.read(pillar, reading),
            game.world().read(pillar, reading)
        );
    }
    assert!(!game.client(THIRD).contains(pillar));
    game.wait(4.0);
    let of_pillar = game.events[&Some(FIRST)]
        .iter()
        .filter(|it| it.actor == Some(pillar));
    let kinds: Vec<_> = of_pillar.map(|it| it.kind.clone()).collect();
    assert_eq!(
        kinds,
        [
            EventKind::Spawned { archetype: kind },
            EventKind::Despawned { archetype: kind }
        ]
    );
    assert!(has_left(&game, FIRST, pillar));
}

#[test]
fn a_shot_flies_at_once_for_its_shooter_later_for_others_and_for_both_ends_at_a_wall() {
    let mut game = yard(&[(1, [-3.0, 0.0]), (2, [-9.0, 9.0])], link("200ms"), 1);
    game.command(FIRST, cast("Bolt", Target::none()));
    assert_eq!(game.client(FIRST).shots().count(), 1);
    let mut paths = [Vec::new(), Vec::new()];
    game.play(2.0, |turn| {
        if let Turn::Client(player, client) = turn {
            paths[player.0 as usize].extend(client.shots().map(|(_, shot)| shot.from.x));
        }
    });
    for (player, path) in game.players().zip(paths) {
        assert!(
            path[0] < -2.8 && (4.7..=5.0).contains(path.last().unwrap()),
            "{path:?}"
        );
        assert!(
            path.windows(2)
                .all(|it| (0.0..0.2).contains(&(it[1] - it[0])))
        );
        assert_eq!(shots_seen(&game, player), [[1], [1]]);
    }
}

#[test]
fn a_shot_that_the_server_refuses_is_taken_back_and_every_launch_has_its_own_stop() {
    let mut game = yard(&[(1, [-25.0, 20.0])], link("200ms"), 1);
    let own = game.actors[0];
    apply(game.server(), "Stunned", own);
    game.command(FIRST, cast("Bolt", Target::none()));
    game.wait(0.6);
    assert_eq!(game.client(FIRST).shots().count(), 0);
    assert_eq!(shots_seen(&game, FIRST), [[1], [1]]);

    // The game fires one too, so the server's count is not the client's.
    game.wait(1.0);
    game.events.clear();
    game.command(FIRST, cast("Bolt", Target::none()));
    game.server()
        .world_mut()
        .command(own, cast("Bolt", Target::none()))
        .unwrap();
    game.wait(1.0);
    assert_eq!(game.client(FIRST).shots().count(), 2);
    game.wait(2.0);
    assert_eq!(shots_seen(&game, FIRST), [[1, 2], [2, 1]]);
}

#[test]
fn a_shots_stop_is_told_though_its_shooter_has_gone() {
    let mut game = yard(&[(1, [-3.0, 0.0]), (2, [-9.0, 9.0])], link("100ms"), 1);
    game.command(FIRST, cast("Bolt", Target::none()));
    game.wait(0.4);
    let shooter = game.actors[0];
    game.server().world_mut().despawn(shooter).unwrap();
    game.wait(1.0);
    for player in game.players() {
        let last = &game.events[&Some(player)].last().unwrap().kind;
        assert!(
            matches!(last, EventKind::ShotStopped { at, .. } if at.x == 5.0),
            "{last:?}"
        );
    }
}

#[test]
fn a_hidden_actor_stays_in_its_teams_view_and_is_remembered_by_the_others() {
    let mut game = yard(
        &[(1, [0.0, 0.0]), (1, [-9.0, 0.0]), (2, [-9.0, 9.0])],
        Conditions::AVERAGE,
        1,
    );
    let own = game.actors[0];
    game.command(FIRST, cast("Cloak", Target::none()));
    game.wait(0.2);
    game.command(FIRST, cast("Blink", Target::none()));
    game.command(FIRST, cast("Bolt", Target::none()));
    game.command(FIRST, cast("Trap", Target::none()));
    game.wait(1.0);
    let (friend, foe) = (game.client(SECOND), game.client(THIRD));
    assert_eq!((friend.actors().len(), foe.actors().len()), (4, 2));
    assert!(friend.body(own).unwrap().hidden && friend.locate(own).unwrap().x == 4.0);
    assert!(!has_left(&game, SECOND, own) && has_left(&game, THIRD, own));
    assert_eq!((foe.pose(own), foe.locate(own)), (None, Some(Vec3::ZERO)));
    assert_eq!(
        (value(foe, own, "Health"), foe.read(own, Reading::Hidden)),
        (1000.0, 1.0)
    );
    assert_eq!(shots_seen(&game, SECOND), [[1], [1]]);
    assert_eq!(shots_seen(&game, THIRD), [[0; 0], []]);
    game.wait(1.5);
    assert_eq!(game.client(THIRD).pose(own).unwrap().position.x, 4.0);
    assert_eq!(
        game.client(THIRD).actors().len(),
        3,
        "the trap is still hidden"
    );
}

#[test]
fn what_a_foe_is_sent_does_not_depend_on_what_a_hidden_actor_does() {
    let packets = |is_busy: bool| {
        let mut tap = Wiretap::new(&YARD, ServerConfig::new());
        let world = tap.server.world_mut();
        let sneak = spawn(world);
        world.set_team(sneak, Team(2)).unwrap();
        world.set_position(sneak, [-9.0, 9.0, 0.0]).unwrap();
        tap.run(20);
        apply(&mut tap.server, "Cloaked", sneak);
        tap.run(4);
        for ability in ["Blink", "Bolt", "Trap", "Dash"]
            .into_iter()
            .filter(|_| is_busy)
        {
            let world = tap.server.world_mut();
            world.walk(sneak, Vec3::X).unwrap();
            world.command(sneak, cast(ability, Target::none())).unwrap();
        }
        tap.run(100);
        tap.down
    };
    assert_eq!(packets(true), packets(false));
}

#[test]
fn an_owners_state_does_not_name_a_hidden_actor_that_moves_it() {
    let mut game = yard(&[(1, [0.0, 0.0]), (2, [-9.0, 9.0])], link("50ms"), 1);
    let [own, sneak] = game.actors[..] else {
        unreachable!()
    };
    apply(game.server(), "Cloaked", sneak);
    game.wait(1.3);
    game.command(SECOND, cast("Taunt", Target::actor(own)));
    game.command(SECOND, cast("Shove", Target::actor(own)));
    game.wait(0.25);
    let mut state = ActorState::default();
    game.client(FIRST)
        .world()
        .unwrap()
        .owner_state(own, &mut state)
        .unwrap();
    let (sweep, chase) = (
        state.motion.displacement.unwrap(),
        state.motion.chase.unwrap(),
    );
    let named = [
        Some(sweep.holder),
        Some(sweep.source),
        sweep.context.instigator(),
        chase.actor,
    ];
    assert!(!named.contains(&Some(sneak)), "{named:?}");
}

#[test]
fn a_brawl_on_a_bad_link_ends_in_agreement_with_every_shot_stopped() {
    let places = [
        (1, [0.0, 0.0]),
        (1, [2.0, 1.0]),
        (2, [0.0, 3.0]),
        (3, [-2.0, 0.0]),
    ];
    let (mut game, mut dice) = (yard(&places, Conditions::BAD, 1), Dice::new(1));
    let actors = game.actors.clone();
    game.play(40.0, |turn| {
        if let Turn::Client(_, client) = turn {
            fidget(client, &mut dice, &actors);
        }
    });
    game.wait(1.0);
    assert_places_agree(&mut game, 8.0);
    for player in game.players() {
        let [mut launched, mut stopped] = shots_seen(&game, player);
        launched.sort_unstable();
        stopped.sort_unstable();
        assert!(launched.len() > 10 && launched == stopped);
    }
}
