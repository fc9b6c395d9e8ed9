//! A client's own actor in space: predicted, checked by the server, and eased when it is wrong.

use spellwire::{ActorId, ActorSpec, Space, Target, Vec3, View, WallHit};
use spellwire_net::{ClientConfig, CommandError, Conditions, Pose, ServerConfig, Turn};

use crate::dice::Dice;
use crate::game::*;
use crate::wiretap::Wiretap;
use crate::yard::*;

fn walk(game: &mut Game, way: [f64; 3]) {
    game.harness.client_mut(FIRST).walk(way).unwrap();
}

fn place(game: &Game) -> Vec3 {
    game.world().locate(game.actors[0]).unwrap()
}

/// What the first player draws of its own actor on each tick.
fn drawn(game: &mut Game, span: f64) -> Vec<Pose> {
    let (own, mut poses) = (game.actors[0], Vec::new());
    game.play(span, |turn| {
        if let Turn::Client(FIRST, client) = turn {
            poses.extend(client.pose(own));
        }
    });
    poses
}

fn longest_step(poses: &[Pose]) -> f64 {
    let steps = poses
        .windows(2)
        .map(|it| it[0].position.distance(it[1].position));
    steps.fold(0.0, f64::max)
}

#[test]
fn on_a_bad_link_walks_dashes_blinks_and_slides_are_never_mispredicted() {
    for seed in 1..=4 {
        let (mut game, mut dice) = (
            yard(&[(1, [3.0, 0.0])], Conditions::BAD, seed),
            Dice::new(seed),
        );
        let (before, own, mut slides) = (game.client(FIRST).stats(), game.actors[0], 0);
        game.play(40.0, |turn| {
            let Turn::Client(_, client) = turn else {
                return;
            };
            // Turns come before and after commands in one tick, and a dash goes the way of the moment.
            for _ in 0..3 {
                if dice.one_in(20) {
                    let home = Vec3::new(5.0, 0.0, 0.0) - client.locate(own).unwrap();
                    let way = dice.pick(&[Vec3::ZERO, home, home]);
                    let other = any_way(&mut dice);
                    client.walk(dice.pick(&[way, way, other])).unwrap();
                }
                if dice.one_in(90) {
                    let ability = dice.pick(&["Dash", "Blink", "Sprint"]);
                    client.command(cast(ability, Target::none())).unwrap();
                }
            }
            slides += u32::from(((client.locate(own).unwrap().x - 5.0).abs() - 0.25).abs() < 1e-6);
        });
        assert!(slides > 20, "{slides}");
        let stats = game.client(FIRST).stats();
        assert!(stats.rollbacks > 100, "{stats:?}");
        assert_eq!(
            (stats.mispredictions, stats.corrections),
            (before.mispredictions, 0)
        );
        assert_places_agree(&mut game, 3.0);
    }
}

#[test]
fn the_own_actor_moves_evenly_between_ticks() {
    let mut tap = Wiretap::new(&YARD, ServerConfig::new());
    tap.run(120);
    tap.client.walk([0.0, 1.0, 0.0]).unwrap();
    tap.run(30);
    let mut frames = Vec::new();
    for frame in 0..12 {
        tap.client
            .update(tap.now + seconds(f64::from(frame) / 240.0));
        frames.extend(tap.client.pose(tap.actor));
    }
    for pair in frames.windows(2) {
        let step = pair[1].position.y - pair[0].position.y;
        assert!((step / (STRIDE / 4.0) - 1.0).abs() < 0.11, "{step}");
    }
}

#[test]
fn no_input_makes_an_actor_faster_or_takes_it_through_a_wall() {
    let (mut game, mut dice) = (yard(&[(1, [4.0, 0.0])], Conditions::AWFUL, 1), Dice::new(1));
    game.harness.set_clock_rate(FIRST, 1.5);
    let (own, mut last, mut walked) = (game.actors[0], place(&game), 0.0);
    for _ in 0..4 {
        game.harness.outage(FIRST, seconds(1.0));
        game.play(3.0, |turn| match turn {
            Turn::Client(_, client) => (0..20).for_each(|_| {
                let way = Vec3::new(1e300, any_way(&mut dice).y * 1e298, 1e305);
                client
                    .walk(if dice.one_in(5) { Vec3::ZERO } else { way })
                    .unwrap();
            }),
            Turn::Server(server) => {
                let now = server.world().locate(own).unwrap();
                assert!(
                    now.distance(last) < STRIDE * 1.0001 && now.x < 4.75 + 1e-6 && now.z == 0.0
                );
                walked += now.distance(std::mem::replace(&mut last, now));
            }
            _ => {}
        });
    }
    assert!(walked > 2.0, "{walked}");
}

