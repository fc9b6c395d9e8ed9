//! Walking, walls, shots and summons.

use spellwire::{ActorSpec, Rules, Team, TickRate, Vec3, View, limits};

use crate::{Game, dice};

/// A closed room with a sharp corner, whose walls have no thickness.
const ROOM: &str = r#"
attributes.Speed = 6
movement.speed = "Speed"
space.walls = [
  { from = [-5, -5, 0], to = [30, -5, 0] },
  { from = [30, -5, 0], to = [-5, 5, 0] },
  { from = [-5, 5, 0], to = [-5, -5, 0] },
]
abilities.Dash.steps = [{ displace = 300, turn = "random(0, 360)", time = "random(0, 0.2)" }]
"#;

fn is_in_room(Vec3 { x, y, .. }: Vec3) -> bool {
    x > -5.0 && y > -5.0 && 10.0 * (x + 5.0) + 35.0 * (y - 5.0) < 0.0
}

#[test]
fn no_input_takes_an_actor_through_a_wall_or_makes_it_faster() {
    for seed in 0..6 {
        let (mut game, mut roll) = (Game::new(ROOM), dice(seed));
        let mut walked = 0.0;
        for _ in 0..1500 {
            let length = 10f64.powi(roll(40) as i32 - 20);
            let way = [0; 3].map(|_| (f64::from(roll(9)) - 3.5) * length);
            match roll(40) {
                0 => _ = game.activate("Dash"),
                1..=3 => game.world.walk(game.hero, way).unwrap(),
                _ => {}
            }
            let (from, is_dashing) = (
                game.world.locate(game.hero).unwrap(),
                game.world.is_displaced(game.hero),
            );
            game.world.step().for_each(drop);
            let to = game.world.locate(game.hero).unwrap();
            assert!(is_in_room(to) && to.z == 0.0, "{to:?}");
            if !is_dashing {
                assert!(from.distance(to) < 0.1001);
                walked += from.distance(to);
            }
        }
        assert!(walked > 20.0, "{walked}");
    }
}

#[test]
fn a_direction_that_is_not_finite_is_refused_and_so_is_walking_without_movement() {
    let mut game = Game::new(ROOM);
    let error = game
        .world
        .walk(game.hero, [f64::NAN, 1.0, 0.0])
        .unwrap_err();
    assert!(error.to_string().contains("direction"));
    let mut game = Game::new("");
    let error = game.world.walk(game.hero, Vec3::X).unwrap_err();
    assert!(error.to_string().contains("[movement]"));
}

#[test]
fn no_speed_or_tick_rate_makes_a_shot_miss_a_runner_that_crosses_its_way() {
    for (rate, speed) in [(10, 20), (30, 20), (128, 20), (10, 4000), (60, 4000)] {
        // The runner is on the shot's line just as the shot gets there.
        let start = -8.0 * 21.0 / f64::from(speed);
        let text = format!(
            r#"
attributes.Health = 10
movement.speed = 8
effects.Hit.modifiers = [{{ attribute = "Health", add = -1 }}]
abilities.Shoot.steps = [{{ emit = "Dart", effect = "Hit", toward = "facing", speed = {speed}, range = 50, radius = 0.05 }}]"#
        );
        let rules = Rules::builder()
            .text("shot.toml", text)
            .tick_rate(TickRate::new(rate).unwrap());
        let mut game = Game::with_rules(rules.build().unwrap());
        let runner = game.spawn(
            ActorSpec::new()
                .with_team(Team(2))
                .with_position([21.0, start, 0.0]),
        );
        game.world.walk(runner, [0.0, 1.0, 0.0]).unwrap();
        game.activate("Shoot");
        game.run(4.0);
        assert_eq!(
            game.eval_for(runner, "Health"),
            9.0,
            "{rate} ticks, {speed} m/s"
        );
        assert_eq!(game.world.shots().count(), 0);
    }
}

#[test]
fn summons_and_shots_stop_at_their_limits_with_an_error() {
    let mut game = Game::new(
        r#"
archetypes.Imp = {}
abilities.Swarm.steps = [{ spawn = "Imp", count = 1e9 }]
abilities.Hail.steps = [{ repeat = 1000, steps = [{ emit = "Ice", toward = "facing", speed = 1, range = 9 }] }]"#,
    );
    game.activate("Swarm");
    assert!(game.world.summons(game.hero).count() <= limits::SUMMONS_PER_ACTOR);
    assert!(game.errors(0.0)[0].contains(&limits::SUMMONS_PER_ACTOR.to_string()));
    (0..66).for_each(|_| _ = game.activate("Hail"));
    assert_eq!(game.world.shots().count(), limits::SHOTS);
    assert!(game.errors(0.0)[0].contains(&limits::SHOTS.to_string()));
}

#[test]
fn a_world_whose_actors_stand_still_skips_its_ticks() {
    let mut game = Game::new(ROOM);
    game.world.walk(game.hero, Vec3::X).unwrap();
    game.world.skip_idle(spellwire::Tick(1000));
    assert_eq!(game.world.tick().0, 0);
    game.world.walk(game.hero, Vec3::ZERO).unwrap();
    game.world.skip_idle(spellwire::Tick(1000));
    assert!(game.world.tick().0 >= 999);
}