#[test]
fn a_walk_needs_an_actor_rules_with_movement_and_a_finite_direction() {
    let mut game = yard(&[(1, [0.0, 0.0])], link("50ms"), 1);
    let refused = game.harness.client_mut(FIRST).walk([f64::NAN, 0.0, 0.0]);
    assert!(matches!(refused, Err(CommandError::Unsendable(_))));
    game.harness.disconnect(FIRST);
    assert_eq!(
        game.harness.client_mut(FIRST).walk(Vec3::X),
        Err(CommandError::NoActor)
    );
    let mut game = Game::of("", 1);
    assert_eq!(
        game.harness.client_mut(FIRST).walk(Vec3::X),
        Err(CommandError::NoMovement)
    );
    assert_eq!(game.client(FIRST).pose(game.actors[0]), None);
}

#[test]
fn a_player_who_leaves_stops_but_is_not_freed_from_a_chase() {
    let mut game = yard(
        &[(1, [0.0, 0.0]), (1, [-20.0, 20.0]), (2, [-20.0, 0.0])],
        link("100ms"),
        1,
    );
    walk(&mut game, [0.0, 1.0, 0.0]);
    game.command(
        spellwire_net::PlayerId(2),
        cast("Taunt", Target::actor(game.actors[1])),
    );
    game.wait(0.5);
    game.harness.disconnect(FIRST);
    game.harness.disconnect(SECOND);
    let left_at = place(&game);
    game.wait(5.0);
    assert!(left_at.y > 1.0 && place(&game) == left_at);
    assert!((game.world().locate(game.actors[1]).unwrap().y - 1.0).abs() < 1e-6);
}

#[test]
fn a_stop_that_crosses_a_reload_is_not_lost() {
    let mut game = yard(&[(1, [0.0, 0.0])], link("200ms"), 1);
    walk(&mut game, [0.0, 1.0, 0.0]);
    game.wait(1.0);
    walk(&mut game, [0.0; 3]);
    let faster = YARD_TEXT.replace("Health = 1000", "Health = 900");
    game.server().reload(faster.parse().unwrap()).unwrap();
    game.wait(2.0);
    assert_eq!(game.world().walking(game.actors[0]), Ok(Vec3::ZERO));
    game.assert_agreement();
}

#[test]
fn a_stop_in_an_outage_comes_late_and_the_difference_is_eased_out() {
    let mut game = yard(&[(1, [0.0, -20.0])], link("100ms"), 1);
    walk(&mut game, [0.0, 1.0, 0.0]);
    game.wait(1.0);
    game.harness.outage(FIRST, seconds(0.5));
    walk(&mut game, [0.0; 3]);
    let poses = drawn(&mut game, 2.5);
    let correction = place(&game).distance(poses[1].position);
    assert!(correction > 2.0, "{correction}");
    assert!(longest_step(&poses) < correction / 4.0);
    assert_eq!(poses.last().unwrap().position, place(&game));
}

#[test]
fn a_displacements_hit_is_set_right_without_a_correction() {
    let mut game = yard(&[(1, [-10.0, 0.0]), (2, [-8.0, 0.0])], link("200ms"), 1);
    game.command(FIRST, cast("Ram", Target::none()));
    let poses = drawn(&mut game, 2.0);
    assert!(
        poses.iter().any(|it| it.position.x > -7.0),
        "it is predicted to hit nobody"
    );
    assert!(longest_step(&poses) < 0.5);
    assert!((poses.last().unwrap().position.x + 8.5).abs() < 1e-6);
    assert_eq!(value(game.world(), game.actors[1], "Health"), 999.0);
    assert_eq!(game.count(FIRST, "corrected"), 0);
}

#[test]
fn a_solid_summon_is_predicted_against_exactly() {
    let mut game = yard(&[(1, [-10.0, 0.3]), (2, [-6.123, 0.0])], link("200ms"), 1);
    game.command(SECOND, cast("Pillar", Target::none()));
    game.wait(0.6);
    let before = game.client(FIRST).stats().mispredictions;
    walk(&mut game, [1.0, 0.0, 0.0]);
    game.wait(1.8);
    assert!(
        place(&game).y > 0.9 && place(&game).x > -3.0,
        "it slid around"
    );
    assert_eq!(game.client(FIRST).stats().mispredictions, before);
    let sees =
        |y| (game.client(FIRST)).is_in_sight([-9.0, y, 0.0].into(), [0.0, y, 0.0].into(), &[]);
    assert!(!sees(0.0) && sees(1.0));
}

/// A game's own wall, across the second axis at 2.
struct Fence;

impl Space for Fence {
    fn position(&self, _: ActorId) -> Option<Vec3> {
        None
    }

    fn within(&self, _: Vec3, _: f64, _: &mut Vec<ActorId>) {}

    fn holds_positions(&self) -> bool {
        false
    }

    fn sweep(&self, from: Vec3, to: Vec3, radius: f64) -> Option<WallHit> {
        (to.y > from.y && to.y + radius > 2.0).then(|| WallHit {
            fraction: ((2.0 - radius - from.y) / (to.y - from.y)).max(0.0),
            normal: Vec3::new(0.0, -1.0, 0.0),
        })
    }
}

#[test]
fn a_client_predicts_against_the_games_walls_and_is_held_back_without_them() {
    for knows_walls in [true, false] {
        let mut game = yard(&[(1, [0.0, 0.0])], link("200ms"), 1);
        game.server().world_mut().set_space(Box::new(Fence));
        if knows_walls {
            game.harness.client_mut(FIRST).set_space(Box::new(Fence));
        }
        walk(&mut game, [0.0, 1.0, 0.0]);
        let furthest = drawn(&mut game, 4.0).last().unwrap().position.y;
        assert_eq!(place(&game).y, 1.75);
        assert_eq!(furthest == 1.75, knows_walls);
        assert!(furthest < 4.5, "{furthest}");
    }
}

/// The bytes down and up in two seconds.
fn traffic(rules: &str, mut turn: impl FnMut(&mut Turn<'_>, &[ActorId])) -> [u64; 2] {
    let rules = format!("archetypes.Duelist = {{}}\n{rules}")
        .parse()
        .unwrap();
    let config = (ServerConfig::new(), ClientConfig::new());
    let mut game = Game::with(&rules, config, 1, link("50ms"), 1);
    let mut spawn = |_| game.server().world_mut().spawn(ActorSpec::new()).unwrap();
    let crowd: Vec<_> = (0..20).map(&mut spawn).collect();
    let everyone = [&game.actors[..], &crowd].concat();
    game.wait(2.0);
    let before = game.client(FIRST).stats();
    game.play(2.0, |whose| turn(whose, &everyone));
    let after = game.client(FIRST).stats();
    [
        after.bytes_received - before.bytes_received,
        after.bytes_sent - before.bytes_sent,
    ]
}

#[test]
fn still_actors_cost_nothing_and_nor_do_those_that_the_game_moves() {
    let push = |turn: &mut Turn<'_>, actors: &[ActorId]| {
        if let Turn::Server(server) = turn {
            let world = server.world_mut();
            for &actor in actors {
                let along = world.now().seconds();
                world.set_position(actor, [along, 0.0, 0.0]).unwrap();
                world.set_facing(actor, [1.0, along, 0.0]).unwrap();
            }
        }
    };
    let idle = traffic("", |_, _| {});
    assert_eq!(traffic("", push), idle);
    assert_eq!(traffic("movement.speed = 5", |_, _| {})[0], idle[0]);
    assert!(traffic("movement.speed = 5", push)[0] > 10 * idle[0]);
}
